import { expect, test } from 'vitest';
import { addedStatements } from '../../src/review/change/hunks/added-statements.js';
import { compared, inFunction } from './versions.js';

const FILE = 'src/cart.tsx';

test.each([
  ['those of a new branch', ['return 1;'], ['if (tax) {', 'a();', 'return 0;', '}', 'return 1;'], [2, 3, 4]],
  ['the value of a new callback', ['a();'], ['a(() =>', 'tax);'], [3]],
  ['not those that were only wrapped', ['a();', 'b();'], ['try {', 'a();', 'b();', '} finally {}'], [2]],
  ['not those that were only renamed', ['let a = 1;', 'b(a);', 'return a;'], ['let c = 1;', 'b(c);', 'return c;'], []],
  [
    'not those drawn out of an expression',
    ['return a(tax * 2, items.b);'],
    ['const c = tax * 2;', 'const d = items.b;', 'return a(c, d);'],
    [],
  ],
  [
    'not those of a condition that was unfolded',
    ["return tax > 1 ? 'a' : 'b';"],
    ["if (tax > 1) return 'a';", "return 'b';"],
    [],
  ],
  [
    'not early returns for nested conditions',
    ['if (tax) { if (items) a(); }'],
    ['if (!tax) return;', 'if (!items) return;', 'a();'],
    [],
  ],
  [
    'those that only look like removed ones',
    ['a(tax);', 'keep();'],
    ['keep();', 'if (items) {', 'b(items);', '}'],
    [3, 4],
  ],
  ['not those that only log', ['return 1;'], ['if (tax) console.warn(tax);', 'return 1;'], []],
  [
    'not those that are waived',
    ['return 1;'],
    ['// test-architect-ignore untested-change: needs a printer', 'if (tax) { a(); }', 'return 1;'],
    [],
  ],
  [
    'not those that Stryker is to leave',
    ['return 1;'],
    ['// Stryker disable next-line all', 'a();', 'b();', 'return 1;'],
    [4],
  ],
])('the added statements are %s', (_, before, after, lines) => {
  const { comparison, today } = compared({ [FILE]: inFunction(...before) }, { [FILE]: inFunction(...after) });
  expect(addedStatements(comparison, today.waivers).map(({ facts }) => facts.line)).toEqual(lines);
});
