import { micromark } from 'micromark';
import { gfm, gfmHtml } from 'micromark-extension-gfm';

const SOURCE = [
  'export function canVote(age) {',
  "  if (age < 0) throw new Error('no such age');",
  '  return age >= 18;',
  '}',
  '',
].join('\n');
const SEVERITY = { C: 'critical', H: 'high', M: 'medium', L: 'low', I: 'info' };
const PRIORITY = { C: 'critical', H: 'critical', M: 'suggested', L: 'backlog', I: 'backlog' };
const TYPES = [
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
];
const CATEGORIES = [
  ['coverage_quality', 'Coverage Quality', 30, 'boundary_values_tested'],
  ['test_design', 'Test Design', 25, 'descriptive_names'],
  ['test_independence', 'Test Independence', 20, 'isolation'],
  ['mutation_resistance', 'Mutation Resistance', 15, 'catch_boundary_errors'],
  ['maintainability', 'Maintainability', 10, 'no_magic_values'],
];

/** A title that tries to be a workflow command, a table, code, a mention, a link, HTML and a terminal escape. */
export const HOSTILE =
  '::error::x | `tick` @octocat #12 [a](https://example.com) <img src=x onerror=f()> \u001b[31mred\n::stop-commands::y ##[error]z';

export function anIssue(fields = {}) {
  const failure_code = fields.failure_code ?? 'EPI-GRN/M';
  return {
    id: 'issue-1',
    rule: 'uncaught-boundary-shift',
    title: 'Off-by-one goes unnoticed',
    priority: PRIORITY[failure_code.at(-1)],
    severity: SEVERITY[failure_code.at(-1)],
    type: 'test',
    failure_code,
    file_path: 'src/vote.js',
    line_number: 3,
    description: 'Changing `age >= 18` to `age > 18` fails no test.',
    fix: 'Add a test with `age` equal to 18.',
    ...fields,
  };
}

export function manyIssues(count, fieldsOf = () => ({})) {
  return Array.from({ length: count }, (_, index) =>
    anIssue({ id: `issue-${index}`, line_number: index + 1, ...fieldsOf(index) }),
  );
}

export function aSurvivor(fields = {}) {
  return {
    id: 'b7f3',
    engine: 'ts-morph',
    family: 'boundary',
    mutator: 'shift-boundary',
    file_path: 'src/vote.js',
    line_number: 3,
    location: { start: { line: 3, column: 10 }, end: { line: 3, column: 19 } },
    original: 'age >= 18',
    replacement: 'age > 18',
    status: 'survived',
    weight: 1,
    reason: 'never-differs',
    detail: 'no test has `age` equal to 18; closest seen: 25',
    nearest_test: { file_path: 'test/vote.test.js', line_number: 7, test: 'lets an adult vote' },
    ...fields,
  };
}

export function aKill(fields = {}) {
  const { nearest_test } = aSurvivor();
  const verdict = {
    status: 'killed',
    reason: undefined,
    detail: undefined,
    nearest_test: undefined,
    killed_by: nearest_test,
    how: 'assertion',
  };
  return aSurvivor({ id: 'c9d1', family: 'logic', replacement: '!(age >= 18)', ...verdict, ...fields });
}

export function aPackage(name, fields = {}) {
  return {
    name,
    dir: name,
    score: 90,
    decision: 'APPROVED',
    categories: {},
    auto_fail: [],
    critical_issues: 0,
    ...fields,
  };
}

function tally(issues, field, keys) {
  return Object.fromEntries(keys.map((key) => [key, issues.filter((issue) => issue[field] === key).length]));
}

function categoriesWith(issues, scored) {
  return CATEGORIES.map(([id, name, max_points, criterion]) => {
    const own = id === 'mutation_resistance' ? issues : [];
    const score = scored ? max_points - (own.length > 0 ? 5 : 0) : null;
    const counts = {
      count: own.length,
      total: own.length,
      unit: 'mutants',
      rate: 1,
      zero_at: 0.9,
      context: 'No boundary shift was caught.',
    };
    const finding = {
      id: criterion,
      criterion: `${name} holds`,
      points_earned: score,
      points_possible: max_points,
      measured: 'yes',
      ...counts,
    };
    return { id, name, score, max_points, findings: [{ ...finding, issues: own }] };
  });
}

/** A small review whose summary and fixes follow from its issues. `result`, `scope` and `suite` are merged into their defaults. */
export function aReview({
  issues = [anIssue({ mutant: 'b7f3' })],
  result = {},
  scope = {},
  suite = {},
  triggered = null,
  ...fields
} = {}) {
  const none = { files: 0, tests: 0 };
  const review = {
    schema_version: '1.3.0',
    validator: {
      name: 'test-architect',
      version: '1.0.0',
      model: null,
      adl_schema: null,
      tokens: { input_tokens: 0, output_tokens: 0 },
    },
    target: 'voting',
    timestamp: '2025-03-04T10:00:00.000Z',
    result: {
      score: 95,
      max_score: 100,
      decision: 'APPROVED',
      threshold: 70,
      reasoning: 'The score reaches the threshold.',
      ...result,
    },
    categories: categoriesWith(issues, result.score !== null),
    summary: {
      total_issues: issues.length,
      by_priority: tally(issues, 'priority', ['critical', 'suggested', 'backlog']),
      by_severity: tally(issues, 'severity', Object.values(SEVERITY)),
      by_type: tally(issues, 'type', TYPES),
    },
    auto_fail: [1, 2, 3, 4, 5, 6].map((number) => ({
      id: `AF-00${number}`,
      title: `Condition ${number}`,
      triggered: false,
      measured: true,
      evidence: 'Nothing seen.',
      issues: [],
      ...(triggered?.id === `AF-00${number}` && { triggered: true, ...triggered }),
    })),
    mutations: [aSurvivor(), aKill()],
    fixes: issues
      .filter(({ waived, baselined }) => !waived && !baselined)
      .map(({ id, title, fix, rule, file_path, line_number, priority }) => ({
        title,
        fix,
        rule,
        criterion: 'catch_boundary_errors',
        file_path,
        line_number,
        points: 2.5,
        blocking: priority === 'critical',
        issues: [id],
      })),
    files: [],
    packages: [],
    waivers: [],
    baseline: null,
    alerts: [],
    notices: [],
    trend: null,
    suite: {
      test_files: 1,
      tests: 4,
      passed: 4,
      failed: 0,
      skipped: 0,
      effective: 4,
      ineffective: 0,
      type_tests: 0,
      source_files: 1,
      coverage: { source: 'estimate', lines: 99.8, branches: 75 },
      layers: { unit: { files: 1, tests: 4 }, integration: none, e2e: none },
      mutation_score: 50,
      mutation_margin: null,
      runner: { name: 'vitest', version: '4.1.0' },
      runners: [{ name: 'vitest', version: '4.1.0' }],
      vitest_version: '4.1.0',
      ...suite,
    },
    scope: {
      mode: 'review',
      depth: 'standard',
      commit: null,
      since: null,
      projects: null,
      mutant: null,
      shard: null,
      left_out: null,
      source_files: ['src/vote.js'],
      test_files: ['test/vote.test.js'],
      not_measured: [],
      ...scope,
    },
    seed: 1,
    scoring_version: 1,
    ...fields,
  };
  return { review, texts: { 'src/vote.js': SOURCE } };
}

/** A review in which everything that the reviewed project controls is `text`, and every list is `size` long. */
export function aReviewOf(text, size = 3) {
  const place = { file_path: text, line_number: 1 };
  const list = (item) => Array.from({ length: size }, () => item);
  const codes = ['EPI-GRN/H', 'EPI-GRN/M', 'SEM-AMB/L'];
  const words = { description: text, fix: text, test: text, command: text, mutant: 'b7f3', file_path: text };
  return aReview({
    issues: manyIssues(size, (index) => ({ ...words, failure_code: codes[index % 3], rule: `rule-${index % 40}` })),
    mutations: list(
      aSurvivor({
        file_path: text,
        original: text,
        replacement: `!${text}`,
        detail: text,
        nearest_test: { ...place, test: text },
      }),
    ),
    result: { reasoning: text, decision: 'IMPROVE' },
    triggered: { id: 'AF-005', evidence: text, command: text },
    alerts: list(text),
    notices: list(text),
    waivers: list({ ...place, target: text, reason: text }),
    packages: list({
      name: text,
      dir: text,
      score: 40,
      decision: 'IMPROVE',
      categories: {},
      auto_fail: [],
      critical_issues: 1,
    }),
    scope: {
      since: { ref: text, base: 'abc' },
      projects: [text],
      source_files: list(text),
      test_files: list(text),
      not_measured: [{ ...place, why: text }],
    },
  });
}

/** The HTML that a GitHub-flavoured renderer makes of it, with nothing sanitised. */
export function htmlOf(markdown) {
  return micromark(markdown, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] });
}

export function tagsIn(html) {
  return [...new Set([...html.matchAll(/<([^\s>/]+)/g)].map(([, tag]) => tag))].sort();
}

/** The lines of a log that a GitHub runner would take for commands. */
export function commandsIn(log) {
  return log.split(/[\r\n]/).filter((line) => line.trimStart().startsWith('::') || line.includes('##['));
}
