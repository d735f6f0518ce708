import { z } from 'zod';
import { documented } from './documented.js';
import type { Depth } from './evidence.js';
import type { Engine, Family, MutantStatus } from './mutant.js';
import type { ContainmentLayer } from './run.js';
import type { Layer } from './test-facts.js';

// The content of `report.json`. Outside programs rely on these names. The types at the end and
// `schemas/report.schema.json` are both made from this, and both show the comments on its fields.
// Import only its types, or start-up pays for building it.

const count = z.int().nonnegative();
const strings = z.array(z.string());
const score = z.number().min(0).max(100).nullable();
const percentage = z.number().min(0).max(100).nullable();
const file = {
  /** Relative to the project, with forward slashes. */
  file_path: z.string(),
};
const place = { ...file, line_number: z.int().positive() };

const decision = z.enum(['APPROVED', 'IMPROVE']).nullable();
const priority = z.enum(['critical', 'suggested', 'backlog']);
const severity = z.enum(['critical', 'high', 'medium', 'low', 'info']);
const issueType = z.enum([
  'feature',
  'bug',
  'refactor',
  'config',
  'docs',
  'infra',
  'security',
  'test',
  'observation',
  'deficiency',
  'ambiguity',
]);
const autoFailId = z.enum(['AF-001', 'AF-002', 'AF-003', 'AF-004', 'AF-005', 'AF-006']).meta({ id: 'AutoFailId' });
const categoryId = z.enum([
  'coverage_quality',
  'test_design',
  'test_independence',
  'mutation_resistance',
  'maintainability',
]);
const criterionId = z
  .enum([
    'public_functions_tested',
    'edge_cases_tested',
    'error_conditions_tested',
    'boundary_values_tested',
    'no_trivial_tests',
    'behavior_not_implementation',
    'single_purpose',
    'descriptive_names',
    'aaa_pattern',
    'no_order_dependency',
    'no_shared_mutable_state',
    'isolation',
    'proper_scoping',
    'catch_logic_inversions',
    'catch_boundary_errors',
    'catch_removed_validation',
    'no_magic_values',
    'meaningful_test_data',
    'appropriate_dry',
  ])
  .meta({ id: 'CriterionId' });

const hunk = documented({
  ...place,
  end_line: z.int().positive(),
  status: z.enum(['pinned', 'unpinned', 'not-run', 'not-measured']),
  /** A test that tells it from the old code. */
  pinned_by: documented({ ...place, name: z.string() }).optional(),
  /** Why it has this status, where the status alone does not say. */
  note: z.string().optional(),
});

const issue = documented({
  /** Stays the same when lines move. */
  id: z.string(),
  rule: z.string(),
  title: z.string(),
  priority,
  severity,
  type: issueType,
  failure_code: z.string().regex(/^(STR|SEM|PRA|EPI)-[A-Z]{3}\/[CHMLI]$/),
  ...place,
  description: z.string(),
  fix: z.string(),
  /** The title as written in the source, when the issue concerns one test. */
  test: z.string().optional(),
  mutant: z.string().optional(),
  /** Reproduces the issue. */
  command: z.string().optional(),
  auto_fail: autoFailId.optional(),
  /** The reason given in the waiver comment. */
  waived: z.string().optional(),
  baselined: z.boolean().optional(),
}).meta({ id: 'Issue' });

const criterion = documented({
  id: criterionId,
  criterion: z.string(),
  /** Null when the review has no score. */
  points_earned: count.nullable(),
  points_possible: count,
  measured: z.enum(['yes', 'estimated', 'no', 'not-applicable']),
  /** How many of `total` fall short. */
  count: z.number(),
  total: z.number(),
  unit: z.string(),
  /** What the points come from. */
  rate: z.number(),
  /** The rate at which no points are left. */
  zero_at: z.number(),
  /** Half the 95% interval of `rate`, when it comes from a sample. */
  margin: z.number().optional(),
  /** One sentence on what was counted. */
  context: z.string(),
  issues: z.array(issue),
}).meta({ id: 'CriterionResult' });

const autoFail = documented({
  id: autoFailId,
  title: z.string(),
  triggered: z.boolean(),
  /** False when the evidence it needs was not gathered. */
  measured: z.boolean(),
  /** It triggered only on findings of the baseline, so it does not block. */
  baselined: z.boolean().optional(),
  /** What was seen, whether or not it triggered. */
  evidence: z.string(),
  command: z.string().optional(),
  /** Ids of the issues that are its evidence. */
  issues: strings,
}).meta({ id: 'AutoFail' });

const position = documented({ line: z.int().positive(), column: z.int().positive() }).meta({ id: 'Position' });
const testPlace = documented({ ...place, test: z.string() }).meta({ id: 'TestPlace' });

const mutation = documented({
  /** What `--mutant` takes. */
  id: z.string(),
  engine: z.enum(['ts-morph', 'stryker'] satisfies Engine[]),
  family: z.enum(['logic', 'boundary', 'guard', 'body', 'other'] satisfies Family[]),
  mutator: z.string(),
  ...place,
  /** Lines and columns count from 1; the end is exclusive. */
  location: documented({ start: position, end: position }),
  original: z.string(),
  replacement: z.string(),
  status: z.enum(['killed', 'timeout', 'survived', 'no-coverage', 'not-measured', 'ignored'] satisfies MutantStatus[]),
  /** One over its chance of being sampled. */
  weight: z.number(),
  killed_by: testPlace.optional(),
  how: z.enum(['assertion', 'crash']).optional(),
  /** Whether the detection earns points. */
  credited: z.boolean().optional(),
  /** An input is missing, or an assertion is. */
  reason: z.enum(['never-differs', 'not-asserted']).optional(),
  /** The run cannot tell which of the two it is. */
  reason_unsure: z.boolean().optional(),
  /** No test caught it, and none has to: both versions give the same. It is in no score or issue. */
  equivalent: z.boolean().optional(),
  /** What is missing, in a sentence; or why the mutant is ignored or not measured. */
  detail: z.string().optional(),
  nearest_test: testPlace.optional(),
  witness: documented({ call: z.string(), original: z.string(), mutated: z.string() }).optional(),
  /** It is ignored because it tried to do more than the unmutated tests. */
  refused: z.boolean().optional(),
  /** Added under `--since` from around the changed lines; never blocks. */
  widened: z.boolean().optional(),
  /** Listed only because the merge base caught it; not in the mutation score. */
  from_base: z.boolean().optional(),
}).meta({ id: 'Mutation' });

const fix = documented({
  title: z.string(),
  fix: z.string(),
  rule: z.string(),
  criterion: criterionId,
  ...place,
  /** Its issues' share of the lost points, before rounding. */
  points: z.number(),
  blocking: z.boolean(),
  issues: strings,
  /** How many things there are to mend. Several issues may tell of one. */
  gaps: count.optional(),
  /** An edit that the tests let through for want of this fix. */
  mutant: z.string().optional(),
  /** Shows whether the fix has worked at this place. */
  command: z.string().optional(),
}).meta({ id: 'RankedFix' });

const risk = {
  mutants: count,
  uncaught: count,
  /** Orders the table; higher is worse. */
  risk: z.number(),
};

const fileRisk = documented({
  ...file,
  /** Percent. */
  line_coverage: percentage,
  issues: count,
  ...risk,
  functions: z.array(
    documented({
      name: z.string(),
      line_number: place.line_number,
      end_line: place.line_number.optional(),
      is_public: z.boolean(),
      tested: z.boolean(),
      ...risk,
    }),
  ),
}).meta({ id: 'FileRisk' });

const packageResult = documented({
  name: z.string(),
  dir: z.string(),
  score,
  decision,
  categories: z.record(categoryId, score),
  auto_fail: z.array(autoFailId),
  critical_issues: count,
}).meta({ id: 'PackageResult' });

const runner = documented({ name: z.string(), version: z.string() }).meta({ id: 'Runner' });

const suite = documented({
  test_files: count,
  tests: count,
  passed: count,
  failed: count,
  skipped: count,
  /** Of the tests as written, where a table of cases is one. */
  effective: count,
  ineffective: count,
  type_tests: count,
  source_files: count,
  /** Percentages. */
  coverage: documented({
    source: z.enum(['v8', 'istanbul', 'custom', 'estimate']),
    lines: percentage,
    branches: percentage,
  }).nullable(),
  layers: z.record(
    z.enum(['unit', 'integration', 'e2e'] satisfies Layer[]),
    documented({ files: count, tests: count }),
  ),
  /** Percent of judged mutants that were detected, weighted by the sample. */
  mutation_score: percentage,
  mutation_margin: z.number().nullable(),
  /** The test runner that ran, or the first of them. */
  runner: runner.nullable(),
  runners: z.array(runner),
  vitest_version: z.string().nullable(),
});

const scope = documented({
  mode: z.enum(['review', 'static', 'nothing', 'shard']),
  depth: z.enum(['quick', 'standard', 'full'] satisfies Depth[]),
  commit: z.string().nullable(),
  since: documented({ ref: z.string(), base: z.string() }).nullable(),
  projects: strings.nullable(),
  /** The files that were named as arguments. */
  files: strings.optional(),
  mutant: z.string().nullable(),
  shard: documented({ index: count, total: count }).nullable(),
  /** What `--budget` left undone. */
  left_out: documented({ mutants: count, independence_files: count }).nullable(),
  /** Sorted ids of the rules that the config turns off. */
  rules_off: strings.optional(),
  /** The layers that held mutated code. Absent when nothing ran. */
  containment: z.array(z.enum(['os', 'guard'] satisfies ContainmentLayer[])).optional(),
  source_files: strings,
  test_files: strings,
  not_measured: z.array(documented({ ...file, why: z.string() })),
  /** Test files that the project runs and test-architect cannot. Absent when there are none. */
  tests_left_out: z.array(documented({ ...file, why: z.string() })).optional(),
});

export const REPORT_SCHEMA = documented({
  schema_version: z.literal('1.3.0'),
  validator: documented({
    name: z.literal('test-architect'),
    version: z.string(),
    model: z.null(),
    adl_schema: z.null(),
    tokens: documented({ input_tokens: z.literal(0), output_tokens: z.literal(0) }),
  }),
  target: z.string(),
  /** What starts the project's own copy of test-architect, from the folder where the review ran. Absent when it has none. */
  launcher: z.string().optional(),
  timestamp: z.string(),
  result: documented({
    /** Null under `--static`, for one shard, and with nothing to review. */
    score: score,
    max_score: z.literal(100),
    /** Null under `--static`, for one shard, and when too little could be measured. */
    decision: decision,
    threshold: z.number(),
    reasoning: z.string(),
  }),
  categories: z.array(
    documented({ id: categoryId, name: z.string(), score, max_points: count, findings: z.array(criterion) }),
  ),
  summary: documented({
    total_issues: count,
    by_priority: z.record(priority, count),
    by_severity: z.record(severity, count),
    by_type: z.record(issueType, count),
  }),
  auto_fail: z.array(autoFail),
  mutations: z.array(mutation),
  /** Only under `--since`. */
  change: documented({
    /** How many hunks have each status, as a sentence. Null when there are none, or no test ran. */
    summary: z.string().nullable(),
    /** The pieces of the diff that change the JavaScript emitted for production code. */
    hunks: z.array(hunk),
  }).optional(),
  /** Issues grouped by rule and file. Blocking ones lead; then those that would catch the worst bug. */
  fixes: z.array(fix),
  files: z.array(fileRisk),
  packages: z.array(packageResult),
  waivers: z.array(documented({ ...place, target: z.string(), reason: z.string() })),
  baseline: documented({ known: count, mended: strings, score_without_known: score }).nullable(),
  /** Shown at the top of every report: the change grows the baseline or adds waivers. */
  alerts: strings,
  notices: strings,
  /** The difference from the last comparable review in the history. */
  trend: documented({
    since: documented({ timestamp: z.string(), commit: z.string().nullable(), score: z.number() }),
    new_issues: strings,
    mended_issues: strings,
  }).nullable(),
  suite,
  scope,
  seed: z.number(),
  scoring_version: count,
}).meta({ title: 'test-architect report.json' });

export type Review = z.infer<typeof REPORT_SCHEMA>;
export type Decision = NonNullable<Review['result']['decision']>;
export type Category = Review['categories'][number];
export type CriterionResult = Category['findings'][number];
export type ReportedHunk = z.infer<typeof hunk>;
export type Issue = CriterionResult['issues'][number];
export type Priority = Issue['priority'];
export type Severity = Issue['severity'];
export type IssueType = Issue['type'];
export type AutoFail = Review['auto_fail'][number];
export type Mutation = Review['mutations'][number];
export type Position = Mutation['location']['start'];
export type TestPlace = NonNullable<Mutation['killed_by']>;
export type RankedFix = Review['fixes'][number];
export type FileRisk = Review['files'][number];
export type FunctionRisk = FileRisk['functions'][number];
export type PackageResult = Review['packages'][number];
export type Suite = Review['suite'];
export type Scope = Review['scope'];
export type Trend = NonNullable<Review['trend']>;

/** A review with the source text that its reports quote. */
export interface ReviewWithTexts {
  review: Review;
  texts: Record<string, string>;
}
