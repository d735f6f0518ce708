import { expect, it } from 'vitest';
import { replayRed } from '../../../src/tdd/audit/replay-red.js';
import { assertion, benchOf, crash } from '../benches.js';
import { FEE, IMPL, ON_TIME, PER_DAY, TEST, testFile } from '../support.js';

const TODAY = { [IMPL]: FEE, [TEST]: testFile(`${PER_DAY}\n${ON_TIME}`) };
const BASE = { [TEST]: testFile(PER_DAY) };

const diffFrom = (base) => ({
  ref: 'main',
  base: '6c212a4',
  files: Object.keys(base).map((file) => ({ now: file, was: file })),
  baseOverlay: new Map(Object.entries(base)),
});

it('warns of a new test that passes on the old sources', async () => {
  const message = 'The new test "is free on time" already passed on the sources of main, so it was never RED.';
  expect(await replayRed(benchOf(TODAY), diffFrom(BASE))).toEqual({
    findings: [{ step: 'A', severity: 'WARNING', task: null, file_path: TEST, line_number: 5, message }],
    replayed: 1,
    notes: [],
  });
});

it.each([
  ['fails there', { 'is free on time': assertion('expected 2 to be 0') }],
  ['cannot load there', { [TEST]: crash("Cannot find module '../src/fee.js'") }],
])('accepts a new test that %s', async (_outcome, onBase) => {
  expect(await replayRed(benchOf(TODAY, {}, onBase), diffFrom(BASE))).toEqual({ findings: [], replayed: 1, notes: [] });
});

it.each([
  ['an edited test', PER_DAY.replace('fee(3)).toBe(6', 'fee(4)).toBe(8')],
  ['a renamed test', PER_DAY.replace('by the day', 'daily')],
  ['a type test', `${PER_DAY}\nit('gives a number', () => { expectTypeOf(fee(3)).toEqualTypeOf<number>(); });`],
])('does not replay %s', async (_kind, body) => {
  expect(await replayRed(benchOf({ ...TODAY, [TEST]: testFile(body) }), diffFrom(BASE))).toEqual({
    findings: [],
    replayed: 0,
    notes: [],
  });
});

it("puts back the base's production files and data, and keeps whatever serves the tests", async () => {
  const production = { [IMPL]: 'export const fee = () => 0;\n', 'src/rates.json': '{}' };
  const serving = {
    'test/loans.ts': '',
    'test/fixtures/loans.json': '[]',
    'vitest.config.ts': '',
    'package.json': '{}',
    'web/tsconfig.app.json': '{}',
  };
  const runnable = benchOf({ ...TODAY, 'test/loans.ts': 'export const loans = [];\n' });
  await replayRed(runnable, diffFrom({ ...BASE, ...production, ...serving }));
  expect(runnable.overlays).toEqual([production]);
});
