import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { SHORT_TEMP } from '../../project/copy/scratch-folder.js';
import { conventionsOf } from '../../frameworks/conventions.js';
import { prepareFakeSecrets, type FakeSecrets, type Hidden } from './fake-secrets.js';
import type { Touch } from './job.js';
import { isObject, isPlain } from './live-values.js';
import { openLog, readLog } from './log.js';
import { loadedAddOns } from './add-ons.js';
import { REPORTERS, setTraps, type Access, type Traps } from './traps.js';

/** How one trial is guarded. */
export interface GuardConfig {
  /** The test framework's name. */
  framework: string;
  /** The log of `GuardNote`s. */
  notesFile: string;
  scratch: string;
  /** The setup files that begin by starting the guard, as they lie in the copy. */
  guardedFiles: string[];
  /** What the set-up does when no call is invented. Null in the trial that finds that out. */
  usual: Set<string> | null;
  /** For the search. With `isEarly`, the setup files get fake secrets too. */
  hidden?: Hidden & { isEarly: boolean };
  /** How long to wait after the last test for a pool to flush. */
  lingerMs: number;
}

export type GuardNote = { usual: string } | { refused: Touch; isLate: boolean };

export interface Guard {
  traps: Traps;
  fakeSecrets?: FakeSecrets;
  linger(): Promise<void>;
}

let guard: Guard | undefined;

/** Started by the first setup file, or else by the test file, so that it is there before anything opens or loads. */
export function startGuard(configFile: string, global: typeof globalThis): Guard {
  if (guard) return guard;
  const { framework, notesFile, scratch, guardedFiles, usual, hidden, lingerMs } = readLog<GuardConfig>(configFile)[0]!;
  const note = openLog<GuardNote>(notesFile);
  const support = conventionsOf({ framework }).suggest;
  const setupFiles = support.setupFiles(global);
  if (setupFiles.length > 0 && !guardedFiles.includes(setupFiles[0]!)) {
    // Whoever loaded an add-on may have kept its bare functions.
    if (loadedAddOns().length > 0)
      throw new Error("a package's setup file loads a native add-on before calls can be kept from it");
    if (!usual) note({ usual: 'unseen' });
  }

  const traps = setTraps(global, [...REPORTERS, ...support.reporters], {
    isUsual(access) {
      if (usual) return traps.mode !== 'open' && usual.has(signatureOf(access, scratch));
      note({ usual: signatureOf(access, scratch) });
      return true;
    },
    onRefused(refused) {
      const isLate = traps.mode === 'sealed';
      // The search deals with its own calls, of which there are thousands.
      if (isLate || traps.mode === 'testing') aside(traps, () => note({ refused, isLate }));
    },
  });
  const fakeSecrets = hidden && prepareFakeSecrets(global, support, hidden);
  if (hidden?.isEarly) {
    // A made-up address must never be dialled.
    traps.mode = 'sealed';
    fakeSecrets?.on();
  }
  return (guard = { traps, fakeSecrets, linger: () => sleep(lingerMs) });
}

/** Runs bookkeeping of our own, whatever the mode. */
export function aside<T>(traps: Traps, work: () => T): T {
  const { mode } = traps;
  traps.mode = 'aside';
  try {
    return work();
  } finally {
    traps.mode = mode;
  }
}

/** Equal for accesses that send the same bytes or name the same place. Descriptors, process ids and temp names differ from run to run. */
function signatureOf({ touch, name, args }: Access, scratch: string): string {
  const hash = createHash('sha1').update(name);
  const hasNumbers = touch === 'the network' || touch === 'a native add-on';
  const add = (value: unknown, depth: number): void => {
    const text = ArrayBuffer.isView(value)
      ? Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString('latin1')
      : value;
    if (typeof text === 'string')
      hash.update(
        touch === 'files' && (text.startsWith(scratch) || SHORT_TEMP.test(text)) && !text.includes('node_modules')
          ? 'copy'
          : text,
      );
    else if (typeof value === 'number' && hasNumbers) hash.update(`${value}`);
    else if (isObject(value) && depth < 5 && (Array.isArray(value) || isPlain(value)))
      for (const [key, item] of Object.entries(value))
        if (key !== 'env' && key !== 'envPairs' && key !== 'cwd') add(item, depth + 1);
  };
  add(args, 0);
  return hash.digest('base64');
}
