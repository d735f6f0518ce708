import type { TestFileRef } from '../model/project.js';
import { errorsOutsideTests, failedOutsideTests, WHOLE_FILE, type ProbedCode } from '../runner/dry-run.js';
import { memoryMb } from '../runner/machine.js';
import type { Runner, Trial, TrialResult } from '../runner/trial.js';

export type Order = Pick<Trial, 'tests' | 'shuffleSeed'>;

/** One test file on one runner, run without a mutant. */
export interface FileTrials {
  file: TestFileRef;
  /** With probes, in the worker of the last such run when `warm`. */
  probed(trial: Partial<Trial> & { observe?: boolean }): Promise<TrialResult>;
  /** The untouched code in a new process: the only kind of run that a finding may rest on. */
  plain(trial?: Partial<Trial>): Promise<TrialResult>;
  reset(): Promise<void>;
}

export function trialsOf(runner: Runner, file: TestFileRef, code: ProbedCode): FileTrials {
  // The memory limit is for mutants. A suite may use what the machine can spare.
  const extraMemoryMb = memoryMb() / 2;
  return {
    file,
    probed: ({ observe, ...trial }) =>
      runner.run({
        extraMemoryMb,
        ...trial,
        permit: 'unmutated',
        file,
        overlay: code.texts,
        probes: { layout: code.layout, observe },
      }),
    plain: (trial) => runner.run({ extraMemoryMb, ...trial, permit: 'unmutated', file }),
    reset: runner.reset,
  };
}

/** Whether a test, or the file outside its tests, failed. */
export function failedIn(result: TrialResult, index: number): boolean {
  return index === WHOLE_FILE ? failedOutsideTests(result) : result.tests[index]?.state === 'failed';
}

/** For a test that was asked to run: it failed or hung, or something outside all tests kept it from passing. */
export function brokeIn(result: TrialResult, index: number): boolean {
  return (
    failedIn(result, index) ||
    (failedOutsideTests(result) && !passedIn(result, index) && (result.stoppedIn ?? index) === index)
  );
}

export function passedIn(result: TrialResult, index: number): boolean {
  return index === WHOLE_FILE ? !failedOutsideTests(result) : result.tests[index]?.state === 'passed';
}

export function failuresOf(result: TrialResult): number[] {
  return [WHOLE_FILE, ...result.tests.keys()].filter((index) => failedIn(result, index));
}

/** The tests that passed only on a retry. */
export function retriesOf({ tests }: TrialResult): number[] {
  return tests.filter(({ retried }) => retried).map(({ index }) => index);
}

export function errorOf(result: TrialResult, index: number): string {
  return result.tests[index]?.error?.message ?? errorsOutsideTests(result)[0] ?? '';
}

/** A finding about one file, with its tests as indexes. */
export type Observation = { test: number; error: string } & (
  | { kind: 'flaky' | 'slow'; order?: Order; isRetried?: true }
  | { kind: 'always-fails' | 'fails-alone' }
  | { kind: 'order'; relation: 'breaks' | 'needs' | 'unknown'; other: number | null; order: Order }
);
