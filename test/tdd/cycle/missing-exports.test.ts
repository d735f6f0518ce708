import { describe, expect, it } from 'vitest';
import { missingExportIn, withStubs } from '../../../src/tdd/cycle/why-it-fails.js';
import { syntaxOf } from '../../support/syntax.js';
import { FEE, IMPL, TEST } from '../support.js';

const OTHERS = {
  'src/index.ts': "export { fee, cap } from './fee.js';\nexport { due } from './due.js';",
  'src/due.ts': 'export const due = 14;',
  'test/loans.ts': 'export const loans = [];',
};

const helped = (test, files = { [IMPL]: FEE }, impl = IMPL) =>
  withStubs(syntaxOf({ ...OTHERS, ...files, [TEST]: test }), impl, [TEST, 'test/loans.ts']);
const standInsOf = (text) => text.split('\n').flatMap((line) => missingExportIn(line) ?? []);

it.each([
  ["import { fee, RATE as rate } from '../src/fee.js';", ['RATE']],
  ["import Ledger from '../src/fee.js';", ['default']],
  [
    "import * as fees from '../src/fee.js'; fees.waive(Math.PI); const { cap: most, fee, rate } = fees; const { length } = []; let late;",
    ['waive', 'cap', 'rate'],
  ],
  ["import * as fees from '../src/fee.js'; const all = fees;", []],
  ["const { waive } = await import('../src/fee.js');", ['waive']],
  ["const fees = await import('../src/fee.js'); fees.waive(3);", ['waive']],
  ["let fees; fees = await import('../src/fee.js'); fees.waive(3);", ['waive']],
  ["(await import('../src/fee.js')).waive(3);", ['waive']],
  ["await import('../src/fee.js'); const { waive } = await import(name); const { cap } = load('../src/fee.js');", []],
  ["import { fee, cap, due } from '../src/index.js'; import { cap as most } from '../src/fee.js';", ['cap']],
  ["import { fee } from '../src/due.js';", []],
  [
    "import { it } from 'vitest'; import { overdue } from './loans.js'; import { 'late fee' as late } from '../src/fee.js';",
    [],
  ],
])('gives %s the stubs %j', (test, expected) => {
  expect(standInsOf(helped(test))).toEqual(expected);
});

it('leaves an implementation as it is when nothing is missing', () => {
  expect(helped("import { fee } from '../src/fee.js';")).toBe(FEE);
});

describe('a stub', () => {
  const IMPORTS = "import { waive } from '../src/index.js';";
  const REQUIRES = "const { waive } = require('../src/index.js');";

  it.each([
    ['an ES module', IMPL, { [IMPL]: `${FEE}// No other exports.` }, REQUIRES],
    ['an empty file that is imported', IMPL, { [IMPL]: '' }, "const { waive } = await import('../src/index.js');"],
    ['a file that does not exist', IMPL, {}, IMPORTS],
  ])('is exported from %s', (_kind, impl, files, test) => {
    expect(helped(test, files, impl)).toMatch(/\n;\nconst __stub0 = .*; export \{ __stub0 as waive \};\n$/);
  });

  it.each([
    ['a .cjs file', 'src/fee.cjs', { 'src/fee.cjs': '' }, IMPORTS],
    ['a script with exports', IMPL, { [IMPL]: 'exports.rate = 2;' }, IMPORTS],
    ['an empty file that is required', IMPL, { [IMPL]: '' }, REQUIRES],
  ])('is assigned to module.exports in %s', (_kind, impl, files, test) => {
    expect(helped(test, files, impl)).toMatch(/\n;\nmodule\.exports\.waive \?\?= .*;\n$/);
  });
});

it('finds no missing export in any other error', () => {
  expect(missingExportIn('waive is not a function')).toBeNull();
});
