import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { auditTdd } from '../../src/tdd/index.js';
import { cli, makeProject, writeFiles } from '../support/project.js';
import { FEE, IMPL, PER_DAY, table, TEST, testFile } from './support.js';

const SAMPLES = fileURLToPath(new URL('../fixtures/tdd/evidence', import.meta.url));
const EVIDENCE = '.sdd/late-fees/tdd-evidence.md';

it('says corregir for a missing table, with exit code 1', async () => {
  const dir = makeProject({
    [IMPL]: FEE,
    [TEST]: testFile(PER_DAY),
    [EVIDENCE]: '## TDD Cycle Evidence\n\nAll of it was test-first.\n',
  });
  const { exitCode, stdout } = await cli(dir, ['tdd', 'audit', '--workers', '1']);
  expect(stdout).toContain('**Verdict**: `corregir`, because there is no TDD Cycle Evidence table.');
  expect(exitCode).toBe(1);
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

it("says pasa while it warns of what the project's ESLint and tsc report on its files as they were written", async () => {
  const files = {
    'tsconfig.json': '{ "compilerOptions": { "strict": true, "types": [], "lib": ["ES5"] }, "include": ["src"] }',
    'eslint.config.js': "export default [{ files: ['src/*.ts'], rules: { 'no-var': 'error' } }];",
    [IMPL]: 'export var fee = (days) => days * 2;\n',
    [TEST]: testFile(PER_DAY),
    [EVIDENCE]: table({}),
  };
  const { verdict, findings } = await auditTdd({
    dir: makeProject(files, { packages: ['vitest', 'typescript', 'eslint'] }),
    workers: 1,
  });
  expect([verdict, ...findings.map(({ step, severity, message }) => `${step} ${severity} ${message}`)]).toEqual([
    'pasa',
    expect.stringMatching(/^F WARNING eslint: .*no-var/),
    expect.stringMatching(/^F WARNING tsc: TS7006/),
  ]);
});
