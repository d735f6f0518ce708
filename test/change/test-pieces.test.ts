import { ts } from 'ts-morph';
import { describe, expect, it } from 'vitest';
import { editedTests, piecesOf } from '../../src/review/change/test-pieces.js';

const BEFORE = `import { add, clear } from './cart';
const rows = [[1], [2]];
const stock = [1, 2];
it.each(rows)('takes %i', (count) => expect(add(count)).toBe(count));
describe('cart', () => {
  beforeEach(() => clear());
  it('adds', () => { const sum = add(stock); expect(sum).toBe(3); expect(-sum).toBeLessThan(0); });
});
for (const count of [3, 4]) it('counts', () => expect(add(count)).toBe(count));
it.each\`
  count | sum
  \${1} | \${1}
\`('sums', ({ count, sum }) => expect(add(count)).toBe(sum));
it.skip('waits', wait);
`;
const ALL = [4, 7, 9, 10];
const NEW_GROUP = (inside) => `describe('fee', () => { ${inside} it('is due', due); });\nit.skip`;

const cut = (text) => piecesOf(ts.createSourceFile('cart.test.ts', text, ts.ScriptTarget.Latest, true), String);

function inDoubt(from, to, before = BEFORE) {
  expect(before).toContain(from);
  const ranges = editedTests(cut(before), cut(before.replace(from, () => to)));
  return [2, ...ALL]
    .filter((line) => before !== BEFORE || line > 2)
    .filter((line) => ranges.some(([first, last]) => first <= line && line <= last));
}

describe('editedTests', () => {
  it.each([
    ['a row in a named table', '[[1], [2]]', '[[0], [1], [2]]'],
    ['a row in a loop', '[3, 4]', '[3, 4, 5]'],
    ['a row in a template', 'count | sum\n', 'count  | sum\n  ${2} | ${2}\n'],
    ['an assertion between others', 'expect(sum)', 'const again = add(1); expect(again).toBe(4); expect(sum)'],
    ['steps at the end', 'Than(0);', 'Than(0); clear(); expect(add(0)).toBe(0);'],
    [
      'an assertion beside a lone one',
      '() => expect(add(count)).toBe(count));\nit',
      'async () => { expect(add(count)).toBe(count); expect(add(0)).toBe(0); });\nit',
    ],
    ['an import', '{ add, clear }', '{ clear, fee, add }'],
    [
      'a group with its own hook and variables',
      'it.skip',
      NEW_GROUP('const stock = [], spy = vi.fn(); beforeEach(() => vi.useFakeTimers());'),
    ],
    ['types', 'const sum = add(stock)', 'const sum: number = add<Row>(stock as Row[])!'],
    ['other quotes and brackets', "'./cart'", '"./cart"'],
    ['a longer time limit', 'Than(0); }', 'Than(0); }, 9000'],
    ['a test that is turned on', 'it.skip', 'it'],
  ])('finds none after adding %s', (_, from, to) => {
    expect(inDoubt(from, to)).toEqual([]);
  });

  it.each([
    ['a row is dropped', '[[1], [2]]', '[[1]]', [4]],
    ['a row of a loop is edited', '[3, 4]', '[3, 5]', [9]],
    ['a row of a template is edited', '${1} | ${1}', '${2} | ${2}', [10]],
    ['a list that is no table grows', '[1, 2]', '[1, 2, 0]', [7]],
    ['an assertion is dropped', 'expect(sum).toBe(3);', '', [7]],
    ['an operator is edited', '-sum', '~sum', [7]],
    ['it returns early', 'expect(sum)', 'return; expect(sum)', [7]],
    ['a step comes between', 'expect(sum)', 'clear(); expect(sum)', [7]],
    ['a function at the end hides an import', 'Than(0);', 'Than(0); function add() { return 3; }', [7]],
    ['a spy comes first', 'const sum', "const spy = vi.spyOn(cart, 'add'); const sum", [7]],
    ['a hook is edited', '() => clear()', '() => {}', [7]],
    ['a group is skipped', "describe('cart'", "describe.skip('cart'", [7]],
    ['a group gains options', "'cart', ()", "'cart', { retry: 9 }, ()", [7]],
    ['an import comes from elsewhere', "'./cart'", "'./fake'", ALL],
    ['a new group mocks a module', 'it.skip', NEW_GROUP("it('mocks', () => { vi.mock('./cart'); });"), ALL],
    ['a new group spies as it is collected', 'it.skip', NEW_GROUP("vi.spyOn(cart, 'add');"), ALL],
    ['a new test is focused', 'it.skip', NEW_GROUP("it.only('is first', due);"), ALL],
    ['a module is loaded for its effects', 'const rows', "import './setup'; const rows", ALL],
  ])('finds the tests in doubt when %s', (_, from, to, lines) => {
    expect(inDoubt(from, to)).toEqual(lines);
  });

  it.each([
    ['toEqual({ sum: 3, fee: 0 })', 'toEqual({ sum: 3 })', []],
    ['toMatchObject([{ tax: { rate: 1, due: 2 } }])', 'toMatchObject([{ tax: { due: 2 } }])', []],
    ['not.toEqual({ sum: 3, fee: 0 })', 'not.toEqual({ sum: 3 })', [4]],
    ['toEqual({ sum: 3 })', 'toEqual({ sum: 3, fee: 0 })', [4]],
    ['toEqual({ sum: 3, "sum": any })', 'toEqual({ sum: 3 })', [4]],
    ['toEqual({ ...usual, sum: any })', 'toEqual({ ...usual })', [4]],
    ['toEqual({ sum: 3, fee: expect.anything() })', 'toEqual({ sum: 3 })', [4]],
    ['toEqual(add({ sum: 3, fee: 0 }))', 'toEqual(add({ sum: 3 }))', [4]],
  ])('for %s in place of %s finds %j', (to, from, lines) => {
    expect(inDoubt(from, to, `\n\n\nit('adds', () => { expect(add(1)).${from}; });`)).toEqual(lines);
  });

  it('finds the tests that a helper declared', () => {
    const before = "function check(count) {\n  it('adds', () => add(count));\n}\ncheck(1);\n";

    expect(inDoubt('check(1);', '', before)).toEqual([2, 4]);
  });
});
