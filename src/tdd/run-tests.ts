import { usualOut } from '../project/paths.js';
import { conventionsOf } from '../frameworks/conventions.js';
import type { OnProgress } from '../model/progress.js';
import type { Overlay } from '../model/project.js';
import type { TestFileRun, TestRun } from '../model/run.js';
import { UserError } from '../model/user-error.js';
import { loadConfig } from '../project/config/load-config.js';
import { confirmFailures, type Suspects } from '../review/confirm-failure.js';
import type { LoadOptions } from '../review/live-project.js';
import { readProject, type RunnableProject } from '../review/load-project.js';
import { withReviewer } from '../review/reviewer.js';
import { refuseOtherRunners, confirmedStartFailure } from '../review/suite-failure.js';
import { matchTests } from '../review/match-tests.js';
import { errorsOutsideTests, testRef, type DryRun } from '../runner/dry-run.js';
import { usesSharedResource, type TrialError } from '../runner/trial.js';
import type { Act } from '../sandbox/acts.js';
import { StartError } from '../sandbox/sandbox.js';
import type { TddOptions } from './options.js';

export interface TriedTest extends TestRun {
  thrown?: TrialError;
}

/** A plain run of a test file, with its errors in full. */
export interface FileTrial extends TestFileRun {
  tests: TriedTest[];
  thrown: TrialError[];
  /** What the overlay's code was not allowed to do. The results then mean nothing. */
  refused?: Act;
}

/** A trial as it ran, in one project of the framework. */
type RunTrial = FileTrial & { result: Suspects['results'][number] };

interface Selection {
  only?: string[];
  /** Code that the user's own run never meets. It may do what the file does without it, and `alsoPermitted`. */
  overlay?: Overlay;
  alsoPermitted?: Act[];
  onProgress?: OnProgress;
}

export async function loadOptions(root: string, { config, workers, signal }: TddOptions): Promise<LoadOptions> {
  const loaded = await loadConfig(root, config);
  refuseOtherRunners(root, loaded);
  return {
    root,
    config: loaded,
    omit: [usualOut(root)],
    workers,
    signal,
  };
}

/** When the tests do not start, the job gets the error: to an audit it is a finding. */
export async function withTddProject<T>(
  options: LoadOptions,
  job: (runnable: RunnableProject | UserError) => Promise<T>,
): Promise<T> {
  try {
    return await withReviewer(({ withProject }) => withProject(options, job));
  } catch (error) {
    if (!(error instanceof StartError)) throw error;
    const parsed = await readProject(options, null);
    const { message, fix } = await confirmedStartFailure(error, options, parsed);
    return job(new UserError(`${conventionsOf(parsed.project.testSetup).title} does not start: ${message}`, fix));
  }
}

/** Runs test files in the disposable copy, each in a new process. All of them by default. */
export async function runFiles(
  runnable: RunnableProject,
  { only, overlay, alsoPermitted = [], onProgress }: Selection,
): Promise<RunTrial[]> {
  const { pool, testFiles } = runnable;
  const files = pool.first.info.testFiles.filter(({ file }) => only?.includes(file) ?? true);
  // A cycle keeps only the tests that its own file declares.
  const factsOf = matchTests(testFiles.map((facts) => ({ ...facts, usedBy: undefined })));
  const trials = new Map<object, RunTrial>();
  // Files that claim a port may have failed only because they ran side by side.
  const contended: typeof files = [];
  const run = async (runner: RunnableProject['pool']['first'], file: (typeof files)[number]): Promise<void> => {
    onProgress?.({ step: 'run', done: trials.size, total: files.length });
    const unmutated = await runner.run({ file, permit: 'unmutated' });
    const result = overlay
      ? await runner.run({ file, overlay, permit: [...(unmutated.acts ?? []), ...alsoPermitted] })
      : unmutated;
    const ran = { file, result } as DryRun;
    const tests = result.tests.map(({ index, state, error }): TriedTest => {
      const facts = factsOf(ran, index);
      return {
        ...testRef(ran, index),
        ...(facts && { line: facts.line }),
        testId: facts?.id ?? null,
        state,
        error: error?.message,
        thrown: error,
        reach: null,
      };
    });
    const errors = errorsOutsideTests(result);
    const thrown = errors.map(
      (message) =>
        result.errors.find((error) => error.message === message) ?? { name: 'Error', message, kind: 'crash' as const },
    );
    trials.set(file, {
      ...file,
      tests,
      errors,
      thrown,
      reach: null,
      loaded: result.modules ?? [],
      refused: result.refused,
      result,
    });
    if (usesSharedResource(result) && failuresOf(trials.get(file)!).length > 0) contended.push(file);
  };
  await (files.length === 1 ? run(pool.first, files[0]!) : pool.share(files, run));
  if (files.length > 1) for (const file of [...contended]) await run(pool.first, file);
  return files.flatMap((file) => trials.get(file) ?? []);
}

/** Throws when a failure among these runs is our doing. `isPart` spares a run of the whole test script. */
export async function confirmTrials(
  runnable: RunnableProject,
  trials: RunTrial[],
  { signal, onProgress }: TddOptions,
  isPart = false,
): Promise<void> {
  const suspects = { pool: runnable.pool, fileRuns: trials, results: trials.map(({ result }) => result), isPart };
  await confirmFailures({ ...runnable.project, signal, onProgress }, suspects).catch(async (error: unknown) => {
    if (!(error instanceof UserError)) throw error;
    // A test that passes for us now is flaky, and its failure was its own.
    const only = trials.filter((trial) => failuresOf(trial).length > 0).map(({ file }) => file);
    if ((await runFiles(runnable, { only })).flatMap(failuresOf).length > 0) throw error;
  });
}

export interface Failure {
  file: string;
  line: number | null;
  /** The test's name and its error, or an error outside any test. */
  text: string;
}

/** Everything that makes a plain run of the file red. */
export function failuresOf({ file, tests, errors }: TestFileRun): Failure[] {
  return [
    ...tests
      .filter((test) => test.state === 'failed')
      .map((test) => ({ file, line: test.line || null, text: `"${test.name}": ${test.error ?? 'failed'}` })),
    ...errors.map((text) => ({ file, line: null, text })),
  ];
}

export function countTests(runs: TestFileRun[]): Record<'passed' | 'failed' | 'skipped', number> {
  const counts = { passed: 0, failed: 0, skipped: 0 };
  for (const { state } of runs.flatMap((run) => run.tests)) counts[state]++;
  return counts;
}
