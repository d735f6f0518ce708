import type { TestRef } from '../model/mutant.js';
import type { ProbeLayout } from '../model/probes.js';
import type { Overlay, TestFileRef } from '../model/project.js';
import { stableHash } from '../model/stable-hash.js';
import type { Counts, TestResult, Trial, TrialResult } from './trial.js';

/** How far a test file's results can be trusted, and in what kind of worker. */
export interface Trust {
  /** Every source that it loads has its probes, and it passes with them as it does without. */
  probed: boolean;
  /** A second run in the same worker repeated the first. */
  warm: boolean;
  /** Its probe counts change from run to run, so a count of zero proves nothing. */
  noisy: boolean;
  /** The numbers that the code compares change from run to run. */
  operandsVary?: boolean;
  /** Tests that are flaky or always fail. They kill nothing. */
  unreliable: number[];
  /** Tests that failed once and could not be made to again, or that passed on a retry. A kill by one is repeated before it counts. */
  doubted: number[];
  /** No test was seen to depend on another, so a few of them may be run without the rest. */
  selectable: boolean;
  /** Even in a warm worker, its imports and hooks take long. */
  isSlowToStart?: boolean;
  /** The functions of packages that took another path in the second run, and so remember a call. */
  keepers?: string[];
}

/** A test file's unmutated run: what every later trial of it is compared with. */
export interface DryRun extends Trust {
  file: TestFileRef;
  result: TrialResult;
  /** Changes whenever something that the file's results depend on does. */
  fingerprint: string;
}

/** The instrumented project, as far as trials need to know it. */
export interface ProbedCode {
  texts: Overlay;
  layout: ProbeLayout;
}

/** Results that an earlier run has already paid for. */
export interface Journal {
  get<Value>(key: string): Value | undefined;
  set(key: string, value: unknown): void;
}

export const NO_JOURNAL: Journal = { get: () => undefined, set: () => {} };

/** Stands for the file itself among the indexes of its tests. */
export const WHOLE_FILE = -1;

/** Limits for a trial that may run wild: well above the time and memory that the file needs when it does not, and no act more. */
export function limitsFor(
  { result }: DryRun,
  factor = 1,
): Pick<Trial, 'patienceMs' | 'extraMemoryMb' | 'permit' | 'waitsForExit'> {
  return {
    waitsForExit: !result.lingers,
    patienceMs: factor * (7000 + 5 * result.ms),
    extraMemoryMb: factor * result.memoryMb,
    permit: result.acts,
  };
}

const idsOf = new WeakMap<TestResult[], string[]>();

/** A test is known by its project, file and titles. Among those that share all three, their order tells. */
function testIds({ file, project }: TestFileRef, tests: TestResult[]): string[] {
  const uses = new Map<string, number>();
  return tests.map(({ path }) => {
    const titles = JSON.stringify(path);
    uses.set(titles, (uses.get(titles) ?? 0) + 1);
    return stableHash(project, file, titles, uses.get(titles)!);
  });
}

export function testRef({ file, result: { tests } }: Pick<DryRun, 'file' | 'result'>, index: number): TestRef {
  if (!idsOf.has(tests)) idsOf.set(tests, testIds(file, tests));
  const id = idsOf.get(tests)![index] ?? stableHash(file.project, file.file);
  return { id, file: file.file, line: tests[index]?.line || 1, name: tests[index]?.path.join(' > ') ?? '' };
}

export function testMs(tests: TestResult[]): number {
  return tests.reduce((sum, { ms }) => sum + ms, 0);
}

export function probesIn(counts: Counts = []): number[] {
  return counts.filter((_, position) => position % 2 === 0);
}

/** Every probe that the run hit, in its own process or outside. */
export function allProbesHit(result: TrialResult): Set<number> {
  return new Set([
    ...probesIn(result.counts),
    ...result.outside,
    ...result.tests.flatMap((test) => probesIn(test.counts)),
  ]);
}

export function failedOutsideTests(result: TrialResult): boolean {
  return result.end !== 'done' || result.errors.length > 0;
}

const BROKEN_OFF = {
  hung: 'The test file never finished.',
  'endless-loop': 'The test file ran into an endless loop.',
  'out-of-memory': 'The test file ran out of memory.',
  died: 'The worker exited before the test file finished.',
};

export function errorsOutsideTests(result: TrialResult): string[] {
  return result.end === 'done' || result.errors.length > 0
    ? result.errors.map(({ message }) => message)
    : [BROKEN_OFF[result.end]];
}

export function sameStates(a: TrialResult, b: TrialResult): boolean {
  const states = ({ end, errors, tests }: TrialResult): string =>
    `${end} ${errors.length} ${tests.map(({ state }) => state).join()}`;
  return states(a) === states(b);
}

export function sameCounts(a: TrialResult, b: TrialResult): boolean {
  const totals = (result: TrialResult): string =>
    `${result.counts?.join()};${result.tests.map(({ counts }) => counts?.join()).join(';')}`;
  return totals(a) === totals(b);
}
