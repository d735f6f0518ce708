// The parts of Mocha that we use. None of it is a dependency of ours.
import type { EventEmitter } from 'node:events';
import { createRequire } from 'node:module';
import type { Install } from '../../runner/framework.js';
import type { TreeShape } from '../../runner/runtime/test-tree.js';

/** A suite, a test or a hook. */
export interface Entry {
  title: string;
  type?: 'test' | 'hook';
  file?: string;
  parent?: Entry;
  tests?: Entry[];
  suites?: Entry[];
  timeout(ms?: number): number;
  retries(): number;
  /** For the copy that a retry runs. */
  retriedTest?(): Entry | undefined;
}

export interface Suite extends Entry, Record<'_beforeAll' | '_beforeEach' | '_afterEach' | '_afterAll', Entry[]> {}

export interface Runner extends EventEmitter {
  suite: Suite;
  failures: number;
  abort(): void;
  run(...args: unknown[]): unknown;
}

export interface Mocha {
  files: string[];
  suite: Suite;
  options: { file?: string[]; require?: string[]; spec?: string[]; delay?: boolean };
  reporter(constructor: unknown): void;
  loadFilesAsync(...args: unknown[]): Promise<void>;
}

export interface MochaModule extends Record<
  'it' | 'beforeEach' | 'afterEach' | 'after',
  (...args: unknown[]) => Entry
> {
  prototype: Mocha;
  Runner: { prototype: Runner };
  Suite: { prototype: { addTest(test: Entry): unknown } };
}

export function loadMocha({ packageDir }: Install): MochaModule {
  const loaded = createRequire(import.meta.url)(packageDir) as MochaModule & { default?: MochaModule };
  return loaded.default ?? loaded;
}

/** Mocha runs a suite's own tests before the suites in it. */
export const SHAPE: TreeShape<Entry> = {
  listsOf: ({ tests, suites }) => tests && suites && [tests, suites],
  titleOf: ({ title }) => title,
};
