import type { CategoryId, CriterionId } from '../model/finding.js';

/** Raise it whenever the same evidence would get another score, so that trends never compare unlike scores. */
export const SCORING_VERSION = 2;

export interface Criterion {
  id: CriterionId;
  category: CategoryId;
  name: string;
  max: number;
  /** The failure code of a rule that has none of its own. */
  code: string;
  /** The rate at which it earns nothing. */
  zeroAt: number;
  /** The rate up to which it loses nothing. */
  free: number;
  /** What the rate counts: so many `unit` that `fault`. */
  unit: string;
  fault: string;
  /** One sentence for `explain`. */
  about: string;
}

export const CATEGORIES: { id: CategoryId; name: string }[] = [
  { id: 'coverage_quality', name: 'Coverage Quality' },
  { id: 'test_design', name: 'Test Design' },
  { id: 'test_independence', name: 'Test Independence' },
  { id: 'mutation_resistance', name: 'Mutation Resistance' },
  { id: 'maintainability', name: 'Maintainability' },
];

/** Some mutants behave exactly like the original, and no test can catch those. */
const EQUIVALENT_MUTANTS = 0.1;

type Row = [id: CriterionId, max: number, code: string, zeroAt: number, name: string, unit: string, fault: string];

const ROWS: Record<CategoryId, Row[]> = {
  coverage_quality: [
    [
      'public_functions_tested',
      10,
      'STR-OMI/H',
      0.5,
      'All public functions have dedicated tests',
      'public functions',
      'are run by no effective test, or can be emptied unnoticed',
    ],
    [
      'edge_cases_tested',
      5,
      'SEM-COM/M',
      0.7,
      'Edge cases explicitly tested',
      'null, empty and default cases',
      'are taken by no effective test',
    ],
    [
      'error_conditions_tested',
      5,
      'SEM-COM/M',
      0.8,
      'Error conditions tested',
      'throw, reject and catch sites',
      'are reached by no effective test',
    ],
    [
      'boundary_values_tested',
      5,
      'SEM-COM/M',
      0.8,
      'Boundary values tested',
      'comparisons',
      'never meet their boundary in an effective test',
    ],
    [
      'no_trivial_tests',
      5,
      'EPI-FAL/M',
      0.2,
      'Coverage not inflated by trivial tests',
      'tests',
      'are hollow or have only weak checks',
    ],
  ],
  test_design: [
    [
      'behavior_not_implementation',
      10,
      'EPI-GRN/H',
      0.3,
      'Tests verify behavior, not implementation',
      'tests',
      'are ineffective, read private members, mock their subject or only count an internal call',
    ],
    [
      'single_purpose',
      5,
      'PRA-FRA/M',
      0.3,
      'Each test has single, clear purpose',
      'effective tests',
      'check several unrelated things',
    ],
    [
      'descriptive_names',
      5,
      'SEM-AMB/L',
      0.5,
      'Test names describe what is being verified',
      'effective tests',
      'have a vague or duplicate name',
    ],
    [
      'aaa_pattern',
      5,
      'STR-MAL/L',
      0.4,
      'Arrange-Act-Assert pattern followed',
      'effective tests',
      'have more than three rounds of acting and asserting',
    ],
  ],
  test_independence: [
    [
      'no_order_dependency',
      5,
      'PRA-FRA/H',
      0.1,
      'Tests do not depend on execution order',
      'test files',
      'fail in another order',
    ],
    [
      'no_shared_mutable_state',
      5,
      'PRA-FRA/M',
      0.2,
      'Tests do not share mutable state',
      'test files',
      'change outer state that nothing resets',
    ],
    [
      'isolation',
      5,
      'PRA-FRA/M',
      0.05,
      'Each test can run in isolation',
      'effective tests',
      'fail when they run alone',
    ],
    [
      'proper_scoping',
      5,
      'STR-MAL/M',
      0.5,
      'Setup/teardown properly scoped',
      'test files',
      'leak timers, spies, globals or env, or clean up only on success',
    ],
  ],
  mutation_resistance: [
    [
      'catch_logic_inversions',
      5,
      'EPI-GRN/H',
      0.6,
      'Tests catch logic inversions',
      'logic mutants',
      'are caught by no effective test',
    ],
    [
      'catch_boundary_errors',
      5,
      'EPI-GRN/M',
      0.9,
      'Tests catch boundary errors',
      'boundary mutants',
      'are caught by no effective test',
    ],
    [
      'catch_removed_validation',
      5,
      'EPI-GRN/M',
      0.8,
      'Tests catch removed validation',
      'guard mutants',
      'are caught by no effective test',
    ],
  ],
  maintainability: [
    [
      'no_magic_values',
      3,
      'SEM-AMB/L',
      0.2,
      'No magic values without explanation',
      'effective tests',
      'assert a number that no name, title, comment or input explains',
    ],
    [
      'meaningful_test_data',
      4,
      'SEM-AMB/L',
      0.6,
      'Test data is meaningful',
      'effective tests',
      'run on placeholder data',
    ],
    [
      'appropriate_dry',
      3,
      'PRA-EFF/L',
      0.2,
      'DRY applied appropriately',
      'effective tests',
      'repeat a body or a long set-up, or hide behind layers of helpers',
    ],
  ],
};

export const CRITERIA: Criterion[] = CATEGORIES.flatMap(({ id: category }) =>
  ROWS[category].map(([id, max, code, zeroAt, name, unit, fault]) => ({
    id,
    category,
    name,
    max,
    code,
    zeroAt,
    unit,
    fault,
    free: category === 'mutation_resistance' ? EQUIVALENT_MUTANTS : 0,
    about: `Counts the ${unit} that ${fault}.`,
  })),
);

export const CRITERION = Object.fromEntries(CRITERIA.map((criterion) => [criterion.id, criterion])) as Record<
  CriterionId,
  Criterion
>;

/** Before rounding. */
export function pointsAt({ max, zeroAt, free }: Criterion, rate: number): number {
  const lostShare = Math.min(1, Math.max(0, rate - free) / (zeroAt - free));
  // An exact half must round up, whatever binary fractions did to it on the way.
  return Number((max * (1 - lostShare)).toFixed(9));
}
