import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { findFiles } from '../../src/tdd/audit/find-files.js';
import { readSpec } from '../../src/tdd/audit/read-spec.js';
import { auditTdd, renderAudit } from '../../src/tdd/index.js';
import { cli, makeProject, writeFiles } from '../support/project.js';
import { IMPL, makeRepository, TEST, testFile } from './support.js';

const SAMPLES = fileURLToPath(new URL('../fixtures/tdd/evidence', import.meta.url));
const EVIDENCE = '.sdd/late-fees/tdd-evidence.md';
const FEE =
  'export const fee = (days: number) => days * 2;\nexport const lateLoans = (days: number[]) => days.filter((day) => day > 14);\n';
const PER_DAY = "it('charges two for each late day', () => { expect(fee(3)).toBe(6); });";

function table(...rows) {
  const lines = rows.map(
    ({ task = '1.1', file = TEST, net = 'N/A (new)', red = '✅ Written', cases = '➖ Single' }) =>
      `| ${task} | ${file} | ${net} | ${red} | ✅ Passed | ${cases} |`,
  );
  return ['| Task | Test File | Safety Net | RED | GREEN | TRIANGULATE |', '|---|---|---|---|---|---|', ...lines].join('\n');
}

const audit = (files, options = {}) =>
  auditTdd({ dir: makeProject({ [IMPL]: FEE, [EVIDENCE]: table({}), ...files }), workers: 1, ...options });
const brief = ({ findings }) =>
  findings.map(({ step, severity, task, rule }) => [step, severity, task, rule].filter(Boolean).join(' '));

describe('the verdict is corregir', () => {
  it.each([
    ['a tautology', "it('charges', () => { expect(fee(3)).toBe(6); expect(true).toBe(true); });", 'E CRITICAL 1.1 tautology'],
    [
      'a loop of assertions that never runs',
      "it('lists late loans', () => { for (const day of lateLoans([1])) expect(day).toBe(20); });",
      'E CRITICAL 1.1 assertion-never-ran',
    ],
    [
      'code that its preconditions keep from running',
      "it('adds nothing', () => { let sum = 0; if (process.env.LATE) sum += fee(1); expect(sum).toBe(0); });",
      'E CRITICAL 1.1 incomplete-cycle',
    ],
    ['a false GREEN', PER_DAY.replace('6', '7'), 'A CRITICAL 1.1'],
    ['a GREEN whose tests are all skipped', PER_DAY.replace('it(', 'it.skip('), 'A CRITICAL 1.1'],
  ])('for %s', async (_fault, body, finding) => {
    const result = await audit({ [TEST]: testFile(body, "import { fee, lateLoans } from '../src/fee.js';") });
    expect([result.verdict, ...brief(result)]).toEqual(['corregir', finding]);
  });

  it('for a missing table, with exit code 1', async () => {
    const dir = makeProject({
      [IMPL]: FEE,
      [TEST]: testFile(PER_DAY),
      [EVIDENCE]: '## TDD Cycle Evidence\n\nAll of it was test-first.\n',
    });
    const { exitCode, stdout } = await cli(dir, ['tdd', 'audit', '--workers', '1']);
    expect(stdout).toContain('**Verdict**: `corregir`, because there is no TDD Cycle Evidence table.');
    expect(exitCode).toBe(1);
  });

  it('for an admitted missed RED, which is only a warning', async () => {
    const result = await audit({ [TEST]: testFile(PER_DAY), [EVIDENCE]: table({ red: '⚠️ Written after the code' }) });
    expect([result.verdict, ...brief(result)]).toEqual(['corregir', 'A WARNING 1.1']);
  });

  it('when Vitest does not start', async () => {
    const result = await audit({ [TEST]: testFile(PER_DAY), 'vitest.config.ts': 'throw new Error("broken config");' });
    expect([result.verdict, ...brief(result)]).toEqual(['corregir', 'A WARNING 1.1', 'C CRITICAL']);
  });
});

it('finds the false rows among the sample tables, and no others', async () => {
  const dir = makeProject({});
  fs.cpSync(`${SAMPLES}/project`, dir, { recursive: true });
  const names = fs
    .readdirSync(SAMPLES)
    .filter((name) => name.endsWith('.md'))
    .sort();
  writeFiles(dir, { [EVIDENCE]: names.map((name) => fs.readFileSync(`${SAMPLES}/${name}`, 'utf8')).join('\n') });
  const { tasks, findings } = await auditTdd({ dir, workers: 1 });
  expect(tasks).toHaveLength(18);
  expect(
    findings
      .filter(({ step, severity }) => step === 'A' && severity === 'CRITICAL')
      .map(({ task, file_path }) => [task, file_path]),
  ).toEqual([
    ['2.1 Chapter marks', 'test/chapters.test.ts'],
    ['1.2', 'test/hours.test.ts'],
  ]);
});

it('says pasa while it warns of a test that was never RED, a missing safety net, thin cases, low coverage and tool findings', async () => {
  const tools = {
    'tsconfig.json': '{ "compilerOptions": { "strict": true, "types": [], "lib": ["ES5"] }, "include": ["src"] }',
    'eslint.config.js': "export default [{ files: ['src/*.ts'], rules: { 'no-var': 'error' } }];",
  };
  const packages = ['vitest', '@vitest/coverage-v8', 'typescript', 'eslint'];
  const dir = makeRepository({ ...tools, [IMPL]: FEE, [TEST]: testFile(PER_DAY) }, { packages });
  writeFiles(dir, {
    [TEST]: testFile(`${PER_DAY}\nit('charges nothing on time', () => { expect(fee(0)).toBe(0); });`),
    'src/waiver.ts': 'export var waive = (amount) => amount / 2;\nexport function refund() {\n  return 0;\n}\n',
    'test/waiver.test.ts': testFile(
      "it('halves the fee of a student', () => { expect(waive(8)).toBe(4); });",
      "import { waive } from '../src/waiver.js';",
    ),
    'spec.md': '### Requirement: Waivers\n#### Scenario: Halves the fee of a student\n#### Scenario: Pensioners pay none\n',
    [EVIDENCE]: table({ task: '1.1 <b>On time</b>', cases: '✅ 5 cases' }, { task: '1.2 Waivers', file: 'waiver.test.ts' }),
  });
  const result = await auditTdd({ dir, since: 'HEAD', spec: 'spec.md', workers: 1 });

  expect(result.findings.map(({ step, severity, message }) => `${step} ${severity} ${message}`)).toEqual([
    expect.stringMatching(/^A WARNING The row claims 5 cases, but test\/fee.test.ts has 2 tests/),
    expect.stringMatching(/^A WARNING test\/fee.test.ts was modified, not created/),
    expect.stringMatching(/^A WARNING The spec has 2 scenarios for "Waivers"/),
    expect.stringMatching(/^A WARNING The new test "charges nothing on time" already passed/),
    expect.stringMatching(/^B WARNING .*"Pensioners pay none"/),
    'D WARNING Tests run 50% of its lines, under 80%. Not run: 3.',
    expect.stringMatching(/^F WARNING eslint: .*no-var/),
    expect.stringMatching(/^F WARNING tsc: TS7006/),
  ]);
  expect(result).toMatchObject({ verdict: 'pasa', scenarios: [{ layer: 'unit' }, { layer: null }] });
  expect(renderAudit(result)).toContain('task 1.1 &lt;b');
});

describe('input that cannot be audited', () => {
  it.each([
    [{ evidence: 'nowhere.md' }, {}, 'nowhere.md does not exist'],
    [{}, { '.sdd/other/tdd-evidence.md': '' }, 'Several slugs have evidence: late-fees, other'],
    [{}, { [EVIDENCE]: 'x'.repeat(6 * 1024 * 1024) }, 'limit of 5 MB'],
    [{ spec: 'spec.md' }, { 'spec.md': 'Fees should be fair.' }, 'names no scenario'],
  ])('is refused before any test runs: %j', async (options, files, message) => {
    await expect(audit(files, options)).rejects.toThrow(message);
  });
});

describe('a name in a table', () => {
  const files = ['test/fee.test.ts', 'test/late-fee.test.ts', 'src/loan/index.test.ts', 'src/user/index.test.ts'];

  it.each([
    ['fee.test.ts', ['test/fee.test.ts']],
    ['fee.test', ['test/fee.test.ts']],
    ['TEST/Fee.test.ts', ['test/fee.test.ts']],
    ['packages/library/test/fee.test.ts', ['test/fee.test.ts']],
    ['loan/index.test.ts', ['src/loan/index.test.ts']],
    ['src/*/index.test.ts', ['src/loan/index.test.ts', 'src/user/index.test.ts']],
    ['tests/fee.test.ts', []],
    ['ee.test.ts', []],
  ])('%s means %j', (name, expected) => {
    expect(findFiles(name, files, '/repo/packages/library')).toEqual(expected);
  });
});

describe('a spec', () => {
  it.each([
    ['Markdown', '## Requirement: Late fees\n\n#### Scenario: A late loan\n- GIVEN a loan\n\n**Scenario 2:** A loan on time\n'],
    [
      'Gherkin',
      'Feature: Late fees\r\n  Scenario: A late loan\r\n    Given a loan\r\n  Scenario Outline: A loan on time\r\n  Examples:\r\n',
    ],
    ['Spanish Gherkin', 'Característica: Late fees\n  Escenario: A late loan\n  Escenario: A loan on time\n'],
    ['a plain list', '# Late fees\n\n- A late loan\n  - with a detail\n- A loan on time\n'],
    ['a titled list', '# Late fees\n\n- a goal\n\n## Scenarios\n\n1. A late loan\n2. A loan on time\n'],
  ])('is read from %s', (_form, text) => {
    expect(readSpec(text, 'spec')).toEqual([{ name: 'Late fees', scenarios: ['A late loan', 'A loan on time'] }]);
  });
});
