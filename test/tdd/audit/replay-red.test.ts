import { expect, it } from 'vitest';
import { baseProduction } from '../../../src/review/change/hunks/old-code.js';
import { addedTests, readReplay } from '../../../src/tdd/audit/replay-red.js';
import { assertion, crash, readingOf, suiteOf } from '../results.js';
import { FEE, IMPL, ON_TIME, PER_DAY, TEST, testFile } from '../support.js';

const TODAY = { [IMPL]: FEE, [TEST]: testFile(`${PER_DAY}\n${ON_TIME}`) };
const BASE = { [TEST]: testFile(PER_DAY) };

const diffFrom = (base) => ({
  ref: 'main',
  base: '6c212a4',
  files: Object.keys(base).map((file) => ({ now: file, was: file })),
  baseOverlay: new Map(Object.entries(base)),
});

async function replay(files, onBase) {
  const [parsed, diff] = [readingOf(files), diffFrom(BASE)];
  return readReplay(parsed, diff, await addedTests(parsed, diff), suiteOf(parsed, onBase));
}

it('warns of a new test that passes on the old sources', async () => {
  const message = 'The new test "is free on time" already passed on the sources of main, so it was never RED.';
  expect(await replay(TODAY)).toEqual({
    findings: [{ step: 'A', severity: 'WARNING', task: null, file_path: TEST, line_number: 5, message }],
    replayed: 1,
    notes: [],
  });
});

it.each([
  ['fails there', { 'is free on time': assertion('expected 2 to be 0') }],
  ['cannot load there', { [TEST]: crash("Cannot find module '../src/fee.js'") }],
])('accepts a new test that %s', async (_outcome, onBase) => {
  expect(await replay(TODAY, onBase)).toEqual({ findings: [], replayed: 1, notes: [] });
});

it.each([
  ['an edited test', PER_DAY.replace('fee(3)).toBe(6', 'fee(4)).toBe(8')],
  ['a renamed test', PER_DAY.replace('by the day', 'daily')],
  ['a type test', `${PER_DAY}\nit('gives a number', () => { expectTypeOf(fee(3)).toEqualTypeOf<number>(); });`],
])('does not replay %s', async (_kind, body) => {
  expect(await replay({ ...TODAY, [TEST]: testFile(body) })).toEqual({
    findings: [],
    replayed: 0,
    notes: [],
  });
});

it("puts back the base's production files and data, and keeps whatever serves the tests", () => {
  const production = { [IMPL]: 'export const fee = () => 0;\n', 'src/rates.json': '{}' };
  const serving = {
    'test/loans.ts': '',
    'test/fixtures/loans.json': '[]',
    'vitest.config.ts': '',
    'package.json': '{}',
    'web/tsconfig.app.json': '{}',
  };
  const parsed = readingOf({ ...TODAY, 'test/loans.ts': 'export const loans = [];\n' });
  const overlay = baseProduction(parsed, diffFrom({ ...BASE, ...production, ...serving }));
  expect(Object.fromEntries(overlay)).toEqual(production);
});
