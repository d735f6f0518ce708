import type { Place, Span } from './source.js';

export type Layer = 'unit' | 'integration' | 'e2e';

/** An expression in a test or helper file whose execution the run records. */
export interface Checkpoint {
  id: string;
  file: string;
  span: Span;
}

/** A test as written. A table of cases is one test here and many in the run. */
export interface TestFacts extends Place {
  /** From the file, the describe path and the title, so it survives moved lines. */
  id: string;
  /** As written in the source. */
  title: string;
  describePath: string[];
  endLine: number;
  mode: 'run' | 'skip' | 'todo' | 'only';
  /** Equal for tests whose bodies differ only in layout and comments. */
  bodyHash: string;
}

export interface TestFileFacts {
  file: string;
  layer: Layer;
  tests: TestFacts[];
  /** Assertions of this file and of the helpers it calls. */
  checkpoints: Checkpoint[];
}

/** What a test is worth, from its text and, when there is one, its run. */
export interface TestJudgement {
  kind: 'effective' | 'weak' | 'hollow' | 'type' | 'skipped';
  /** It checks a throw, a rejection or an error value. */
  assertsError: boolean;
}
