import type { RunnableProject } from '../../review/load-project.js';
import type { PhaseOptions } from '../options.js';
import type { Hashes } from './snapshot.js';
import type { Cycle, OpenCycle } from './state.js';
import type { Refusal } from './status.js';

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
