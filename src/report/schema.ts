import { z } from 'zod';
import type { Review } from '../model/review.js';

const count = z.int().nonnegative();
const strings = z.array(z.string());
const score = z.number().min(0).max(100).nullable();
const percentage = z.number().min(0).max(100).nullable();
const place = {
  file_path: z.string().describe('Relative to the project, with forward slashes.'),
  line_number: z.int().positive(),
};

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

const issue = z
  .object({
    id: z.string().describe('Stays the same when lines move.'),
    rule: z.string(),
    title: z.string(),
    priority,
    severity,
    type: issueType,
    failure_code: z.string().regex(/^(STR|SEM|PRA|EPI)-[A-Z]{3}\/[CHMLI]$/),
    ...place,
    description: z.string(),
    fix: z.string(),
    test: z.string().optional().describe('The title as written in the source, when the issue concerns one test.'),
    mutant: z.string().optional(),
    command: z.string().optional().describe('Reproduces the issue.'),
    auto_fail: autoFailId.optional(),
    waived: z.string().optional().describe('The reason given in the waiver comment.'),
    baselined: z.boolean().optional(),
  })
  .meta({ id: 'Issue' });

const criterion = z
  .object({
    id: criterionId,
    criterion: z.string(),
    points_earned: count.nullable(),
    points_possible: count,
    measured: z.enum(['yes', 'estimated', 'no', 'not-applicable']),
    count: z.number().describe('How many of `total` fall short.'),
    total: z.number(),
    unit: z.string(),
    rate: z.number().describe('What the points come from.'),
    zero_at: z.number().describe('The rate at which no points are left.'),
    margin: z.number().optional().describe('Half the 95% interval of `rate`, when it comes from a sample.'),
    context: z.string(),
    issues: z.array(issue),
  })
  .meta({ id: 'CriterionResult' });

const autoFail = z
  .object({
    id: autoFailId,
    title: z.string(),
    triggered: z.boolean(),
    measured: z.boolean(),
    baselined: z.boolean().optional().describe('It triggered only on findings of the baseline, so it does not block.'),
    evidence: z.string(),
    command: z.string().optional(),
    issues: strings,
  })
  .meta({ id: 'AutoFail' });

const position = z.object({ line: z.int().positive(), column: z.int().positive() }).meta({ id: 'Position' });
const testPlace = z.object({ ...place, test: z.string() }).meta({ id: 'TestPlace' });

const mutation = z
  .object({
    id: z.string().describe('What `--mutant` takes.'),
    engine: z.enum(['ts-morph', 'stryker']),
    family: z.enum(['logic', 'boundary', 'guard', 'body', 'other']),
    mutator: z.string(),
    ...place,
    location: z
      .object({ start: position, end: position })
      .describe('Lines and columns count from 1; the end is exclusive.'),
    original: z.string(),
    replacement: z.string(),
    status: z.enum(['killed', 'timeout', 'survived', 'no-coverage', 'not-measured', 'ignored']),
    weight: z.number().describe('One over its chance of being sampled.'),
    killed_by: testPlace.optional(),
    how: z.enum(['assertion', 'crash']).optional(),
    credited: z.boolean().optional().describe('Whether the detection earns points.'),
    reason: z.enum(['never-differs', 'not-asserted']).optional().describe('An input is missing, or an assertion is.'),
    detail: z.string().optional(),
    nearest_test: testPlace.optional(),
    witness: z.object({ call: z.string(), original: z.string(), mutated: z.string() }).optional(),
    refused: z.boolean().optional().describe('It is ignored because it tried to do more than the unmutated tests.'),
    widened: z.boolean().optional().describe('Added under `--since` from around the changed lines; never blocks.'),
  })
  .meta({ id: 'Mutation' });

const fix = z
  .object({
    title: z.string(),
    fix: z.string(),
    rule: z.string(),
    criterion: criterionId,
    ...place,
    points: z.number().describe("Its issues' share of the lost points, before rounding."),
    blocking: z.boolean(),
    issues: strings,
  })
  .meta({ id: 'RankedFix' });

const risk = { mutants: count, uncaught: count, risk: z.number() };

const fileRisk = z
  .object({
    file_path: place.file_path,
    line_coverage: percentage,
    issues: count,
    ...risk,
    functions: z.array(
      z.object({
        name: z.string(),
        line_number: place.line_number,
        is_public: z.boolean(),
        tested: z.boolean(),
        ...risk,
      }),
    ),
  })
  .meta({ id: 'FileRisk' });

const packageResult = z
  .object({
    name: z.string(),
    dir: z.string(),
    score,
    decision,
    categories: z.record(categoryId, score),
    auto_fail: z.array(autoFailId),
    critical_issues: count,
  })
  .meta({ id: 'PackageResult' });

const suite = z.object({
  test_files: count,
  tests: count,
  passed: count,
  failed: count,
  skipped: count,
  effective: count,
  ineffective: count,
  type_tests: count,
  source_files: count,
  coverage: z
    .object({ source: z.enum(['v8', 'istanbul', 'custom', 'estimate']), lines: percentage, branches: percentage })
    .nullable(),
  layers: z.record(z.enum(['unit', 'integration', 'e2e']), z.object({ files: count, tests: count })),
  mutation_score: percentage,
  mutation_margin: z.number().nullable(),
  vitest_version: z.string().nullable(),
});

const scope = z.object({
  mode: z.enum(['review', 'static', 'nothing', 'shard']),
  depth: z.enum(['quick', 'standard', 'full']),
  commit: z.string().nullable(),
  since: z.object({ ref: z.string(), base: z.string() }).nullable(),
  projects: strings.nullable(),
  mutant: z.string().nullable(),
  shard: z.object({ index: count, total: count }).nullable(),
  left_out: z.object({ mutants: count, independence_files: count }).nullable().describe('What `--budget` left undone.'),
  rules_off: strings.optional().describe('The rules that the config turns off.'),
  containment: z
    .array(z.enum(['os', 'guard']))
    .optional()
    .describe('The layers that held mutated code.'),
  source_files: strings,
  test_files: strings,
  not_measured: z.array(z.object({ file_path: place.file_path, why: z.string() })),
});

const report = z
  .object({
    schema_version: z.literal('1.3.0'),
    validator: z.object({
      name: z.literal('test-architect'),
      version: z.string(),
      model: z.null(),
      adl_schema: z.null(),
      tokens: z.object({ input_tokens: z.literal(0), output_tokens: z.literal(0) }),
    }),
    target: z.string(),
    launcher: z.string().optional(),
    timestamp: z.string(),
    result: z.object({
      score: score.describe('Null under `--static`, for one shard, and with nothing to review.'),
      max_score: z.literal(100),
      decision: decision.describe('Null under `--static`, for one shard, and when too little could be measured.'),
      threshold: z.number(),
      reasoning: z.string(),
    }),
    categories: z.array(
      z.object({ id: categoryId, name: z.string(), score, max_points: count, findings: z.array(criterion) }),
    ),
    summary: z.object({
      total_issues: count,
      by_priority: z.record(priority, count),
      by_severity: z.record(severity, count),
      by_type: z.record(issueType, count),
    }),
    auto_fail: z.array(autoFail),
    mutations: z.array(mutation),
    fixes: z.array(fix),
    files: z.array(fileRisk),
    packages: z.array(packageResult),
    waivers: z.array(z.object({ ...place, target: z.string(), reason: z.string() })),
    baseline: z.object({ known: count, mended: strings, score_without_known: score }).nullable(),
    alerts: strings,
    notices: strings,
    trend: z
      .object({
        since: z.object({ timestamp: z.string(), commit: z.string().nullable(), score: z.number() }),
        new_issues: strings,
        mended_issues: strings,
      })
      .nullable(),
    suite,
    scope,
    seed: z.number(),
    scoring_version: count,
  })
  .meta({ title: 'test-architect report.json' });

type Complete<T> = { [Key in keyof T]-?: Complete<T[Key]> };
type Same<A, B> = [A, Complete<A>, B, Complete<B>] extends [B, Complete<B>, A, Complete<A>] ? unknown : never;

/** The content of `schemas/report.schema.json`. It lets unknown fields pass, since later versions may add some. */
export function reportJsonSchema(): object {
  // Stops compiling when the schema and `Review` part ways, even in an optional field.
  const checked: typeof report & Same<z.infer<typeof report>, Review> = report;
  return z.toJSONSchema(checked, { target: 'draft-7', io: 'input' });
}
