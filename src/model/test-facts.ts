import type { Place, Span } from './source.js';

export type Layer = 'unit' | 'integration' | 'e2e';

/** An expression in a test or helper file whose execution the run records. */
export interface Checkpoint {
  id: string;
  file: string;
  span: Span;
}

/** A piece of the user's code, on one line. */
export interface Quote {
  line: number;
  text: string;
}

/** Why a check cannot fail, whatever production code does. */
export type CheckFlaw =
  | 'matcher-not-called'
  | 'tautology'
  | 'swallowed'
  | 'unawaited'
  | 'no-production'
  | 'source-text'
  | 'own-mock'
  | 'mocked-subject'
  | 'echoed-stub';

/** Anything that can fail a test on purpose. One that lies in a helper is quoted by the test's call of the helper. */
export interface Check extends Quote {
  /** The checked expression. */
  actual: string;
  strength: 'value' | 'weak' | 'type';
  flaw?: CheckFlaw;
  /** What decides whether it runs at all, and the checkpoint that tells whether it did. */
  guard?: { kind: 'loop' | 'catch' | 'branch' | 'callback'; text: string; mayBeSkipped: boolean; checkpoint: string };
  /** What it looks at, where a rule cares. `presence` is that of an element which any render would give. */
  topic?: 'error' | 'empty' | 'internal-call' | 'presence' | 'style';
  /** Nothing awaits it, but this runner does so at the end of the test. */
  floats?: boolean;
  /** It compares a call with the same call: their values, that they are one object, or either, for want of a type. */
  selfComparison?: 'value' | 'identity' | 'either';
  /** All that it has from production code is read from disk, and only a run can tell whether that is source text. These are the paths, if known. */
  filesRead?: string[];
  /** With the flaw `no-production`: the test helper that its file imports and is named after. */
  testedHelper?: string;
  /** The name of the production function or member whose result it checks. */
  callee?: string;
  /** How many helpers lie between the test and it. */
  depth: number;
}

/** Code together with the member, variable or value that makes it worth a finding. */
export interface Mention extends Quote {
  name: string;
}

/** A change to timers, spies, globals or the environment that outlives its test. */
export interface Leak extends Mention {
  kind: 'timers' | 'spy' | 'global' | 'env';
  /** The clean-up that exists, but that a failing assertion would skip. */
  lateCleanup?: Quote;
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
  /** Equal for tests that have the same body, table and hooks, and read the same variables. */
  copyHash: string;
  /** The title is filled in at run time. */
  titleIsComputed: boolean;
  /** The offset of the nearest suite whose title is filled in at run time. Two such suites may be written alike and named apart. */
  computedSuiteAt: number | null;
  concurrent: boolean;
  checks: Check[];
  /** The last call of production code that the test makes itself. */
  lastAct: Quote | null;
  /** Names of the production functions, methods and classes that it calls. */
  calls: string[];
  privateUses: Mention[];
  /** Stubs of production functions that the test then calls itself. */
  stubbedSubjects: Mention[];
  /** One name for each group of checks that shares nothing with the others. */
  subjects: { name: string; file: string }[];
  /** The first statement of each act that assertions follow. */
  rounds: Quote[];
  /** Changes to outer variables that nothing resets. */
  sharedWrites: Mention[];
  leaks: Leak[];
  magicNumbers: Mention[];
  placeholders: Mention[];
  /** The statements before the first check, each with a hash of the set-up so far. */
  setup: (Quote & { hash: string; lines: number })[];
}

export interface TestFileFacts {
  file: string;
  layer: Layer;
  /** The test files that import it, and so may run its tests as their own. */
  usedBy?: string[];
  /** The runner does not take it for a test file. */
  isHelper?: true;
  /** It declares tests whose bodies it is given. Those are not among `tests`. */
  hasWrappers?: true;
  tests: TestFacts[];
  /** Assertions of this file and of the helpers it calls that a passing test may skip. */
  checkpoints: Checkpoint[];
  moduleMocks: Quote[];
  /** Each `.only`, on a test or a suite. */
  focused: Quote[];
  /** Leaks of hooks into the tests outside their suite. */
  leaks: Leak[];
}

/** What a test is worth, from its text and, when there is one, its run. */
export interface TestJudgement {
  /** An `unproven` test earns nothing and costs nothing. */
  kind: 'effective' | 'weak' | 'hollow' | 'unproven' | 'type' | 'skipped';
  /** It checks a throw, a rejection or an error value. */
  assertsError: boolean;
  /** It has a check that looks sound and earns nothing. With one on source text, none of its kills earn credit. */
  discounted?: 'source-text' | 'self-comparison';
}
