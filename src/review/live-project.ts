import fs from 'node:fs';
import path from 'node:path';
import { IN_SOURCE_FLAGS } from '../frameworks/conventions.js';
import { anySignal, Cancellation } from '../model/cancellation.js';
import type { Overlay, Project, SuiteInfo } from '../model/project.js';
import { UserError } from '../model/user-error.js';
import { shufflerFor, testSetupOf } from '../project/detect-framework.js';
import { isCodeOrComponent } from '../project/layout/names.js';
import type { Pool } from '../runner/pool.js';
import type { RunnerOptions } from '../runner/trial.js';
import { allInputs, noInputs, UNSEEN, type Input, type Inputs } from '../sandbox/inputs.js';
import { editedFiles, stampOfTheRest, takeFingerprints, type Fingerprints } from './cache/fingerprints.js';
import { inputStates } from './cache/input-states.js';
import type { BaseRules } from './change/base-rules.js';
import { isSetting } from './change/settings.js';
import { loadReaders, readProject, type ParsedProject, type RunnableProject } from './load-project.js';
import type { ReviewerSettings } from './reviewer.js';

/** A trial that is under way when its review is cancelled may take this long to end, and so spare its host. */
const CANCEL_GRACE_MS = 1500;

export interface LoadOptions extends Omit<RunnerOptions, 'frameworks' | 'configFile' | 'signal'> {
  /** Empty files for the copies alone, so that the framework says which of them it takes for tests. */
  placeholders?: string[];
  workers?: number;
  signal?: AbortSignal;
  /** Of the files as they are now, when the caller has taken them already. */
  fingerprints?: Fingerprints;
  onInputs?(inputs: Inputs): void;
  /** After an edit of a source, gets the project before its unedited tests are read again. */
  onDraft?(draft: RunnableProject): Promise<void>;
  /** For a change: what its base would review stays under review. */
  base?: BaseRules;
}

/** A project's copies, workers and parsed files. It takes one job at a time, and brings them up to date for each. */
export interface LiveProject {
  /** Both throw a `StartError` when the tests cannot start. */
  withPool<T>(options: LoadOptions, job: (pool: Pool) => Promise<T>): Promise<T>;
  withProject<T>(options: LoadOptions, job: (runnable: RunnableProject) => Promise<T>): Promise<T>;
  /** Aborts on `close`. */
  closed: AbortSignal;
  close(): Promise<void>;
}

interface Held {
  /** The options that it was opened with. */
  key: string;
  pool: Pool;
  fingerprints?: Fingerprints;
  inputs: Inputs;
  /** What its hosts had read when the last job ended, and the state of that. */
  lastRead?: { inputs: Input[]; state: string | null };
  parsed?: ParsedProject;
  /** Whether a file has been edited since it was parsed. */
  isStale?: boolean;
  /** The base that it was parsed against. */
  against?: string;
}

export function openLiveProject({ isLongLived = false }: ReviewerSettings): LiveProject {
  const cancellation = new Cancellation(isLongLived ? CANCEL_GRACE_MS : 0);
  const closing = new AbortController();
  let held: Held | undefined;
  let lastJob: Promise<unknown> = Promise.resolve();

  const release = async (): Promise<void> => {
    const { pool } = held ?? {};
    held = undefined;
    await pool?.close();
  };
  const upToDate = async (options: LoadOptions): Promise<Held> => {
    const { root, config, omit = [] } = options;
    const key = keyOf(options) + (isLongLived ? stampOfTheRest(root, omit) : '');
    const fingerprints = isLongLived ? (options.fingerprints ?? takeFingerprints(root, config, omit)) : undefined;
    if (held?.key === key && (!fingerprints || (await renew(held, fingerprints, root)))) return held;
    await release();
    cancellation.throwIfAborted();
    const inputs = noInputs();
    return (held = {
      key,
      fingerprints,
      inputs,
      pool: await openPoolFor({ ...options, inputs }, cancellation),
    });
  };
  const inTurn = <T>(options: LoadOptions, job: (ready: Held) => Promise<T>): Promise<T> => {
    const turn = lastJob.then(async () => {
      cancellation.follow(options.signal ? anySignal(options.signal, closing.signal) : closing.signal);
      const startedMs = Date.now();
      try {
        cancellation.throwIfAborted();
        const ready = await upToDate(options);
        options.onInputs?.(ready.inputs);
        return await job(ready);
      } finally {
        if (isLongLived && held) {
          // What a test file read unseen has gone with its worker.
          const { shared } = held.inputs;
          const inputs = allInputs(held.inputs).filter((input) => input !== UNSEEN || shared.has(input));
          held.lastRead = { inputs, state: inputStates(options.root, startedMs)(inputs) };
        }
        // A single command's last signal also tells its teardown how long it may take.
        if (isLongLived) cancellation.follow(undefined);
      }
    });
    lastJob = turn.catch(() => {});
    return turn;
  };

  return {
    closed: closing.signal,
    withPool: (options, job) => inTurn(options, ({ pool }) => job(pool)),
    withProject(options, job) {
      // The parser loads while the hosts start.
      void loadPools().then(() => setImmediate(() => void loadReaders().catch(() => {})));
      return inTurn(options, async (ready) => {
        const against = options.base && JSON.stringify([options.base.diff.base, options.base.config]);
        if (!ready.parsed || ready.isStale || ready.against !== against)
          ready.parsed = await readWithPool(options, ready.pool, ready.against === against ? ready.parsed : undefined);
        Object.assign(ready, { isStale: false, against });
        return job({ ...ready.parsed, pool: ready.pool });
      });
    },
    async close() {
      if (isLongLived) closing.abort(new UserError('The reviewer has been closed.', 'Open a new one.'));
      await lastJob;
      await release();
      cancellation.follow(undefined);
    },
  };
}

function keyOf({ root, project, config, omit, changes = new Map(), placeholders, workers }: LoadOptions): string {
  return JSON.stringify([root, project, config, omit, [...changes], placeholders, workers]);
}

function loadPools() {
  return Promise.all([import('../runner/pool.js'), import('../frameworks/index.js')]);
}

async function openPoolFor(options: LoadOptions, signal: Cancellation): Promise<Pool> {
  const [{ openPool }, { frameworksOf }] = await loadPools();
  const { changes = [], placeholders = [] } = options;
  const setup = testSetupOf(options.root, options.config);
  const inCopies: Overlay = new Map([...changes, ...placeholders.map((file) => [file, ''] as const)]);
  return openPool(
    {
      ...options,
      frameworks: frameworksOf(setup, options.config),
      configFile: setup.configFile,
      changes: inCopies,
      signal,
    },
    options.workers,
  );
}

async function readWithPool(options: LoadOptions, pool: Pool, earlier?: ParsedProject): Promise<ParsedProject> {
  const { info, shownLaunches } = pool.first;
  const testFiles = info.testFiles.filter(({ file }) => !options.placeholders?.includes(file));
  const askBase = async (): Promise<SuiteInfo | null> =>
    (await import('./change/run-base.js')).describeBase(options, options.base!, pool);
  const withSetup = (parsed: ParsedProject): ParsedProject => {
    const { testSetup } = parsed.project;
    testSetup.framework = pool.first.framework.conventions.name;
    if (shownLaunches) testSetup.launches = shownLaunches;
    if (pool.first.parts.some(({ framework }) => framework.needsShuffler))
      testSetup.shuffler = shufflerFor(options.root);
    return parsed;
  };
  const onDraft = options.onDraft && ((draft: ParsedProject) => options.onDraft!({ ...withSetup(draft), pool }));
  return withSetup(await readProject(options, { ...info, testFiles }, askBase, { earlier, onDraft }));
}

/** Takes the edits since the last job into the copies. False when only new hosts would give what a cold review gives. */
async function renew(held: Held, now: Fingerprints, root: string): Promise<boolean> {
  const { pool, parsed, fingerprints, lastRead } = held;
  if (!lastRead?.state || inputStates(root, Infinity)(lastRead.inputs) !== lastRead.state) return false;
  const edited = fingerprints && editedFiles(fingerprints, now);
  if (!edited || !edited.every((file) => parsed && isLoadedByTestsAlone(file, parsed.project, pool))) return false;
  const { exempt, tried, unsealed } = pool.first.isolation;
  for (const files of [exempt, tried, unsealed]) files.clear();
  held.inputs.byTestFile.clear();
  Object.assign(held, { fingerprints: now, isStale: held.isStale || edited.length > 0 });
  // A runner that a cancelled job left half open fails here.
  return pool
    .onEach((runner) => runner.renew(edited))
    .then(
      () => true,
      () => false,
    );
}

/** Whether an edit of the file leaves the config, global setup and the list of test files as they were. */
function isLoadedByTestsAlone(file: string, { root, texts }: Project, { first: { info, setup } }: Pool): boolean {
  const mayBeReadBySetup = setup.effects.includes('reads') || setup.effects.includes('spawns');
  const isSetUp = [...info.supportFiles, ...setup.modules].includes(file) || isSetting(file) || mayBeReadBySetup;
  if (isSetUp || !(file in texts) || !isCodeOrComponent(file)) return false;
  const hasTests = (text: string): boolean => IN_SOURCE_FLAGS.some((flag) => text.includes(`import.meta.${flag}`));
  return hasTests(texts[file]!) === hasTests(fs.readFileSync(path.join(root, file), 'utf8'));
}
