import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { fileURLToPath } from 'node:url';
import { isMainThread } from 'node:worker_threads';
import { describeAct, permits, type Act } from '../acts.js';
import {
  firstProcessVariable,
  guardFiles,
  preloadOption,
  type Bounds,
  type LoggedAct,
  type Policy,
} from '../bounds.js';
import { holds } from '../real-path.js';
import { guardFileSystem } from './files.js';
import { viewHome } from './home.js';
import { watchInputs, type InputOptions } from './inputs.js';
import { guardNetwork } from './network.js';
import { guardPrograms } from './programs.js';
import { guardSignals } from './signals.js';

// Taken before tests, or the guard itself, can replace them.
const { closeSync, existsSync, openSync, readFileSync, writeSync } = fs;
const { parse, stringify } = JSON;
const OWN_FILE = fileURLToPath(import.meta.url);

/** Notes an act for the review, and throws unless it is permitted. `touching` is all that it could harm, where that is only files. */
export type Check = (act: Act, touching?: string[]) => void;

/** Loaded before anything else in every Node process and thread of a sandbox. */
export function installGuard(bounds: Bounds, inputOptions: InputOptions, isInScript: boolean): void {
  const files = guardFiles(bounds.scratch);
  const isFirst = restoreEnvironment(bounds) && isMainThread;
  const told = new Set<string>();

  const check: Check = (act, touching) => {
    // A package such as mock-fs has put a make-believe disk under `fs`.
    if (act.kind === 'write' && !existsSync(OWN_FILE)) return;
    const { logged, permit, ownPermit, seal, tearingDown } = parse(readFileSync(files.policy, 'utf8')) as Policy;
    const isInView = (file: string): boolean =>
      seal !== null &&
      seal.views.some((view) => holds(view, file)) &&
      !seal.real.some((real) => holds(real, file) || holds(file, real));
    const isHarmless = seal !== null && touching?.every(isInView);
    const isRefused = !(
      permits(permit, act) ||
      (isFirst && permits(ownPermit, act)) ||
      (tearingDown && isMainThread) ||
      isHarmless
    );
    const key = `${logged} ${act.kind} ${act.kind === 'write' ? act.entry : act.target}`;
    if (!told.has(key)) append(files.log, { act, isFirst, isRefused });
    told.add(key);
    if (isRefused)
      throw Object.assign(new Error(`test-architect does not let changed code ${describeAct(act)}.`), {
        code: 'EPERM',
      });
  };

  const home = viewHome(bounds);
  const inputs = watchInputs(bounds, home, isFirst, inputOptions);
  const checkWrite = guardFileSystem(bounds, check, home, inputs.onFile);
  const checkAddress = guardNetwork(bounds, check, checkWrite, inputs.onUnseen);
  guardPrograms(
    bounds,
    { check, checkWrite, checkAddress, checkSignal: guardSignals(bounds, check) },
    { onLaunch: home.onLaunch, onCommand: inputs.onCommand },
    isInScript,
  );
  syncBuiltinESMExports();
}

function append(file: string, line: LoggedAct): void {
  try {
    const log = openSync(file, 'a');
    writeSync(log, `${stringify(line)}\n`);
    closeSync(log);
  } catch (error) {
    // The tests have started a sandbox of their own, which has sealed our files with the rest.
    if ((error as NodeJS.ErrnoException).code !== 'EROFS') throw error;
  }
}

/** Tests see the variables that they would without us. Returns whether this is the sandbox's first process. */
function restoreEnvironment({ scratch }: Bounds): boolean {
  const { env } = process;
  const rest = env.NODE_OPTIONS?.replace(preloadOption(scratch), '').trim();
  if (rest) env.NODE_OPTIONS = rest;
  else delete env.NODE_OPTIONS;
  if (env.PATH) env.PATH = env.PATH.replace(`${guardFiles(scratch).bin}:`, '');
  const marker = firstProcessVariable(scratch);
  const dropped = env[marker];
  delete env[marker];
  if (dropped !== undefined) Object.assign(env, Object.fromEntries(parse(dropped) as [string, string][]));
  return dropped !== undefined;
}
