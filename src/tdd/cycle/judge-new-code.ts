import type { JudgedMutant } from '../../model/mutant.js';
import type { TestFileRun } from '../../model/run.js';
import { chooseMutants } from '../../mutation/make/choose-mutants.js';
import { byText } from '../../project/paths.js';
import { counted } from '../../report/wording.js';
import { describeChange } from '../../review/change/describe-change.js';
import type { Diff } from '../../review/change/diff.js';
import { measure } from '../../review/measure.js';
import { shorten } from '../words.js';
import type { PhaseInput } from './phase.js';

const SEED = 1;
const LINES_SHOWN = 5;

function describeSurvivors(mutants: JudgedMutant[]): string[] {
  const uncaught = mutants.filter(({ status }) => status === 'survived' || status === 'no-coverage');
  const byLine = new Map(uncaught.toReversed().map((mutant) => [`${mutant.file}:${mutant.line}`, mutant]));
  const lines = [...byLine.values()]
    .sort((a, b) => byText(a.file, b.file) || a.line - b.line)
    .map(({ file, line, original, replacement }) => {
      const edit = /[^\s;{}]/.test(replacement) ? `becomes \`${shorten(replacement, 60)}\`` : 'is removed';
      return `${file}:${line} is more than the test asked for: a mutant survives when \`${shorten(original, 60)}\` ${edit}.`;
    });
  const unjudged = mutants.filter(({ status }) => status === 'not-measured');
  return [
    ...lines.slice(0, LINES_SHOWN),
    ...(lines.length > LINES_SHOWN ? [`Mutants survive on ${counted(lines.length - LINES_SHOWN, 'more new line')}.`] : []),
    ...(unjudged.length > 0
      ? [`${counted(unjudged.length, 'mutant')} of the new code could not be judged: ${unjudged[0]!.note}`]
      : []),
  ];
}

/** Mutates the lines that the cycle added to its implementation, and runs the test files that load it. `runs` have probes. */
export async function judgeNewCode(
  { cycle, bench, options }: PhaseInput,
  suite: TestFileRun[],
): Promise<{ warnings: string[]; runs: TestFileRun[] }> {
  const { impl, test, snapshots } = cycle;
  const before = snapshots.start.texts[impl] ?? null;
  const files = [{ now: impl, was: before === null ? null : impl }];
  const diff: Diff = { ref: '', base: '', files, outside: [], docsOnly: false, baseOverlay: new Map([[impl, before]]) };
  const change = await describeChange({ diff, ...bench });
  const { mutants, notices } = await chooseMutants({ ...bench, depth: 'standard', seed: SEED, change, signal: options.signal });
  const loaders = new Set([test, ...suite.filter(({ loaded }) => loaded.includes(impl)).map(({ file }) => file)]);
  const measured = await measure(bench, {
    mutants: mutants.filter(({ widened }) => !widened),
    files: bench.pool.first.info.testFiles.filter(({ file }) => loaders.has(file)),
    depth: 'quick',
    seed: SEED,
    checked: () => false,
    onProgress: options.onProgress,
  });
  return { warnings: [...describeSurvivors(measured.mutants), ...notices], runs: measured.run?.files ?? [] };
}
