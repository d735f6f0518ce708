import type { Family, JudgedMutant, LostKill, TestRef, Witness } from './mutant.js';
import type { TestSetup } from './project.js';
import type { Independence, SuiteFailure, SuiteRun } from './run.js';
import type { Commands } from './shell.js';
import type { LogicKind, Place, SourceFacts, Span, Waiver } from './source.js';
import type { TestFileFacts } from './test-facts.js';

export type Depth = 'quick' | 'standard' | 'full';
export type RuleSetting = 'off' | 'info' | 'low' | 'medium' | 'high';

/** First and last line, both included. */
export type LineRange = [number, number];

export type HunkStatus = 'pinned' | 'unpinned' | 'not-run' | 'not-measured';

/** A piece of the diff that changes the JavaScript emitted for production code. */
export interface Hunk extends Place {
  endLine: number;
  span: Span;
  functionId: string | null;
  status: HunkStatus;
  /** New code cannot be undone. Its mutants settle its status or, for plain data, the hunks that use it, by their indexes. */
  settledBy?: 'mutants' | number[];
  /** A test that fails when it is undone. For new code, one that runs it and does not pass on the old code. `isChanged` is of its file. */
  toldBy?: TestRef & { isChanged: boolean };
  /** Why it is `not-measured`. */
  note?: string;
  /** An input on which the old code, as `original`, and the new differ. */
  difference?: Witness;
}

export interface AddedStatement extends Place {
  functionId: string | null;
  /** Whether an effective test runs it. */
  isRun: boolean;
}

export interface Change {
  ref: string;
  /** The merge base's commit. */
  base: string;
  /** Added or edited lines of each changed file, as the file is now. */
  lines: Record<string, LineRange[]>;
  /** Ids of functions with a changed line, and the subset that the base did not have. */
  changedFunctions: string[];
  addedFunctions: string[];
  /** Ids of tests that are new or whose body changed. A test that was only renamed or moved is not here. */
  changedTests: string[];
  hunks: Hunk[];
  /** Those that probes could watch. Empty until the tests have run. */
  addedStatements: AddedStatement[];
  /** The changed tests that reach a hunk and pass on the old code. Empty when one of the others fails there by a check. */
  passingOnOldCode: string[];
  /** The ids, as the run gives them, of the failing tests that fail at the base too. */
  failingAtBase?: string[];
  /** How many entries the change adds to the baseline file, and the waivers it adds. */
  baselineGrowth: number;
  addedWaivers: Waiver[];
  /** Set when the change edits the baseline file: the scoring version that the base was judged by. */
  baselineScoringAtBase?: number;
  /** A sentence for each way in which the change asks less of reviews than its base does. */
  loosenings?: string[];
}

export interface WorkspacePackage {
  name: string;
  dir: string;
}

/** Everything a review is decided from. Plain JSON, so it can be cached, sharded and merged. */
export interface Evidence {
  /** `static` ran nothing; `nothing` found no change worth reviewing; `shard` holds a part of the work. */
  mode: 'review' | 'static' | 'nothing' | 'shard';
  target: string;
  timestamp: string;
  commit: string | null;
  /** For each file, how many of the last commits have changed it. */
  churn?: Record<string, number>;
  seed: number;
  depth: Depth;
  threshold: number;
  strict: boolean;
  ruleSettings: Record<string, RuleSetting>;
  testSetup: TestSetup;
  /** Without it, the offered commands are those of an npm project in the current folder. */
  commands?: Commands;
  change: Change | null;
  /** Set when `--project`, `--mutant` or named files narrowed the review. Those files put more of them `inScope`. */
  only: { projects?: string[]; mutant?: string; files?: string[]; inScope?: string[] } | null;
  /** `flaky` has the ids of the tests that this shard saw waver in their own order, whose kills do not count. */
  shard: { index: number; total: number; fingerprint: string; flaky?: string[] } | null;
  /** Empty unless the project is a monorepo. */
  packages: WorkspacePackage[];
  /** The text of every source, test and helper file. */
  texts: Record<string, string>;
  sources: SourceFacts[];
  testFiles: TestFileFacts[];
  waivers: Waiver[];
  /** Issue ids of the baseline file; null without one. */
  baseline: string[] | null;
  /** The scoring version that wrote the baseline file. */
  baselineScoring?: number;
  run: SuiteRun | null;
  failure: SuiteFailure | null;
  independence: Independence | null;
  /** The mutants that were chosen, and those that are ignored. */
  mutants: JudgedMutant[];
  /** How many mutants each family had before sampling. */
  population: Record<Family, number>;
  lostKills: LostKill[];
  /** Why the search for lost kills has no answer, and what to do about it. */
  lostKillsUnknown?: string;
  /** What `--budget` left undone; null when everything ran. Mutants left out are not in `mutants`. */
  leftOut: { mutants: number; independenceFiles: number; lostKills?: boolean } | null;
  /** Files that could not be read, each with the functions and sites that it has in scope. */
  unmeasured: { file: string; why: string; logic: LogicKind[] }[];
  /** Things the user should know that are no issue of the suite. */
  notices: string[];
}
