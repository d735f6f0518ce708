import type { RunnableProject } from '../../review/load-project.js';
import type { TddOptions } from '../run-tests.js';
import type { Hashes } from './snapshot.js';
import type { Cycle, OpenCycle } from './state.js';
import type { Refusal } from './status.js';

export interface PhaseOptions extends TddOptions {
  /** Defaults to the slug that was used last. */
  slug?: string;
  /** For REFACTOR: what was cleaned up, in the user's words. */
  summary?: string;
}

export interface PhaseInput {
  cycle: OpenCycle;
  runnable: RunnableProject;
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
export type Phase = (input: PhaseInput) => Promise<Accepted | Refusal>;
