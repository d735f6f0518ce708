import type { Place, Span } from './source.js';

export type Engine = 'ts-morph' | 'stryker';
export const FAMILIES = ['logic', 'boundary', 'guard', 'body', 'other'] as const;
export type Family = (typeof FAMILIES)[number];
export type MutantStatus = 'killed' | 'timeout' | 'survived' | 'no-coverage' | 'not-measured' | 'ignored';

/** The mutator that leaves a component with nothing to render. */
export const EMPTY_MARKUP = 'empty-markup';

export interface Mutant extends Place {
  /** Short, safe in a shell, and the same after lines move. */
  id: string;
  engine: Engine;
  family: Family;
  mutator: string;
  span: Span;
  original: string;
  /** The exact text for `span`: splicing it in is the real edit. */
  replacement: string;
  functionId: string | null;
  /** The boundary, edge or error site that a test must take for this mutant to differ. */
  siteId?: string;
  /** A removed guard that throws, or a removed assert call. */
  throws?: boolean;
  /** One over its chance of being sampled; 1 when every mutant of its family runs. */
  weight: number;
  /** Added under `--since` from around the changed lines. Never blocks. */
  widened?: boolean;
  /** It picks the other of two equal values. It still runs, since equal objects can be told apart; uncaught, it costs nothing. */
  equivalent?: boolean;
  /** It changes a part of a decision, or what steers a built-in method, and the outcome may be the same. */
  inDecision?: boolean;
  ignoredBecause?: string;
}

export interface TestRef extends Place {
  /** The same in every run and report, wherever the test moves in its file. */
  id: string;
  /** The describe titles and the test's own, joined by " > ". Empty for a hook, an import or a stray error. */
  name: string;
  /** Where a helper declares it for the file that runs it. */
  writtenAt?: Place;
}

export interface Verdict {
  status: MutantStatus;
  killedBy?: TestRef;
  how?: 'assertion' | 'crash';
  /** Whether the detection earns points: it came from an effective test, or from a file that has one. */
  credited?: boolean;
  reason?: 'never-differs' | 'not-asserted';
  /**
   * A survivor that met only test files without probes, so that nothing shows whether they run it.
   * `in-part` when tests with probes run it too, and none of those makes it differ.
   */
  unprobed?: true | 'in-part';
  /** For a survivor or an unreached mutant, the test to extend. */
  nearestTest?: TestRef;
  /** Why the mutant is `not-measured`, or what it was refused. */
  note?: string;
  /** It is `ignored` because it tried to do more than the unmutated tests. */
  refused?: boolean;
}

/** Killed or timed out, whether or not that earns points. */
export function isCaught(verdict: { status: MutantStatus } | undefined): boolean {
  return verdict?.status === 'killed' || verdict?.status === 'timeout';
}

/** Judged, and no test noticed it. */
export function isMissed({ status }: { status: MutantStatus }): boolean {
  return status === 'survived' || status === 'no-coverage';
}

/** An input on which the original and the mutant differ, found by `suggest`. */
export interface Witness {
  call: string;
  original: string;
  mutated: string;
}

export interface JudgedMutant extends Mutant, Verdict {
  witness?: Witness;
  /** Ids of the tests that compare a call with itself, and whose comparison it made fail. */
  failedComparisons?: string[];
  /** In a shard: its verdict should another shard find that its killer is flaky. */
  withoutKiller?: Verdict;
}

export function withoutKill(mutant: JudgedMutant): JudgedMutant {
  return { ...mutant, killedBy: undefined, how: undefined, credited: undefined };
}

/** A mutant that the merge base caught and the change does not. */
export interface LostKill {
  /** Placed in today's source, with today's verdict. */
  mutant: JudgedMutant;
  /** Placed in the base's test file. */
  caughtBy: TestRef;
}

/** Stryker's filler text says nothing to one who does not know Stryker, and any other text is the same bug. */
export function withoutFiller(code: string): string {
  return code.replace(/Stryker was here!?/g, 'some text');
}
