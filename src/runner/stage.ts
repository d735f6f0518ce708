import type { Overlay } from '../model/project.js';
import { FALLBACK_PROBES_PATH } from '../model/probes.js';
import { makeCopy, type DisposableCopy } from '../project/copy/disposable-copy.js';
import { explainWriteFailure } from '../project/write-atomically.js';
import { build } from './build.js';
import type { RunnerOptions } from './runner.js';
import { prepareSurroundings, type Surroundings } from './surroundings.js';

export const UNTOUCHED: Overlay = new Map();

/** The files that trials run on. */
export interface Stage {
  copy: DisposableCopy;
  surroundings: Surroundings;
  /** Lays the overlay over the copy and, where the tests run built output, builds it. */
  set(overlay: Overlay): Promise<void>;
  adopt(): void;
  /** Goes back to the files as they were before anything was adopted. */
  forgetSetup(): void;
  undoWrites(keepScratch?: boolean): void;
  /** The files that have changed since the last call, which Vite must read again. */
  takeChanged(): string[] | 'all';
}

export async function prepareStage({ root, config, omit, changes, signal }: RunnerOptions): Promise<Stage> {
  const copy = await makeCopy(root, { omit, changes, signal });
  let surroundings: Surroundings;
  try {
    surroundings = prepareSurroundings(copy);
  } catch (error) {
    copy.remove();
    throw explainWriteFailure(error, copy.scratch);
  }
  const changed = new Set<string>();
  let current: Overlay | null = null;
  let rebuilt = false;

  // Instrumented code is not meant to pass a type check.
  const forBuild = (text: string): string => (text.includes(FALLBACK_PROBES_PATH) ? text.replace(/^(\uFEFF?(#!.*\n)?)/, '$1// @ts-nocheck\n') : text);
  return {
    copy,
    surroundings,
    async set(overlay) {
      if (overlay === current) return;
      current = null;
      for (const file of copy.lay(overlay, (text) => surroundings.adapt(config.buildCommand ? forBuild(text) : text))) changed.add(file);
      if (config.buildCommand) {
        rebuilt = true;
        await build(config.buildCommand, copy.dir, surroundings.env, signal);
        copy.adopt();
      }
      current = overlay;
    },
    adopt() {
      copy.adopt();
      surroundings.adopt();
    },
    forgetSetup() {
      copy.restore();
      copy.forget();
      surroundings.forget();
      surroundings.wipe();
      current = null;
    },
    undoWrites(keepScratch = false) {
      for (const file of copy.restore()) changed.add(file);
      if (!keepScratch) surroundings.wipe();
    },
    takeChanged() {
      const files = rebuilt ? 'all' : [...changed];
      changed.clear();
      rebuilt = false;
      return files;
    },
  };
}
