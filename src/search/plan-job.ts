import { existsSync } from 'node:fs';
import path from 'node:path';
import { isUndetected } from '../rules/evidence/verdicts.js';
import { isCode } from '../project/layout/names.js';
import type { Evidence } from '../model/evidence.js';
import type { JudgedMutant, Mutant } from '../model/mutant.js';
import type { Instrumented } from '../model/probes.js';
import type { TestFileRun } from '../model/run.js';
import type { SourceFacts } from '../model/source.js';
import { stableRandom } from '../model/stable-hash.js';
import { byText, folderOf } from '../project/paths.js';
import type { Syntax } from '../syntax/syntax.js';
import { readExports, type Exports } from './read/exports.js';
import { literalReader } from './read/literals.js';
import { apiReader } from './read/read-api.js';
import { seedsFrom } from './read/seeds.js';
import { exportsUsedBy, fileOfExport } from './scenario/scenario.js';
import type { Job, Target } from './worker/job.js';
import type { RecordedCall } from './worker/recorder.js';
import { stemOf } from './write/names.js';

export type PlannedJob = Omit<Job, 'deadline' | 'notesFile' | 'runningFile'>;

/** A place in a source at which two versions differ. */
type Subject = Pick<Mutant, 'id' | 'file' | 'line' | 'span' | 'functionId' | 'siteId'>;

export interface Planner {
  exports: Exports;
  targetOf(subject: Subject, own: Pick<Target, 'probes' | 'isDefensive'>): Target;
  targetOfMutant(mutant: Mutant): Target;
  /** `recordings` has the calls of each recorded test file. */
  plan(source: string, targets: Target[], recordings: RecordedCall[][]): PlannedJob;
}

const MAX_SEEDS = 2500;
const LOOKS_OUT =
  /\b(typeof|instanceof|null|undefined|throw|catch|default|is[A-Z]\w*|in)\b|\?[.?]|\|\||[(\s]!(\(|[\w.]+(?![\w.(]))|\bif \([\w.]+\)/;

function isDefensive({ family, throws, span, functionId }: Mutant, text: string, { functions }: SourceFacts): boolean {
  const scope = functions.find(({ id }) => id === functionId)?.span ?? span;
  return throws === true || (family !== 'boundary' && LOOKS_OUT.test(text.slice(scope.start, scope.end)));
}

/** Reads from the source text everything that the search needs and cannot see at run time. */
export function openPlanner(syntax: Syntax, sources: SourceFacts[], instrumented: Instrumented, seed: number): Planner {
  const exports = readExports(syntax);
  const readApi = apiReader(syntax, exports);
  const literalsOf = literalReader(syntax);
  const factsOf = (source: string): SourceFacts => sources.find(({ file }) => file === source)!;

  const targetOf: Planner['targetOf'] = (subject, own) => {
    const { functions, sites } = factsOf(subject.file);
    const owner = functions.find(({ id }) => id === subject.functionId);
    return {
      ...own,
      id: subject.id,
      functionProbe: instrumented.functions.get(subject.functionId ?? ''),
      boundaryProbe: instrumented.sites.get(
        subject.siteId ?? sites.find(({ kind, line }) => kind === 'boundary' && line === subject.line)?.id ?? '',
      ),
      functionName: owner?.name.split('.').at(-1) ?? '',
      isPublic: owner?.isPublic ?? false,
      literals: literalsOf(subject),
    };
  };

  function plan(source: string, targets: Target[], recordings: RecordedCall[][]): PlannedJob {
    const { classes } = readApi([], []);
    const seeds = recordings.flatMap((calls) => seedsFrom(calls, classes)).slice(0, MAX_SEEDS);
    const modules = [...new Set([...seeds.flatMap(exportsUsedBy).map(fileOfExport), source])];
    const guides = [
      ...instrumented.sources.get(source)!.lines.map(([, probe]) => probe),
      ...factsOf(source).sites.flatMap(({ id }) => instrumented.sites.get(id) ?? []),
    ];
    return {
      file: source,
      seed: Math.floor(stableRandom(seed, source) * 2 ** 31),
      layout: instrumented.layout,
      guides: [...new Set([...guides, ...targets.flatMap(({ probes }) => [probes.reach, ...probes.mayDiffer])])],
      targets: targets.filter(({ probes }) => probes.switch !== null),
      seeds,
      modules,
      api: readApi([source, ...modules.filter((file) => file !== source)], seeds),
    };
  }

  const targetOfMutant = (mutant: Mutant): Target =>
    targetOf(mutant, {
      probes: instrumented.mutants.get(mutant.id)!,
      isDefensive: isDefensive(mutant, syntax.project.texts[mutant.file]!, factsOf(mutant.file)),
    });

  return { exports, targetOf, targetOfMutant, plan };
}

/** A source file with uncaught mutants. It gets one new test file. */
export interface SourceGap {
  source: string;
  mutants: JudgedMutant[];
  /** The test file whose style and place the new one takes. */
  model: TestFileRun;
  /** The test files whose calls the search starts from. */
  recorded: TestFileRun[];
  /** Where the new file could go. */
  paths: string[];
}

const MAX_RECORDED_FILES = 8;

export const uncaughtMutants = ({ mutants }: Evidence): JudgedMutant[] => mutants.filter(isUndetected);

/** Those with the most survivors come first, which is the order that a budget should see. */
export function gapsOf(evidence: Evidence, root: string): SourceGap[] {
  const uncaught = uncaughtMutants(evidence).filter(({ file }) => isCode(file));
  const taken = new Set<string>();
  const gaps = [...new Set(uncaught.map(({ file }) => file))].sort(byText).map((source): SourceGap => {
    const mutants = uncaught.filter(({ file }) => file === source);
    const nearest = nearestTestFiles(evidence.run!.files, evidence.texts, source, mutants);
    const recorded = nearest.filter(({ loaded }) => loaded.includes(source)).slice(0, MAX_RECORDED_FILES);
    return {
      source,
      mutants,
      model: nearest[0]!,
      recorded,
      paths: candidatePaths(root, source, nearest[0]!.file, taken),
    };
  });
  const survivors = ({ mutants }: SourceGap): number => mutants.filter(({ status }) => status === 'survived').length;
  return gaps.sort((a, b) => survivors(b) - survivors(a));
}

/** The project's test files, those with the most to do with the mutants of one source file first. */
export function nearestTestFiles(
  runs: TestFileRun[],
  texts: Evidence['texts'],
  source: string,
  mutants: Pick<Mutant, 'functionId'>[],
): TestFileRun[] {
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
  const ranked = runs
    .filter(({ file, tests }) => file in texts && tests.length > 0)
    .map((run) => ({ run, rank: rank(run) }));
  ranked.sort(
    (a, b) => b.rank.map((value, index) => value - a.rank[index]!).find(Boolean) ?? byText(a.run.file, b.run.file),
  );
  return ranked.map(({ run }) => run);
}

/**
 * Free paths for a source file's new tests, beside an existing test file and ending as it does. The first that the
 * project's test config matches is the one to use.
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
