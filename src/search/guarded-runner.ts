import fs from 'node:fs';
import path from 'node:path';
import { conventionsOf } from '../frameworks/conventions.js';
import type { Overlay, TestFileRef } from '../model/project.js';
import { builtModule } from '../project/own-package.js';
import { projectPath } from '../project/paths.js';
import type { Secrets } from '../project/secrets.js';
import { partOf } from '../runner/parts.js';
import { WORKER_GLOBAL } from '../runner/protocol.js';
import type { Runner, Trial, TrialResult } from '../runner/trial.js';
import { ANY_PROGRAM, needsAllowing, type Act } from '../sandbox/acts.js';
import type { GuardConfig, GuardNote } from './worker/guard.js';
import type { Touch } from './worker/job.js';
import { readLog, writeLog } from './worker/log.js';

/** A trial whose test file, which the overlay holds, makes invented calls. */
export interface GuardedTrial extends Trial {
  overlay: Overlay;
  /** For the search, which sets the traps itself and sees fake secrets: `unlike` the real ones, or `alike` in length. */
  fakeSecrets?: 'unlike' | 'alike';
}

export interface GuardedResult extends TrialResult {
  /** What the tests were kept from reaching. */
  touched?: Touch;
}

/** Runs every invented call: those of the search and those of verification. */
export interface GuardedRunner {
  outbox: string;
  /** What the set-up does that needs the user's leave. With any such act, nothing can be run. */
  barredBy: Act[];
  /** Whether the set-up of the last search had the real environment. */
  sawReal(): boolean;
  run(trial: GuardedTrial): Promise<GuardedResult>;
  /** Where the project's run checks types: what it says of a test file with this text. No test runs. */
  typeErrorsIn(text: string): Promise<string[]>;
}

const PATIENCE_MS = 30_000;
const LINGER_MS = 300;
const TOUCHES: Record<Act['kind'], Touch> = {
  write: 'files',
  replace: 'files',
  host: 'the network',
  service: 'the network',
  program: 'other processes',
  command: 'other processes',
  signal: 'other processes',
};
const IMPORTS = /^\s*(import(?!\s*[(.]|\s+\w+\s*=)|export)\b/m;
const json = JSON.stringify;
const withSlashes = (file: string): string => file.split(path.sep).join('/');

/** Source text that gives a built module of ours. Node loads it itself, so the project's plugins and mocks never see it. */
export function ownModuleCode(name: string): string {
  const module = json(builtModule(name));
  return `(globalThis.${WORKER_GLOBAL}?.require ?? globalThis.process.getBuiltinModule('node:module').createRequire(${module}))(${module})`;
}

export function guardCode(outbox: string): string {
  return `${ownModuleCode('search/worker/driver.js')}.startGuard(${json(path.join(outbox, 'guard-config.log'))}, globalThis)`;
}

/** Where a generated test file goes: the place of the suggested file, so that the same config applies. */
export interface TestPlace {
  /** The test framework's name. */
  framework: string;
  file: TestFileRef;
  environment?: string;
}

/** The text of a generated test file. */
export function inEnvironment({ framework, environment }: TestPlace, text: string): string {
  return `${environment ? conventionsOf({ framework }).suggest.environmentComment?.(environment) : ''}\n${text}`;
}

/**
 * First runs the project's set-up with empty tests, and notes what it sends and writes. Once a call has been invented,
 * that and nothing else may leave the process: hooks still clean up, and what a pool has queued goes nowhere.
 */
export async function guardRunner(
  runner: Runner,
  place: TestPlace,
  root: string,
  secrets: Secrets,
): Promise<GuardedRunner> {
  const { framework, file } = place;
  const support = conventionsOf(place).suggest;
  const { outbox, dir } = runner;
  const scratch = path.dirname(outbox);
  const [configFile, notesFile, starter] = ['guard-config.log', 'guard.log', 'guard.cjs'].map((name) =>
    path.join(outbox, name),
  ) as [string, string, string];
  const guard = guardCode(outbox);
  fs.writeFileSync(starter, `${guard};\n`);
  const setupFiles = runner.info.supportFiles.filter((each) => fs.existsSync(path.join(root, each)));
  const overlays = new WeakMap<Overlay, Overlay>();
  let usual: GuardConfig['usual'] = null;
  let lingerMs = 0;
  let sawReal = false;

  // An import runs before the file's other imports. All shares the first line, or that of a docblock's end, so that no line moves.
  const starting = (text: string, then = ''): string =>
    text.replace(
      /^\uFEFF?(#!.*\n)?(\s*\/\*[^]*?\*\/)?/,
      (head) => `${head}${IMPORTS.test(text) ? `import ${json(withSlashes(starter))}` : `;${guard}`};${then}`,
    );
  const hooks = `const __guard = ${guard};${support.hooks({
    beforeEach: "void (__guard.traps.mode = 'testing')",
    afterEach: "void (__guard.traps.mode = 'sealed')",
    afterAll: '__guard.linger()',
  })}`;
  const guarded = (overlay: Overlay, withHooks: boolean): Overlay => {
    const texts = new Map(overlay);
    for (const each of setupFiles)
      texts.set(each, starting(overlay.get(each) ?? fs.readFileSync(path.join(root, each), 'utf8')));
    return texts.set(file.file, starting(overlay.get(file.file)!, withHooks ? hooks : ''));
  };

  async function run({ fakeSecrets, ...trial }: GuardedTrial): Promise<{ result: TrialResult; notes: GuardNote[] }> {
    // A set-up that reaches outside needs its real settings, and cannot run again in a sealed worker.
    const isQuiet = usual?.size === 0;
    const hidden = fakeSecrets && {
      files: secrets.files.map((each) => path.join(dir, projectPath(root, each))),
      secrets: secrets.values,
      publicText: secrets.publicText(),
      scratch,
      keepsLength: fakeSecrets === 'alike',
      isEarly: isQuiet && fakeSecrets === 'unlike',
    };
    if (hidden) sawReal = !hidden.isEarly;
    const guardedFiles = setupFiles.map((each) => withSlashes(path.join(dir, each)));
    writeLog(configFile, {
      framework,
      notesFile,
      scratch,
      guardedFiles,
      usual,
      hidden,
      lingerMs,
    } satisfies GuardConfig);
    // Emptied and not removed, since a warm worker has it open.
    fs.writeFileSync(notesFile, '');
    if (!overlays.has(trial.overlay))
      overlays.set(trial.overlay, guarded(trial.overlay, usual !== null && !fakeSecrets));
    const result = await runner.run({
      ...trial,
      overlay: overlays.get(trial.overlay),
      warm: trial.warm && isQuiet && support.keepsGlobal,
      patienceMs: PATIENCE_MS,
    });
    return { result, notes: readLog<GuardNote>(notesFile) };
  }

  const emptyTests = inEnvironment(place, support.emptyTests);
  const setUpRun = await run({ file, overlay: new Map([[file.file, emptyTests]]), permit: 'unmutated' });
  const { acts = [] } = setUpRun.result;
  // The traps let no program start. They do let a source load its add-ons, which the sandbox counts as programs.
  const permit = [...acts, ANY_PROGRAM];
  usual = new Set(setUpRun.notes.flatMap((note) => ('usual' in note ? [note.usual] : [])));

  return {
    outbox,
    barredBy: acts.filter(needsAllowing),
    sawReal: () => sawReal,
    async typeErrorsIn(text) {
      if (!partOf(runner.parts, file).part.ready.checksTypes) return [];
      const { errors } = await runner.run({
        file,
        overlay: new Map([[file.file, text]]),
        tests: [],
        checksTypes: true,
        permit,
      });
      return errors.map(({ message }) => message);
    },
    async run(trial) {
      const { result, notes } = await run({ ...trial, permit });
      const refusals = notes.filter((note) => 'refused' in note);
      if (refusals.some(({ isLate }) => isLate)) lingerMs = LINGER_MS;
      return { ...result, touched: refusals[0]?.refused ?? (result.refused && TOUCHES[result.refused.kind]) };
    },
  };
}
