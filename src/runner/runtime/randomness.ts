import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
import { spyOn } from '../../sandbox/guard/spy.js';
import { callersOfSpy } from './callers.js';

const IN_CRYPTO = ['randomBytes', 'randomFill', 'randomFillSync', 'randomInt', 'randomUUID'];

/** Packages that make test data. They draw one seed as they load, and nothing after it. */
const MAKES_DATA = /node_modules\/(@[^/]+\/)?[^/]*(fake|falso|chance|casual|random|mersenne)[^/]*\//;

/** Looking at the stack is slow, and some code draws without end. */
const MOST_DRAWS_TRACED = 500;

export interface RandomnessWatch {
  /** Adds a realm that tests run in. */
  watch(global: typeof globalThis): void;
  /** The project's files that have drawn random numbers since the last call. */
  takeDrawers(): string[];
}

/** Many packages draw a name for themselves as they load, which no test sees. */
export function watchRandomness(isFramework: (file: string) => boolean, testFile: () => string): RandomnessWatch {
  const drawers = new Set<string>();
  let draws = 0;
  let isSeeded = false;
  const onDraw = (): void => {
    if (++draws > MOST_DRAWS_TRACED) return;
    const all = callersOfSpy();
    // Whoever requires a package is not the one that draws as it loads.
    const loader = all.findIndex((file) => /^node:internal\/modules\/|node_modules[\\/]jest-runtime[\\/]/.test(file));
    const callers = all.slice(0, loader < 0 ? undefined : loader).filter((file) => !file.startsWith('node:'));
    const own = callers.find((file) => !file.includes('node_modules'));
    if (MAKES_DATA.test(callers[0] ?? '')) isSeeded ||= own === undefined;
    if (own !== undefined && !isFramework(callers[0]!)) drawers.add(own);
  };
  for (const name of IN_CRYPTO) spyOn(crypto, name, onDraw);
  for (const name of ['getRandomValues', 'randomUUID'])
    spyOn(Object.getPrototypeOf(crypto.webcrypto) as object, name, onDraw);
  syncBuiltinESMExports();
  return {
    watch: (global) => spyOn(global.Math, 'random', onDraw),
    takeDrawers() {
      const files = [...drawers, ...(isSeeded ? [testFile()] : [])];
      drawers.clear();
      draws = 0;
      return files;
    },
  };
}
