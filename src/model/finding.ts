import type { AutoFail, Category, CriterionResult } from './review.js';
import type { Place } from './source.js';

export type CategoryId = Category['id'];
export type CriterionId = CriterionResult['id'];
export type AutoFailId = AutoFail['id'];

/** A test file before and after the mend, and the module `./subject` that both import. */
export interface RuleExample {
  subject: string;
  /** For a rule about a change: the module before it. */
  base?: string;
  before: string;
  after: string;
}

export interface RuleInfo {
  /** Kebab-case; the name used in config, waivers and `explain`. */
  id: string;
  criterion: CriterionId;
  /** Such as `EPI-FAL/H`. Without one, the criterion's code applies. */
  code?: string;
  /** Its findings are listed but cost no points. */
  advisory?: boolean;
  /** Each finding costs this many points of its criterion, in place of a share. */
  flatCost?: number;
  /** The scoring version that brought it, if not the first. Its findings do not block under an older baseline. */
  since?: number;
  /** A short noun phrase: "Test without an assertion". */
  title: string;
  /** Why it matters, in a sentence or two. */
  why: string;
  example: RuleExample;
}

/** What a rule found, before the rubric gives it a code and a priority. */
export interface Finding extends Place {
  rule: string;
  description: string;
  /** What to do, quoting the user's own line. */
  fix: string;
  /** Tells it from the rule's other findings in the file, without line numbers. The issue id is made from it. */
  anchor: string;
  /** The `TestFacts.id` of the one test it concerns. */
  testId?: string;
  /** This one finding costs no points, whatever its rule: a dead assertion in a test that has live ones. */
  advisory?: boolean;
  mutantId?: string;
  /** Reproduces it. */
  command?: string;
}
