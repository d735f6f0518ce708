import { BuildError, StartError } from '../../src/runner/runner.js';
import { loadSources, runFile } from './run-file.js';

/** Far more than any test needs, so that a search without an end fails at once. */
const MOST_TRIALS = 1000;

/**
 * A `Runner` for a suite of plain functions, by file name; see `runFile`. A test finds state of four lifetimes:
 * `module` lasts for a trial, `worker` for a process, `disk` until it is wiped, and `fixture`, which `globalSetup`
 * returns, until a restart. `turn` counts the file's earlier runs, and `reused` says that the worker is warm.
 */
export function memoryRunner(suite, { globalSetup, builds = () => true, canWarm = true, isolate = true } = {}) {
  const turns = new Map();
  const cost = { trials: 0, workers: 0, restarts: 0 };
  let worker = null;
  let disk = {};
  let startedOn;
  let fixture = globalSetup?.(loadSources());

  const build = (overlay) => {
    if (!builds(loadSources(overlay))) throw new BuildError('The build failed.');
  };
  const canReuse = ({ warm, borrow, overlay, file }) =>
    Boolean(warm) &&
    worker !== null &&
    worker.overlay === overlay &&
    (Boolean(borrow) || (worker.files.size === 1 && worker.files.has(file.file)));
  const runOne = (trial, state) => {
    if (++cost.trials > MOST_TRIALS) throw new Error('The trials do not end.');
    const turn = turns.get(trial.file.file) ?? 0;
    turns.set(trial.file.file, turn + 1);
    return runFile(suite[trial.file.file], trial, { ...state, disk, fixture, turn });
  };
  const reset = async () => {
    worker = null;
    disk = {};
  };
  const restart = async (overlay = startedOn) => {
    cost.restarts++;
    await reset();
    startedOn = overlay;
    build(overlay);
    try {
      fixture = globalSetup?.(loadSources(overlay));
    } catch (error) {
      throw new StartError(error.message);
    }
    return [];
  };

  return {
    cost,
    setupActs: () => [],
    setup: { runs: globalSetup !== undefined, modules: [], effects: [] },
    reset,
    wouldBorrow: (trial) => canReuse(trial) && !worker.files.has(trial.file.file),
    async run(trial) {
      build(trial.overlay);
      const reused = canReuse(trial);
      if (!reused) {
        cost.workers++;
        worker = { overlay: trial.overlay, files: new Set(), state: {} };
      }
      worker.files.add(trial.file.file);
      const result = runOne(trial, { worker: worker.state, reused });
      if (!trial.warm || !canWarm || !['done', 'endless-loop'].includes(result.end)) worker = null;
      if (!trial.keepScratch) disk = {};
      return result;
    },
    restart,
    restartMutated: restart,
    async runTogether(files) {
      if (files.length === 0) throw new Error('Given no files, Vitest would run them all.');
      const shared = {};
      const runs = files.map((file) => ({ file, ...runOne({ file }, { worker: isolate ? {} : shared }) }));
      await reset();
      if (runs.some(({ end }) => end !== 'done')) return null;
      return runs.flatMap(({ file, tests }) =>
        tests.filter(({ error }) => error).map(({ index, error }) => ({ ...file, index, error: error.message })),
      );
    },
  };
}

export function poolOf(runners) {
  return {
    first: runners[0],
    async onEach(work) {
      const failure = (await Promise.allSettled(runners.map(work))).find(({ status }) => status === 'rejected');
      if (failure) throw failure.reason;
    },
  };
}

/** A test that takes this long, and then does what `body` does. */
export const taking =
  (ms, body = () => true) =>
  (world) => {
    world.spend(ms);
    return body(world);
  };

/** A test that passes (`+`) and fails (`-`) by the file's turn, and starts over at the end of the pattern. */
export const byTurn =
  (pattern) =>
  ({ turn }) =>
    pattern[turn % pattern.length] === '+';
