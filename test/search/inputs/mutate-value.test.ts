import { expect, test } from 'vitest';
import { mutateValue } from '../../../src/search/inputs/mutate-value.js';
import { show } from '../../../src/search/scenario/print.js';
import { ANY, BOOLEAN, data, either, fieldsOf, listOf, NUMBER, only, resultOf, STRING } from '../scenarios.js';
import { ALWAYS, contextOf, literalsOf, NEVER, outcomes } from './context.js';

const ONE = only(1);
const mutated = (live, shape, given) => outcomes((context) => show(mutateValue(data(live), shape, context)), given);

test.each([
  ['flips a boolean', true, BOOLEAN, NEVER, ['false']],
  ['steps a bigint', 5n, ANY, NEVER, ['4n', '6n']],
  ['steps a number', 2, NUMBER, NEVER, ['0', '1', '-1', '-2', '3', '4', '2.5']],
  ['takes another option of a union of literals', 'post', either(only('post'), only('air')), 0.5, ["'post'", "'air'"]],
  ['fills in a missing value', null, ONE, NEVER, ['1']],
  ['puts a value of the type in place of a reference', resultOf(0), ONE, NEVER, ['1']],
  [
    'feeds the guards',
    5,
    NUMBER,
    ALWAYS,
    ['null', 'undefined', "''", '0', '-1', 'false', 'true', "'apple'", '42', '[]', '{}'],
  ],
  ['changes one item of a list', [true, true], listOf(BOOLEAN), 0.5, ['[false, true]', '[true, false]']],
  [
    'changes what a built-in is made from',
    { kind: 'new', name: 'Boolean', items: [true] },
    ANY,
    0.8,
    ['new Boolean(false)'],
  ],
  ['gives an empty list an item of its type', [], listOf(ONE), 0.5, ['[]', '[1]']],
  [
    'empties, shortens, turns or extends a list',
    [true, false],
    listOf(BOOLEAN),
    NEVER,
    [
      '[]',
      '[true]',
      '[false]',
      '[false, true]',
      '[true, false, true]',
      '[true, false, false]',
      '[false, true, false]',
      '[true, true, false]',
    ],
  ],
  [
    'adds a field of the type',
    { size: 1 },
    fieldsOf({ size: ONE, 'gift?': ONE }),
    0.8,
    ['{ size: 1 }', '{ size: 1, gift: 1 }'],
  ],
  ['gives an empty record a key', {}, { kind: 'record', of: ONE }, 0.2, ['{ name: 1 }', '{ id: 1 }', '{ size: 1 }']],
])('%s', (_, live, shape, luck, expected) => {
  expect(mutated(live, shape, { luck })).toEqual(new Set(expected));
});

/** Each chance comes true or not in the order given, and each other choice is the first. */
function scripted(chances, given) {
  const context = contextOf(() => 0, given);
  const left = [...chances];
  return { ...context, random: { ...context.random, chance: () => left.shift() ?? false } };
}
/** Neither an item is mutated, nor is the whole replaced. */
const KEEPS_THE_WHOLE = [false, false, false];

test.each([
  ['drops a field', { size: 3, gift: true }, [true], '{ gift: true }'],
  ['copies a field under another key', { size: 3 }, [false, false, true], '{ size: 3, name: 3 }'],
])('%s of an untyped object', (_, live, chances, expected) => {
  expect(show(mutateValue(data(live), ANY, scripted([...KEEPS_THE_WHOLE, ...chances])))).toBe(expected);
});

test('prefers the field that the mutated code reads', () => {
  const literals = [literalsOf({ keys: ['gift'] })];

  expect(mutated({}, fieldsOf({ 'size?': ONE, 'gift?': ONE }), { luck: 0.5, literals })).toEqual(
    new Set(['{ gift: 1 }']),
  );
});

test.each([
  [3, [5, 1, 1]],
  [200, [5, ...Array(119).fill(1)]],
])('fills a list towards a compared length of %i, up to a readable size', (left, expected) => {
  const context = scripted([...KEEPS_THE_WHOLE, true, true, true], { operands: { left, right: 1 } });

  expect(mutateValue(data([5]), listOf(ONE), context)).toEqual(data(expected));
});

test.each([
  ['a string', 'post', STRING, "' '"],
  ['a date', new Date(0), ANY, "new Date('1970-01-01T00:00:00.001Z')"],
  ['an untyped callback', { kind: 'function', source: 'Number' }, ANY, "() => 'apple'"],
])('keeps the kind of %s', (_, live, shape, expected) => {
  expect(show(mutateValue(data(live), shape, scripted([])))).toBe(expected);
});
