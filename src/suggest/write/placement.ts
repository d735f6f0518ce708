import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Evidence } from '../../model/evidence.js';
import type { Mutant } from '../../model/mutant.js';
import type { TestFileRun } from '../../model/run.js';
import { byText, folderOf } from '../../project/paths.js';
import { stemOf } from './names.js';

/** The project's test files, those with the most to do with the mutants of one source file first. */
export function nearestTestFiles(evidence: Evidence, source: string, mutants: Mutant[]): TestFileRun[] {
  const functions = new Set(mutants.map(({ functionId }) => functionId));
  const sharedFolders = (file: string): number => {
    const [own, other] = [folderOf(file).split('/'), folderOf(source).split('/')];
    const index = own.findIndex((name, at) => name !== other[at]);
    return index < 0 ? own.length : index;
  };
  const rank = ({ file, tests, loaded }: TestFileRun): number[] => [
    Number(loaded.includes(source)),
    Number(path.posix.basename(file).split('.')[0] === stemOf(source).split('.')[0]),
    new Set(tests.flatMap(({ reach }) => reach?.functions.filter((id) => functions.has(id)) ?? [])).size,
    sharedFolders(file),
  ];
  const ranked = evidence
    .run!.files.filter(({ file, tests }) => file in evidence.texts && tests.length > 0)
    .map((run) => ({ run, rank: rank(run) }));
  ranked.sort(
    (a, b) => b.rank.map((value, index) => value - a.rank[index]!).find(Boolean) ?? byText(a.run.file, b.run.file),
  );
  return ranked.map(({ run }) => run);
}

/**
 * Free paths for a source file's new tests, beside an existing test file and ending as it does. The first that the
 * project's Vitest config matches is the one to use.
 */
export function candidatePaths(root: string, source: string, model: string, taken: Set<string>): string[] {
  const { dir, base, ext } = path.posix.parse(model);
  const parts = base.split('.');
  const marker = parts.findLastIndex((part) => /(^|-)(test|spec)s?$/.test(part));
  const usual = marker > 0 ? `.${parts.slice(marker).join('.')}` : `.test${ext}`;
  const whole = base.slice(parts[0]!.length).replace(/^\.suggested(-\d+)?/, '');
  const stem = stemOf(source);
  const namings = [
    (word: string) => `${stem}.${word}${usual}`,
    // For patterns such as `*.unit.test.ts` and `test-*.ts`.
    (word: string) => `${stem}.${word}${whole}`,
    (word: string) => `${parts[0]}-${word}${whole}`,
    (word: string) => `${word}-${base}`,
  ];
  const paths = namings.map((name) => {
    for (let number = 1; ; number++) {
      const file = path.posix.join(dir, name(number === 1 ? 'suggested' : `suggested-${number}`));
      if (!taken.has(file.toLowerCase()) && !existsSync(path.join(root, file))) return file;
    }
  });
  for (const file of paths) taken.add(file.toLowerCase());
  return [...new Set(paths)];
}
