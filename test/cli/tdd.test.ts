import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { makeProject } from '../support/project.js';
import { run } from './in-process.js';

const project = (files = {}) => makeProject({ 'src/fee.js': '', ...files }, { packages: [] });

describe('tdd plan', () => {
  const steps = ['Write a failing test', 'Implement the fee', 'Run the full suite and confirm it passes'];
  const planFor = (...slots) => {
    const scenarios = slots.map((slot, index) => ({ id: `late-fee-${index}`, level: 'unit', slot, steps }));
    return project({
      'plan.json': JSON.stringify({ stacks: [{ id: 'backend', domains: [{ id: 'loans', scenarios }] }] }),
    });
  };

  test('passes a plan without a blocker', async () => {
    const { exitCode, stdout } = await run(planFor('backend-executor'), ['tdd', 'plan', 'plan.json']);
    expect([exitCode, stdout]).toEqual([0, '1 scenario checked: 0 blockers, 0 warnings.\n']);
  });

  test('fails a plan with a blocker, and prints it as JSON when asked', async () => {
    const { exitCode, stdout } = await run(planFor('backend-executor', null), [
      'tdd',
      'plan',
      'plan.json',
      '--format',
      'json',
    ]);
    expect([exitCode, JSON.parse(stdout).findings]).toMatchObject([
      1,
      [{ severity: 'BLOCKER', target: { scenarioId: 'late-fee-1' } }],
    ]);
  });
});

describe('without a cycle', () => {
  test.each([
    ['red', [], 'status: blocked', parse],
    ['green', ['--format', 'yaml'], 'status: blocked', parse],
    ['refactor', ['--format', 'json'], '{', JSON.parse],
  ])('tdd %s %j is blocked', async (phase, flags, opening, read) => {
    const { exitCode, stdout } = await run(project(), ['tdd', phase, ...flags]);
    expect([exitCode, stdout.split('\n')[0]]).toEqual([1, opening]);
    expect(read(stdout)).toMatchObject({
      blockedReason: `\`tdd ${phase}\` is out of order: no cycle has been started. Run \`tdd start\` first.`,
      scope: null,
    });
  });

  test('tdd report has nothing to report', async () => {
    const { error } = await run(project(), ['tdd', 'report', '--slug', 'fees']);
    expect(error).toBe(
      'There is no TDD cycle to report under the slug "fees".\nBegin one with `test-architect tdd start`.',
    );
  });
});

test.each([
  ['fee.test.js', '--impl src/fee.test.js is a test file.'],
  ['..', '--impl . is a folder.'],
])('tdd start, typed in a subfolder, reads --impl %s from there', async (impl, problem) => {
  const { error } = await run(path.join(project(), 'src'), [
    'tdd',
    'start',
    '--behavior',
    'charges a late fee',
    '--impl',
    impl,
    '--test',
    'late.test.js',
  ]);
  expect(error.split('\n')[0]).toBe(problem);
});

test.each([
  [[], /\bcorregir\b/],
  [['--format', 'json'], /^\{\n {2}"verdict": "corregir"/],
])('tdd audit %j fails a project without evidence', async (flags, report) => {
  const { exitCode, stdout } = await run(project({ 'shop/package.json': '{}' }), ['tdd', 'audit', 'shop', ...flags]);
  expect([exitCode, stdout.startsWith('{'), stdout]).toEqual([1, flags.length > 0, expect.stringMatching(report)]);
});

const FEE_TEST = `import { expect, it } from 'vitest';
import { currency } from './fee.js';

it('charges in euros', () => expect(currency).toBe('EUR'));
`;

test('a cycle that is started in a subfolder is reported with a run of its tests', async () => {
  const src = path.join(
    makeProject({ 'src/fee.js': "export const currency = 'EUR';\n", 'src/fee.test.js': FEE_TEST }),
    'src',
  );

  const started = await run(src, [
    'tdd',
    'start',
    '--behavior',
    'charges \u001b[31mlate',
    '--impl',
    'fee.js',
    '--test',
    'fee.test.js',
    '--workers',
    '1',
  ]);
  const reported = await run(src, ['tdd', 'report', '--depth', 'quick', '--workers', '1']);

  expect([started.exitCode, reported.exitCode]).toEqual([0, 0]);
  expect(parse(started.stdout)).toMatchObject({
    status: 'started',
    behavior: 'charges \\u001b[31mlate',
    scope: { impl: 'src/fee.js', test: 'src/fee.test.js' },
  });
  expect(parse(reported.stdout).tdd_cycle_report).toMatchObject({
    target: 'src/fee.js',
    final_state: { tests_passing: 1, tests_failing: 0 },
  });
});
