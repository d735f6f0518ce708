import { expect, test } from 'vitest';
import { faultedTests } from '../../src/search/verify.js';
import { syntaxOf } from '../support/syntax.js';

const FILE = 'test/shop.test.ts';
const SOUND = "test('charges four for a letter', () => { expect(ship(20)).toBe(4); });";
const VAGUE = "test('works', () => { expect(ship(500)).toBe(4); });";

/** Each test takes one line. */
function faultsOf(lines, rules = {}) {
  const { project } = syntaxOf(
    { 'src/shop.ts': 'export const ship = (grams) => (grams > 500 ? 9 : 4);', [FILE]: '' },
    { rules },
  );
  const text = ["import { expect, test } from 'vitest';", "import { ship } from '../src/shop.js';", ...lines].join(
    '\n',
  );
  const tests = lines.map((name, index) => ({ name, lines: [index + 3, index + 3] }));
  return Object.fromEntries(
    [...faultedTests(project, FILE, { text, tests })].map(([{ name }, fault]) => [name, fault]),
  );
}

test('blames only the test that breaks a rule', () => {
  expect(faultsOf([SOUND, VAGUE])).toEqual({ [VAGUE]: 'breaks the rule vague-name' });
});

test('lets a test break a rule that the project has turned off', () => {
  expect(faultsOf([VAGUE], { 'vague-name': 'off' })).toEqual({});
});

test('refuses a hollow test even when its rule is off', () => {
  const hollow = "test('charges nine for a parcel', () => { ship(900); });";

  expect(faultsOf([hollow], { 'no-assertion': 'off' })).toEqual({ [hollow]: 'would not count as effective' });
});
