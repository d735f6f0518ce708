import type { Overlay } from '../../model/project.js';
import type { TestFileRun } from '../../model/run.js';
import { UserError } from '../../model/user-error.js';
import { isCode } from '../../project/layout/names.js';
import { readProject, type ParsedProject, type RunnableProject } from '../../review/load-project.js';
import { allowLine, describeAct, THIS_MACHINE } from '../../sandbox/acts.js';
import type { PhaseOptions, TddOptions } from '../options.js';
import { failuresOf, loadOptions, runFiles, withTddProject, type FileTrial } from '../run-tests.js';
import { listed, shorten } from '../words.js';
import { textOnDisk, type Cycle, type Hashes, type OpenCycle, type Scope, type Snapshot } from './state.js';
import type { Refusal } from './status.js';

/** What a phase knows before it runs anything. */
export interface PhaseInput {
  cycle: OpenCycle;
  parsed: ParsedProject;
  hashes: Hashes;
  /** Files that differ from the last accepted phase. */
  changed: string[];
  options: PhaseOptions;
}

export interface Accepted {
  cycle: Cycle;
  warnings: string[];
}

/** Judges a phase. It records nothing. */
export type Phase = (input: PhaseInput, runnable: RunnableProject) => Promise<Accepted | Refusal>;

/** Opens the project for one phase. An implementation that does not exist yet is read as empty, so that imports of it resolve. */
export async function withCycleProject<T>(
  root: string,
  { impl }: Scope,
  options: TddOptions,
  work: (runnable: RunnableProject) => Promise<T>,
): Promise<T> {
  const opening = await loadOptions(root, options);
  options.onProgress?.({ step: 'prepare', done: 0, total: 1 });
  return withTddProject(opening, async (runnable) => {
    if (runnable instanceof UserError) throw runnable;
    const text = textOnDisk(root, impl);
    if (runnable.project.sources.includes(impl) || (text !== null && !isCode(impl))) return work(runnable);
    // Whatever the config leaves out of reviews, the user has said that this file is production code.
    const config = { ...opening.config, sources: [...runnable.project.sources, impl].map(asGlob), exclude: [] };
    const { info } = runnable.pool.first;
    const unfiltered = { ...info, coverage: { ...info.coverage, include: [], exclude: [] } };
    return work({
      ...runnable,
      ...(await readProject({ ...opening, config, changes: new Map([[impl, text ?? '']]) }, unfiltered)),
    });
  });
}

const asGlob = (file: string): string => file.replace(/[()[\]{}*?!+@]/g, '\\$&');

/** One test file on other code than the user's. */
export async function tryFile(runnable: RunnableProject, file: string, overlay: Overlay): Promise<FileTrial> {
  // A test that fails at its import has not shown what its own set-up needs.
  return joinTrials(runnable, file, await runFiles(runnable, { only: [file], overlay, alsoPermitted: THIS_MACHINE }));
}

/** Of one test file in every project of the framework. Throws when one had to be stopped. */
export function joinTrials(runnable: RunnableProject, file: string, trials: FileTrial[]): FileTrial {
  const refused = trials.find((trial) => trial.refused)?.refused;
  if (refused) {
    const line = allowLine([refused], runnable.project.config.allow);
    throw new UserError(
      `${file} has to run on changed code for this check, and was not allowed to ${describeAct(refused)}.`,
      line
        ? `If that is harmless, add this to the test-architect config: ${line}`
        : 'Keep what the test does within the project and its own processes.',
    );
  }
  const joined = {
    tests: trials.flatMap(({ tests }) => tests),
    errors: trials.flatMap(({ errors }) => errors),
    thrown: trials.flatMap(({ thrown }) => thrown),
  };
  return { file, project: '', reach: null, loaded: [], ...joined };
}

/** Why the suite is not green; null when it is. */
export function describeFailures(runs: TestFileRun[]): string | null {
  const failures = runs
    .flatMap(failuresOf)
    .map(({ file, line, text }) => `${file}${line ? `:${line}` : ''} ${shorten(text, 300)}`);
  return failures.length > 0 ? listed(failures) : null;
}

/** A filter for the names that are not among these. Each of these accounts for one name only, since titles may repeat. */
function notAmong(names: string[] = []): (name: string) => boolean {
  const left = new Map<string, number>();
  for (const name of names) left.set(name, (left.get(name) ?? 0) + 1);
  return (name) => left.set(name, (left.get(name) ?? 0) - 1).get(name)! < 0;
}

/** Tests that passed before and are now skipped or gone. One that moved to another file, or kept its body under a new title, is neither. */
export function lostTests(before: Snapshot, now: Snapshot, test: string, runs: TestFileRun[]): string[] {
  // A test that moves beside its namesake may take a new title, so any title of a file that gained a test may be its own.
  const arrivals = Object.entries(now.passing).flatMap(([file, names]) =>
    names.length > (before.passing[file]?.length ?? 0) ? names : names.filter(notAmong(before.passing[file])),
  );
  const hasNotMoved = notAmong(arrivals);
  return Object.entries(before.passing).flatMap(([file, names]) => {
    const gone = names.filter(notAmong(now.passing[file])).filter(hasNotMoved);
    // Titles may also hold a date or a random value, and differ on every run.
    const keptItsCount = (now.passing[file]?.length ?? 0) >= names.length;
    const keptItsBodies =
      file !== test ||
      before.written.every(({ id, bodyHash }) =>
        now.written.some((each) => each.id === id || each.bodyHash === bodyHash),
      );
    const skipped = runs
      .filter((run) => run.file === file)
      .flatMap(({ tests }) => tests.filter(({ state }) => state === 'skipped'));
    const lost =
      keptItsCount && keptItsBodies ? gone.filter((name) => skipped.some((each) => each.name === name)) : gone;
    return lost.map((name) => `"${name}" (${file})`);
  });
}

/** The cycle's test code as the last phase left it, to run against today's code. Null when it has not been edited since. */
export function lastTestCode({ cycle, changed }: PhaseInput): Overlay | null {
  const texts = Object.entries(cycle.snapshots.last.texts).filter(
    ([file, text]) => file !== cycle.impl && text !== null && changed.includes(file),
  );
  return texts.length > 0 ? new Map(texts) : null;
}

export async function replayLastTests(input: PhaseInput, runnable: RunnableProject): Promise<FileTrial | null> {
  const overlay = lastTestCode(input);
  return overlay && tryFile(runnable, input.cycle.test, overlay);
}
