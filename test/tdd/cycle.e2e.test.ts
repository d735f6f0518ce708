import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { advanceCycle, startCycle } from '../../src/tdd/index.js';
import { cli, read, writeFiles } from '../support/project.js';
import { makeRepository } from '../support/repository.js';
import { FEE, IMPL, PER_DAY, TEST, testFile } from './support.js';

const STATE = '.sdd/late-fees/tdd-state.json';
const EVIDENCE = '.sdd/late-fees/tdd-evidence.md';

const CAPPED = "const CAP = 60;\nit('stops charging at the cap', () => { expect(fee(40)).toBe(CAP); });";
const CAPPED_FEE = 'export const fee = (days: number) => Math.min(days * 2, 60);\n';
const DUE = 'export const isDue = (days: number) => days > 0;\n';
const DUE_TEST = testFile(
  "it('is due after a day', () => { expect(isDue(1)).toBe(true); });",
  "import { isDue } from '../src/due.js';",
);

/** One journey: each step builds on what the one before left in the repository. */
it(
  'drives two cycles through every refusal, and the audit passes their evidence',
  { tags: 'slow', timeout: 900_000 },
  async () => {
    const dir = makeRepository({ 'src/due.ts': DUE, 'test/due.test.ts': DUE_TEST });
    const tdd = async (...args) => {
      const { exitCode, stdout } = await cli(dir, ['tdd', ...args, '--workers', '1']);
      return { exitCode, ...parse(stdout) };
    };
    const accept = (phase, files = {}) => {
      writeFiles(dir, files);
      return advanceCycle(phase, { dir, workers: 1 });
    };
    const expectRefusal = async (phase, files, reason, nextAction) => {
      const before = read(dir, STATE);
      expect(await accept(phase, files)).toMatchObject({
        status: 'blocked',
        blockedReason: expect.stringContaining(reason),
        nextAction,
      });
      expect(read(dir, STATE)).toBe(before);
    };
    const scope = ['--impl', IMPL, '--test', TEST];

    expect(await tdd('red')).toMatchObject({ exitCode: 1, status: 'blocked', nextAction: 'ask-user' });
    expect(await tdd('start', '--behavior', 'charges | by the day', ...scope, '--slug', 'late-fees')).toMatchObject({
      exitCode: 0,
      scope: { safetyNet: 'N/A (new)' },
    });
    await expectRefusal('red', { [TEST]: testFile("it('charges', () => {") }, 'has a syntax error', 'fix-red');
    const twoImports = "import { fee } from '../src/fee.js';\nimport '../src/rates.js';";
    await expectRefusal(
      'red',
      { [TEST]: testFile(PER_DAY, twoImports) },
      "bad import: Cannot find module '../src/rates.js'",
      'fix-red',
    );
    await expectRefusal(
      'red',
      { [TEST]: testFile(`beforeEach(() => { JSON.parse('{'); });\n${PER_DAY}`) },
      'broken fixture',
      'fix-red',
    );
    await expectRefusal(
      'red',
      { [TEST]: testFile(PER_DAY), [IMPL]: FEE },
      `edited since \`tdd start\`: ${IMPL}`,
      'fix-red',
    );
    fs.rmSync(path.join(dir, IMPL));
    expect(await tdd('red')).toMatchObject({
      exitCode: 0,
      status: 'red',
      red: { failedForExpectedReason: true },
      nextAction: 'implement-green',
    });

    await expectRefusal('green', { [IMPL]: 'export const fee = () => 5;\n' }, 'expected 5 to be 6', 'implement-green');
    await expectRefusal(
      'green',
      { [TEST]: testFile(PER_DAY.replace('toBe(6)', 'toBeGreaterThan(0)')) },
      'was weakened',
      'implement-green',
    );
    const generous = 'export function fee(days: number) {\n  if (days < 0) return 0;\n  return days * 2;\n}\n';
    await expectRefusal(
      'green',
      { [TEST]: testFile(PER_DAY), [IMPL]: generous, 'src/due.ts': DUE.replace('> 0', '> 1') },
      'rest of the suite does not',
      'implement-green',
    );
    writeFiles(dir, { 'src/due.ts': DUE.replace('> 0', '>= 1') });
    expect(await tdd('green')).toMatchObject({
      exitCode: 0,
      status: 'green',
      filesModified: ['src/due.ts', IMPL, TEST],
      warnings: [
        expect.stringMatching(/outside the scope.*src\/due.ts/),
        expect.stringContaining('src/fee.ts:2 is more than the test asked for'),
      ],
    });

    await expectRefusal('refactor', { [IMPL]: FEE.replace('2', '3') }, 'broke tests', 'refactor');
    await expectRefusal(
      'refactor',
      { [TEST]: testFile(PER_DAY.replace('6', '9')) },
      'The behaviour changed',
      'refactor',
    );
    expect(await accept('refactor', { [IMPL]: FEE, [TEST]: testFile(PER_DAY) })).toMatchObject({
      status: 'refactored',
      refactor: { performed: true },
      nextAction: 'none',
    });

    writeFiles(dir, { [EVIDENCE]: `${read(dir, EVIDENCE)}\nA note of my own.\n` });
    expect(await startCycle({ dir, behavior: 'caps the fee', impl: IMPL, test: TEST, workers: 1 })).toMatchObject({
      scope: { slug: 'late-fees', cycle: 2, safetyNet: '2/2', relatedTests: [TEST] },
    });
    await expectRefusal(
      'red',
      { [TEST]: testFile(`${PER_DAY}\n${CAPPED.replace('60', '80')}`) },
      'passes already',
      'fix-red',
    );
    expect(await accept('red', { [TEST]: testFile(`${PER_DAY}\n${CAPPED}`) })).toMatchObject({
      red: { evidence: expect.stringContaining('expected 80 to be 60') },
    });
    await expectRefusal(
      'green',
      { [TEST]: testFile(`${PER_DAY}\n${CAPPED.replace('60', '80')}`) },
      'not as it was at RED',
      'implement-green',
    );
    await expectRefusal(
      'green',
      {
        [IMPL]: 'export const fee = () => 60;\n',
        [TEST]: testFile(`${PER_DAY.replace('it(', 'it.skip(')}\n${CAPPED}`),
      },
      'skipped or gone',
      'implement-green',
    );
    expect(await accept('green', { [IMPL]: CAPPED_FEE, [TEST]: testFile(`${PER_DAY}\n${CAPPED}`) })).toMatchObject({
      status: 'green',
      warnings: [],
    });
    expect(await accept('refactor')).toMatchObject({ status: 'refactored', refactor: { performed: false } });

    expect(read(dir, EVIDENCE)).toMatch(
      /\| C1 charges \\\| by the day .*\n\| C2 caps the fee .*✅ 2\/2.*➖ None needed \|\n\nA note of my own/,
    );
    expect(await tdd('audit', '--since', 'HEAD', '--format', 'json')).toMatchObject({
      exitCode: 0,
      verdict: 'pasa',
      tasks: [{ task: 'C1 charges | by the day' }, { task: 'C2 caps the fee' }],
      findings: [],
    });
    const { tdd_cycle_report: report } = await tdd('report', '--depth', 'quick');
    expect(report).toMatchObject({
      target: IMPL,
      cycles_completed: 2,
      red_phase: [{ test_id: 'ut-001' }, { test_id: 'ut-002' }],
    });
    expect(report.final_state).toMatchObject({ tests_passing: 3, tests_failing: 0, coverage: '100%' });
    expect(report.final_state.code_quality_score).toSatisfy((score) => score > 0.7 && score <= 1);
  },
);
