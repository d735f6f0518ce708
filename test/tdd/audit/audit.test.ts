import { expect, it } from 'vitest';
import { auditTdd } from '../../../src/tdd/audit/audit.js';
import { makeProject, writeFiles } from '../../support/project.js';
import { makeRepository } from '../../support/repository.js';
import { FEE, IMPL, ON_TIME, PER_DAY, table, taskOf, TEST, testFile } from '../support.js';

const EVIDENCE = '.sdd/fees/tdd-evidence.md';
const NO_SPEC = 'Without --spec, triangulation is not compared with scenarios';
const NO_COVERAGE = 'Coverage analysis skipped — no coverage tool detected';
const NO_TOOLS = 'Quality metrics skipped — no tools detected';

const summary = ({ findings }) =>
  findings.map(
    ({ step, severity, task, file_path, rule, message }) =>
      `${step} ${severity} ${task} ${file_path}: ${rule ?? message}`,
  );

it('says pasa while it warns of a test that was never RED, a missing safety net, a thin row and low coverage', async () => {
  const dir = makeRepository(
    { [IMPL]: FEE, [TEST]: testFile(PER_DAY) },
    { packages: ['vitest', '@vitest/coverage-v8'] },
  );
  writeFiles(dir, {
    [TEST]: testFile(`${PER_DAY}\n${ON_TIME}`),
    'src/waiver.ts': 'export const waive = (amount) => amount / 2;\nexport function refund() {\n  return 0;\n}\n',
    'test/waiver.test.ts': testFile(
      "it('halves for a student', () => { expect(waive(8)).toBe(4); });",
      "import { waive } from '../src/waiver.js';",
    ),
    'waivers.md': '# Waivers\n- Halves for a student\n- Pensioners pay none\n',
    [EVIDENCE]: table({}, { task: '1.2 Waivers', file: 'waiver.test.ts' }),
  });
  const audit = await auditTdd({ dir, since: 'main', spec: 'waivers.md', workers: 1 });

  expect(summary(audit)).toEqual([
    `A WARNING 1.1 ${EVIDENCE}: ${TEST} was modified, not created, yet the row reports no safety net ("N/A (new)").`,
    'A WARNING 1.2 Waivers test/waiver.test.ts: The spec has 2 scenarios for "Waivers" (Halves for a student, Pensioners pay none), but the row has one test case.',
    `A WARNING 1.1 ${TEST}: The new test "is free on time" already passed on the sources of main, so it was never RED.`,
    'B WARNING null waivers.md: No test has a name close to the scenario "Pensioners pay none".',
    expect.stringMatching(/^D WARNING null src\/waiver.ts: Tests run \d+% of its lines, under 80%. Not run: 3/),
  ]);
  expect(audit).toMatchObject({
    verdict: 'pasa',
    tasks: [{ triangulation: 'single' }, { triangulation: 'thin' }],
    scenarios: [{ layer: 'unit' }, { layer: null }],
    coverage: [{ file_path: 'src/waiver.ts', rating: 'Low' }],
    commands: ['npx vitest run', 'npx vitest run --coverage'],
    suite: { passed: 3, failed: 0, skipped: 0 },
    notes: ['RED replayed: 2 new tests run on the sources of main', NO_TOOLS],
  });
});

it('says corregir for a false GREEN, a failure elsewhere and a call that never ran', async () => {
  const idle = "it('adds nothing', () => { let sum = 0; if (process.env.LATE) sum += fee(1); expect(sum).toBe(0); });";
  const dir = makeRepository({
    [IMPL]: FEE,
    'src/unused.ts': 'export const rate = 2;\n',
    [TEST]: testFile(PER_DAY.replace('6', '7')),
    [EVIDENCE]: table({}),
  });
  writeFiles(dir, {
    'test/sum.test.ts': testFile(`${idle}\n${PER_DAY.replace('6', '8')}`),
    'src/unused.ts': 'export const rate = 3;\n',
  });
  const audit = await auditTdd({ dir, workers: 1 });

  expect(summary(audit)).toEqual([
    `A CRITICAL 1.1 ${TEST}: ${TEST} is reported green but fails: "charges by the day": expected 6 to be 7 // Object.is equality`,
    'C CRITICAL null test/sum.test.ts: The suite fails: "charges by the day": expected 6 to be 8 // Object.is equality',
    'E CRITICAL null test/sum.test.ts: incomplete-cycle',
  ]);
  expect(audit).toMatchObject({
    verdict: 'corregir',
    tasks: [taskOf({ green_confirmed: false, complete: false })],
    layers: { unit: { tests: 3, files: 2 } },
    scenarios: null,
    coverage: null,
    commands: ['npx vitest run'],
    notes: [
      'Without --since, RED is not replayed, and only uncommitted files are known to be modified',
      NO_SPEC,
      NO_COVERAGE,
      NO_TOOLS,
    ],
  });
});

it('reports a missing table, and the error of a suite in which nothing runs', async () => {
  const dir = makeProject({ [TEST]: "throw new Error('no rates');" }, { packages: ['vitest', '@vitest/coverage-v8'] });
  const steps = [];
  const audit = await auditTdd({ dir, slug: 'fees', workers: 1, onProgress: ({ step }) => steps.push(step) });

  expect(summary(audit)).toEqual([
    `A CRITICAL null ${EVIDENCE}: There is no TDD Cycle Evidence table: ${EVIDENCE} does not exist.`,
    `C CRITICAL null ${TEST}: The suite fails: no rates`,
  ]);
  expect(audit.notes).toEqual([
    'Without --since, RED is not replayed, and no file is known to be modified',
    NO_SPEC,
    'Coverage analysis skipped — no source file changed',
    'Quality metrics skipped — no code file changed',
  ]);
  expect(steps[0]).toBe('prepare');
});

it('audits what needs no run when Vitest does not start', async () => {
  const dir = makeProject({
    [IMPL]: FEE,
    [TEST]: testFile(PER_DAY.replace('});', 'expect(true).toBe(true); });')),
    [EVIDENCE]: table({}, { task: '1.2', file: 'test/test_fee.py' }),
    'test/test_fee.py': 'assert fee(3) == 6\n',
    'fees.md': '- Charges by the day',
    'vitest.config.ts': "throw new Error('broken config');",
  });
  const audit = await auditTdd({ dir, spec: 'fees.md', workers: 1 });

  expect(summary(audit)).toEqual([
    `A WARNING 1.1 ${TEST}: The GREEN of ${TEST} cannot be confirmed: Vitest did not run.`,
    'A WARNING 1.2 test/test_fee.py: The GREEN of test/test_fee.py cannot be confirmed: Vitest did not run.',
    'B WARNING null fees.md: No test has a name close to the scenario "Charges by the day".',
    expect.stringMatching(/^C CRITICAL null null: Vitest does not start: .*broken config/s),
    `E CRITICAL 1.1 ${TEST}: tautology`,
  ]);
  expect(audit).toMatchObject({
    verdict: 'corregir',
    commands: [],
    suite: { passed: 0, failed: 0, skipped: 0 },
    layers: { unknown: { files: 1 } },
  });
});
