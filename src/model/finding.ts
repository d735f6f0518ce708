import type { Place } from './source.js';

export type CategoryId =
  'coverage_quality' | 'test_design' | 'test_independence' | 'mutation_resistance' | 'maintainability';

export type CriterionId =
  | 'public_functions_tested'
  | 'edge_cases_tested'
  | 'error_conditions_tested'
  | 'boundary_values_tested'
  | 'no_trivial_tests'
  | 'behavior_not_implementation'
  | 'single_purpose'
  | 'descriptive_names'
  | 'aaa_pattern'
  | 'no_order_dependency'
  | 'no_shared_mutable_state'
  | 'isolation'
  | 'proper_scoping'
  | 'catch_logic_inversions'
  | 'catch_boundary_errors'
  | 'catch_removed_validation'
  | 'no_magic_values'
  | 'meaningful_test_data'
  | 'appropriate_dry';

export type AutoFailId = 'AF-001' | 'AF-002' | 'AF-003' | 'AF-004' | 'AF-005' | 'AF-006';

/** A test file before and after the mend, and the module `./subject` that both import. */
export interface RuleExample {
  subject: string;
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
