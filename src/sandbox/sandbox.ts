import path from 'node:path';
import type { Signal } from '../model/cancellation.js';
import { nodeProblem } from '../model/node-version.js';
import { FALLBACK_PROBES_PATH } from '../model/probes.js';
import type { Config, Overlay } from '../model/project.js';
import { UserError } from '../model/user-error.js';
import { makeCopy, type Checkout, type DisposableCopy } from '../project/copy/disposable-copy.js';
import { repositoryTop } from '../project/copy/repository-top.js';
import { explainWriteFailure } from '../project/user-files.js';
import { describeAct, distinctActs, SCRIPT_PERMIT, type Act, type Permit } from './acts.js';
import { build, type BuildStep } from './build.js';
import { openContainment, type Containment } from './containment.js';
import { followInputs, noInputs, type Inputs } from './inputs.js';
import { keepBuilds } from './kept-builds.js';
import { tellableAct, withoutCopyPath } from './project-terms.js';
import { prepareSurroundings, type Surroundings } from './surroundings.js';

export const UNTOUCHED: Overlay = new Map();

export interface SandboxOptions {
  root: string;
  /** The user's own folder, when `root` is a copy of it already. */
  project?: string;
  config: Config;
  /** Applied to the copy before anything runs, so it may change the config and the set of tests. */
  changes?: Overlay;
  /** Also applied first, and in place of `changes` where both have a file. */
  checkout?: Checkout;
  /** Folders to leave out of the copy, such as the report folder. Absolute. */
  omit?: string[];
  /** Where to note what the runs read. */
  inputs?: Inputs;
  /** Makes the copy's path longer by so many characters. */
  padding?: number;
  signal?: Signal;
}

/** The tests could not start: their framework is not installed, or its config or global setup fails. */
export class StartError extends Error {
  override name = 'StartError';

  /** `refused` is set when the cause is an act that the unmutated code was not seen to do. */
  constructor(
    message?: string,
    readonly refused?: Act,
  ) {
    super(message);
  }
}

/** The configured build command failed on the files of a trial. */
export class BuildError extends StartError {
  override name = 'BuildError';
}

/** One copy of the project, its environment, and the limits on what its processes may touch. */
export interface Sandbox {
  copy: DisposableCopy;
  surroundings: Surroundings;
  containment: Containment;
  /** Lays the overlay over the copy and, where the tests run built output, builds it. */
  set(overlay: Overlay, permit: Permit): Promise<void>;
  /** What builds it. At first that is the config's `buildCommand`. */
  builds(): BuildStep[];
  buildWith(steps: BuildStep[]): void;
  /** As the containment's `setPermit`, but no mutant stays switched on for code that is given its freedom. */
  permit: Containment['setPermit'];
  /** Takes every mutant out of the files, and what mutants wrote. False when a build for that fails or runs out of time. */
  removeMutants(limitMs: number): Promise<boolean>;
  /** Takes what was read since the last call as read by this test file. */
  noteInputs(testFile: string): void;
  adopt(): void;
  /** Goes back to the files as they were before anything was adopted. */
  forgetSetup(): void;
  undoWrites(keepScratch?: boolean): void;
  /** Takes over files that were edited in the user's tree. */
  update(edited: string[]): void;
  /** The files that have changed since the last call, which the host must read again. */
  takeChanged(): string[] | 'all';
  close(): Promise<void>;
}

export async function openSandbox(options: SandboxOptions): Promise<Sandbox> {
  const { root, project, config, signal } = options;
  const problem = nodeProblem(process.versions.node);
  if (problem) throw new UserError(problem, 'Install a newer Node.');
  const copy = await makeCopy(root, options);
  let surroundings: Surroundings;
  let containment: Containment;
  try {
    surroundings = prepareSurroundings(copy);
    const { env, places } = surroundings;
    const own = project ? { project, repository: repositoryTop(project) } : { project: root, repository: copy.top };
    containment = await openContainment({
      ...places,
      ...own,
      env,
      allow: config.allow,
      hasStandIns: copy.hasStandIns,
      databases: copy.databases,
      tellable: (act) => tellableAct(act, places),
    });
  } catch (error) {
    copy.remove();
    throw explainWriteFailure(error, copy.scratch);
  }
  const noteInputs = followInputs(copy, surroundings.places, root, options.inputs ?? noInputs());
  const changed = new Set<string>();
  let current: Overlay | null = null;
  let lastUnmutated = UNTOUCHED;
  let mayHoldMutants = false;
  let rebuilt = false;
  let buildActs: Act[] = [];
  const keptBuilds = keepBuilds(copy.apply);
  const doneWithout: Act[] = [];
  let steps: BuildStep[] = config.buildCommand ? [{ command: config.buildCommand }] : [];

  const runBuild = async (step: BuildStep, permit: Permit, until: Signal | undefined): Promise<void> => {
    const { command, how } = step;
    surroundings.switchTo(-1);
    await containment.setPermit(permit !== 'anything' ? [...permit, ...buildActs] : how ? SCRIPT_PERMIT : permit);
    const output = await build(containment, step, until);
    noteInputs();
    const { others, refused } = containment.takeConduct();
    if (permit === 'anything') buildActs = distinctActs([...buildActs, ...others]);
    // Builds can mostly do without the cache or the telemetry that they reach for each time.
    if (permit === 'anything') doneWithout.push(...refused);
    const unseen = refused.find(
      (act) =>
        !doneWithout.some(({ target }) => target === act.target) &&
        !buildActs.some(({ kind, entry }) => kind === act.kind && entry !== undefined && entry === act.entry),
    );
    if (unseen)
      throw new BuildError(`The build command \`${command}\` was not allowed to ${describeAct(unseen)}.`, unseen);
    if (output !== null)
      throw new BuildError(`The build command \`${command}\` failed.\n${withoutCopyPath(output, surroundings.places)}`);
  };

  // Instrumented code is not meant to pass a type check.
  const forBuild = (text: string): string =>
    text.includes(FALLBACK_PROBES_PATH) ? text.replace(/^(\uFEFF?(#!.*\n)?)/, '$1// @ts-nocheck\n') : text;
  const lay = (overlay: Overlay): void => {
    for (const file of copy.lay(overlay, (text) => surroundings.adapt(steps.length > 0 ? forBuild(text) : text)))
      changed.add(file);
  };
  const set = async (overlay: Overlay, permit: Permit, until: Signal | undefined): Promise<void> => {
    mayHoldMutants = permit !== 'anything';
    if (!mayHoldMutants) lastUnmutated = overlay;
    if (overlay === current) return;
    current = null;
    if (steps.length > 0) rebuilt = true;
    const last = keptBuilds.last();
    // A build that failed has left a part of its output.
    if (last) undoWrites(true);
    if (keptBuilds.returnTo(overlay) || steps.length === 0) {
      lay(overlay);
    } else {
      if (last && keptBuilds.returnTo(last)) lay(last);
      lay(overlay);
      for (const step of steps) await runBuild(step, permit, until);
      const changes = copy.adopt();
      const rewritesOverlay = [...overlay.keys()].some((file) => changes.has(path.join(copy.dir, file)));
      // The config's own command may do more than write files.
      if (rewritesOverlay || config.buildCommand) keptBuilds.clear();
      else keptBuilds.add(overlay, changes, mayHoldMutants);
    }
    current = overlay;
  };
  const undoWrites = (keepScratch = false): void => {
    noteInputs();
    for (const file of copy.restore()) changed.add(file);
    if (!keepScratch) surroundings.wipe();
  };
  return {
    copy,
    surroundings,
    containment,
    permit(permit, rest) {
      if (permit === 'anything' || rest?.tearingDown) surroundings.switchTo(-1);
      else mayHoldMutants = true;
      return containment.setPermit(permit, rest);
    },
    async removeMutants(limitMs) {
      if (!mayHoldMutants) return true;
      try {
        undoWrites(true);
        await set(lastUnmutated, [], AbortSignal.timeout(limitMs));
        return true;
      } catch {
        return false;
      }
    },
    set: (overlay, permit) => set(overlay, permit, signal),
    builds: () => steps,
    buildWith(given) {
      for (const file of copy.lay(UNTOUCHED)) changed.add(file);
      [steps, current] = [given, null];
    },
    noteInputs,
    adopt() {
      noteInputs();
      copy.adopt();
      surroundings.adopt();
      containment.adoptProcesses();
    },
    forgetSetup() {
      copy.restore();
      copy.forget();
      keptBuilds.clear();
      surroundings.forget();
      surroundings.wipe();
      current = null;
    },
    undoWrites,
    update(edited) {
      for (const file of copy.update(edited)) changed.add(file);
      current = null;
      lastUnmutated = UNTOUCHED;
      keptBuilds.clear();
    },
    takeChanged() {
      const files = rebuilt ? 'all' : [...changed];
      changed.clear();
      rebuilt = false;
      return files;
    },
    async close() {
      await containment.close();
      copy.remove();
    },
  };
}
