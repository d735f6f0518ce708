import type { Depth } from '../model/evidence.js';
import type { OnProgress } from '../model/progress.js';

export interface ReviewOptions {
  /** The project's folder. Defaults to the current one. */
  dir?: string;
  depth?: Depth;
  /** Review only what changed since the merge base with this git ref. */
  since?: string;
  /** Read the tests and run nothing. */
  static?: boolean;
  threshold?: number;
  strict?: boolean;
  seed?: number;
  workers?: number;
  budgetMs?: number;
  /** Defaults to true. */
  cache?: boolean;
  /** `index` counts from 1. */
  shard?: { index: number; total: number };
  /** Names of Vitest projects or workspace packages. */
  projects?: string[];
  /** Path of the test-architect config file. */
  config?: string;
  /** Judge this one mutant, with its real edit. */
  mutant?: string;
  /** Judge Stryker's mutants with Stryker's own Vitest runner. */
  stockRunner?: boolean;
  /** The report folder. `review` writes nothing there; it only keeps the folder out of the copy and the change. */
  out?: string;
  onProgress?: OnProgress;
  signal?: AbortSignal;
}
