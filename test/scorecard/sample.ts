import { entryFor } from '../../src/report/history.js';

/** Small reviews written out by hand, so that a test can name every figure it expects. */

export const TEXTS = {
  'src/fare.ts': [
    'export function fare(age: number): number {',
    "  if (age < 0) throw new RangeError('age');",
    '  return age >= 65 ? 2 : 4;',
    '}',
  ].join('\n'),
  'src/zones/zone.ts': 'export const inner = (km: number) => km < 3;\n',
  'test/fare.test.ts': [
    "import { fare } from '../src/fare';",
    '',
    "it('prices a ride', () => {",
    '  fare(30);',
    '});',
  ].join('\n'),
};

export function issue(id, fields = {}) {
  return {
    id,
    rule: 'uncaught-boundary-shift',
    title: `Issue ${id}`,
    priority: 'suggested',
    severity: 'medium',
    type: 'test',
    failure_code: 'EPI-VAL/M',
    file_path: 'src/fare.ts',
    line_number: 3,
    description: `What is wrong in ${id}.`,
    fix: `How to mend ${id}.`,
    ...fields,
  };
}

export function mutation(id, fields = {}) {
  return {
    id,
    engine: 'ts-morph',
    family: 'boundary',
    mutator: 'boundary',
    file_path: 'src/fare.ts',
    line_number: 3,
    location: { start: { line: 3, column: 10 }, end: { line: 3, column: 19 } },
    original: 'age >= 65',
    replacement: 'age > 65',
    status: 'survived',
    reason: 'never-differs',
    detail: 'No test passes exactly 65.',
    weight: 1,
    ...fields,
  };
}

export function criterion(id, issues, fields = {}) {
  const counts = { count: issues.length, total: 10, unit: 'tests', rate: issues.length / 10, zero_at: 0.5 };
  return {
    id,
    criterion: `Criterion ${id}`,
    points_earned: 3,
    points_possible: 5,
    measured: 'yes',
    context: 'Counted.',
    issues,
    ...counts,
    ...fields,
  };
}

const HOLLOW = {
  rule: 'unverified-behavior',
  severity: 'critical',
  priority: 'critical',
  file_path: 'test/fare.test.ts',
  test: 'prices a ride',
};
const ZONE = { file_path: 'src/zones/zone.ts', line_number: 1 };

function categories() {
  const design = criterion('behavior_not_implementation', [
    issue('hollow', { ...HOLLOW, title: 'Test checks nothing' }),
  ]);
  const boundaries = criterion(
    'catch_boundary_errors',
    [
      issue('pension', { title: 'Pension age untested', mutant: 'm-pension' }),
      issue('zone', { ...ZONE, title: 'Zone edge untested', severity: 'low', priority: 'backlog' }),
    ],
    { count: 2, total: 3, unit: 'mutants', rate: 2 / 3, zero_at: 0.9 },
  );
  return [
    {
      id: 'coverage_quality',
      name: 'Coverage Quality',
      score: 27,
      max_points: 30,
      findings: [criterion('edge_cases_tested', [])],
    },
    { id: 'test_design', name: 'Test Design', score: 11, max_points: 25, findings: [design] },
    {
      id: 'test_independence',
      name: 'Test Independence',
      score: 20,
      max_points: 20,
      findings: [criterion('isolation', [])],
    },
    { id: 'mutation_resistance', name: 'Mutation Resistance', score: 4, max_points: 15, findings: [boundaries] },
    {
      id: 'maintainability',
      name: 'Maintainability',
      score: 6,
      max_points: 10,
      findings: [criterion('appropriate_dry', [])],
    },
  ];
}

function mutations() {
  const zone = {
    ...ZONE,
    original: 'km < 3',
    replacement: 'km <= 3',
    location: { start: { line: 1, column: 38 }, end: { line: 1, column: 44 } },
  };
  const killed_by = { file_path: 'test/fare.test.ts', line_number: 3, test: 'prices a ride' };
  return [
    mutation('m-pension', { witness: { call: 'fare(65)', original: '2', mutated: '4' }, nearest_test: killed_by }),
    mutation('m-zone', { ...zone, status: 'no-coverage', reason: undefined, detail: 'No test runs inner.' }),
    mutation('m-killed', {
      family: 'logic',
      replacement: '!(age >= 65)',
      status: 'killed',
      reason: undefined,
      detail: undefined,
      killed_by,
    }),
  ];
}

function files() {
  const risky = (name, risk) => ({
    name,
    line_number: 1,
    is_public: true,
    tested: risk < 5,
    mutants: 1,
    uncaught: 1,
    risk,
  });
  return [
    {
      file_path: 'src/fare.ts',
      line_coverage: 75,
      mutants: 2,
      uncaught: 1,
      issues: 1,
      risk: 3,
      functions: [risky('fare', 3)],
    },
    {
      file_path: 'src/zones/zone.ts',
      line_coverage: 0,
      mutants: 1,
      uncaught: 1,
      issues: 1,
      risk: 12,
      functions: [risky('outer', 2), risky('inner', 10)],
    },
    { file_path: 'src/types.ts', line_coverage: null, mutants: 0, uncaught: 0, issues: 0, risk: 0, functions: [] },
  ];
}

export function sampleReview({ result = {}, scope = {}, suite = {}, ...fields } = {}) {
  const fix = { fix: 'Assert on the result.', file_path: 'test/fare.test.ts', line_number: 3, blocking: false };
  return {
    schema_version: '1.3.0',
    validator: {
      name: 'test-architect',
      version: '0.1.0',
      model: null,
      adl_schema: null,
      tokens: { input_tokens: 0, output_tokens: 0 },
    },
    target: 'projects/tram',
    timestamp: '2026-03-20T09:30:00.000Z',
    result: {
      score: 68,
      max_score: 100,
      decision: 'IMPROVE',
      threshold: 70,
      reasoning: 'One test checks nothing.',
      ...result,
    },
    categories: categories(),
    summary: { total_issues: 3, by_priority: { critical: 1, suggested: 2, backlog: 0 }, by_severity: {}, by_type: {} },
    auto_fail: [
      {
        id: 'AF-002',
        title: 'Tests verify nothing',
        triggered: true,
        measured: true,
        evidence: '1 of 1 tests.',
        command: 'npx vitest run',
        issues: ['hollow'],
      },
      {
        id: 'AF-004',
        title: 'Flaky tests',
        triggered: false,
        measured: true,
        evidence: 'Two repeats agreed.',
        issues: [],
      },
      { id: 'AF-005', title: 'Order matters', triggered: false, measured: false, evidence: 'Not run.', issues: [] },
    ],
    mutations: mutations(),
    fixes: [
      {
        ...fix,
        title: 'Make the test check something',
        rule: 'unverified-behavior',
        points: 4.26,
        blocking: true,
        issues: ['hollow'],
      },
      { ...fix, title: 'Test the pension age', rule: 'uncaught-boundary-shift', points: 1.5, issues: ['pension'] },
    ],
    files: files(),
    packages: [],
    waivers: [],
    baseline: null,
    alerts: [],
    notices: [],
    trend: null,
    suite: {
      test_files: 1,
      tests: 1,
      passed: 1,
      failed: 0,
      skipped: 0,
      effective: 0,
      ineffective: 1,
      type_tests: 0,
      source_files: 3,
      layers: {},
      coverage: { source: 'v8', lines: 60, branches: 25 },
      mutation_score: 33.3,
      mutation_margin: null,
      runner: { name: 'vitest', version: '4.1.0' },
      runners: [{ name: 'vitest', version: '4.1.0' }],
      vitest_version: '4.1.0',
      ...suite,
    },
    scope: {
      mode: 'review',
      depth: 'standard',
      commit: 'c0ffee1234567',
      since: null,
      projects: null,
      mutant: null,
      shard: null,
      left_out: null,
      source_files: ['src/fare.ts'],
      test_files: ['test/fare.test.ts'],
      not_measured: [],
      ...scope,
    },
    seed: 1,
    scoring_version: 1,
    ...fields,
  };
}

/** The sample review with just these issues. */
export function reviewWithIssues(issues, fields = {}) {
  const [first, ...rest] = categories().map((category) => ({ ...category, findings: [] }));
  return sampleReview({
    categories: [{ ...first, findings: [criterion('edge_cases_tested', issues)] }, ...rest],
    ...fields,
  });
}

/** A history entry for that day of March. */
export function runOn(day, fields = {}) {
  return {
    ...entryFor(sampleReview({ timestamp: `2026-03-${String(day).padStart(2, '0')}T08:00:00.000Z` })),
    ...fields,
  };
}

export const MENDED = ['retired-rule:0a', 'retired-rule:0b'];
export const TREND = {
  since: { timestamp: '2026-03-19T08:00:00.000Z', commit: 'abc1234def', score: 71 },
  new_issues: ['zone'],
  mended_issues: MENDED,
};
export const HISTORY = [
  runOn(1, { score: 50 }),
  runOn(2, { score: 90, depth: 'quick' }),
  runOn(3, { score: 60 }),
  runOn(4, { score: 64, scoring_version: 2 }),
];
