import { describe, expect, test } from 'vitest';
import {
  generate,
  generateArguments,
  generateCall,
  someKey,
  someNumber,
  someString,
} from '../../../src/search/inputs/generate.js';
import { show } from '../../../src/search/scenario/print.js';
import { kindOf } from '../../../src/search/scenario/scenario.js';
import {
  ANY,
  apiOf,
  BOOLEAN,
  call,
  construct,
  either,
  exported,
  fieldsOf,
  listOf,
  NUMBER,
  only,
  parametersOf,
  STRING,
  textOf,
  tupleOf,
} from '../scenarios.js';
import { ALWAYS, contextOf, literalsOf, NEVER, outcomes } from './context.js';

const LINE = literalsOf({ strings: ['gold'], numbers: [30], keys: ['tier'] });
const WHOLE_FILE = literalsOf({ strings: ['silver'], numbers: [0.5] });
const ONE = only(1);
const written = (shape, given, depth) => outcomes((context) => show(generate(shape, context, depth)), given);

describe('a primitive for an input', () => {
  test.each([
    ['a string of the mutated line', someString, [LINE, WHOLE_FILE], ALWAYS, ['gold']],
    ['a string of the file when the line is passed over', someString, [LINE, WHOLE_FILE], 0.6, ['silver']],
    ['a string of the file when the line has none', someString, [literalsOf(), WHOLE_FILE], ALWAYS, ['silver']],
    ['a stock word', someString, [], ALWAYS, ['apple', 'pear', 'Plum', 'red apple', 'apple-pie', '', ' ', '7', '42']],
    ['a number of the source or one next to it', someNumber, [LINE], ALWAYS, [29, 30, 31]],
    ['a stock number', someNumber, [LINE], NEVER, [0, 1, 2, 3, 5, 10, 100, -1, -2, 0.5, 1.5]],
    ['a key that the code reads', someKey, [LINE], ALWAYS, ['tier']],
    ['a stock key', someKey, [LINE], NEVER, ['name', 'id', 'size']],
  ])('may be %s', (_, some, literals, luck, expected) => {
    expect(outcomes(some, { literals, luck })).toEqual(new Set(expected));
  });
});

describe('a value made from a shape', () => {
  test.each([
    ['a string', STRING, ["'gold'"]],
    ['a number', NUMBER, ['29', '30', '31']],
    ['a bigint', { kind: 'bigint' }, ['29n', '30n', '31n']],
    ['a union', either(only('post'), either(only(null))), ["'post'", 'null']],
    ['a list', listOf(ONE), ['[]', '[1]', '[1, 1]', '[1, 1, 1]']],
    ['a tuple', tupleOf(ONE, STRING), ["[1, 'gold']"]],
    ['a built-in', { kind: 'new', name: 'Error', args: [STRING] }, ["new Error('gold')"]],
    ['a record, with each key once', { kind: 'record', of: ONE }, ['{}', '{ tier: 1 }']],
    ['an untyped parameter with a usual shape', { kind: 'any', usual: ONE }, ['1']],
    ['a class that cannot be imported', { kind: 'instance', name: 'Cart' }, ['undefined']],
  ])('fits %s', (_, shape, expected) => {
    expect(written(shape, { literals: [LINE], luck: ALWAYS })).toEqual(new Set(expected));
  });

  test.each([
    ['a boolean', BOOLEAN, ['true', 'false']],
    ['an optional field', fieldsOf({ size: ONE, 'gift?': ONE }), ['{ size: 1 }', '{ size: 1, gift: 1 }']],
    [
      'a callback',
      { kind: 'function', returns: ONE },
      [
        '() => 1',
        '(value) => value',
        '(first, second) => first === second',
        "() => { throw new Error('unavailable'); }",
      ],
    ],
    [
      'a date',
      { kind: 'date' },
      ['2024-03-15', '2024-03-16', '2024-02-29', '2023-12-31'].map((day) => `new Date('${day}T12:00:00.000Z')`),
    ],
  ])('takes every form of %s', (_, shape, expected) => {
    expect(written(shape)).toEqual(new Set(expected));
  });

  test.each([
    ['a list has items', listOf(ONE), 3, ['[]', '[1]', '[1, 1]', '[1, 1, 1]']],
    ['a list is empty', listOf(ONE), 4, ['[]']],
    ['an optional field is there', fieldsOf({ 'gift?': ONE }), 3, ['{ gift: 1 }']],
    ['an optional field is left out', fieldsOf({ 'gift?': ONE }), 4, ['{}']],
    ['a required part is made', tupleOf(ONE), 8, ['[1]']],
    ['a required part is given up', tupleOf(ONE), 9, ['[undefined]']],
  ])('ends for recursive types: %s', (_, shape, depth, expected) => {
    expect(written(shape, { luck: ALWAYS }, depth)).toEqual(new Set(expected));
  });

  test.each([
    ['no type', ANY],
    ['an empty union', either()],
  ])('is of any plain kind for %s', (_, shape) => {
    const kinds = outcomes((context) => kindOf(generate(shape, context, 8)), { luck: ALWAYS });

    expect(kinds).toEqual(new Set(['string', 'number', 'boolean', 'null', 'undefined', 'array', 'object']));
  });

  test("may be one of the suite's own when there is no type", () => {
    expect(written(ANY, { luck: ALWAYS, recorded: ['EUR'] })).toEqual(new Set(["'EUR'"]));
  });
});

describe("an instance of one of the project's classes", () => {
  const api = apiOf({ ship: {}, Cart: { limit: ONE } });

  test.each([
    ['is constructed first', [], ALWAYS, 3, 'Cart(1) gives 7'],
    ['is taken from an earlier step', [construct(2, 'Cart')], ALWAYS, 0, 'Cart() gives 2'],
    ['may be a second one', [construct(2, 'Cart')], NEVER, 0, 'Cart(); Cart(1) gives 7'],
    [
      'is never the result of another call',
      [construct(2, 'Till'), call(3, 'Cart')],
      ALWAYS,
      0,
      'Till(); Cart(); Cart(1) gives 7',
    ],
    ['is given up deep inside a value', [], ALWAYS, 4, ' gives undefined'],
  ])('%s', (_, earlier, luck, depth, expected) => {
    const context = contextOf(() => 0, { api, luck, before: [...earlier] });

    const made = generate({ kind: 'instance', name: 'Cart' }, context, depth);

    expect(`${textOf(context.before)} gives ${show(made)}`).toBe(expected);
  });
});

describe('a made-up call', () => {
  test.each([
    [{ size: ONE }, ['1']],
    [{ size: ONE, 'count?': only(2), 'price?': only(3) }, ['1', '1,2', '1,2,3']],
    [{ '...sizes': ONE }, ['', '1', '1,1', '1,1,1']],
  ])('passes the required arguments and a start of the others (%#)', (shapes, expected) => {
    expect(outcomes((context) => generateArguments({ parameters: parametersOf(shapes) }, context).join())).toEqual(
      new Set(expected),
    );
  });

  test.each([
    ['ship', false],
    ['Cart', true],
  ])('of %s uses new: %s', (name, isConstructed) => {
    const [callable] = apiOf({ [name]: { size: ONE } }).callables.values();

    const step = generateCall(
      callable,
      contextOf(() => 0, { newId: () => 1 }),
    );

    expect(step).toEqual({ id: 1, callee: exported(name), construct: isConstructed, args: [1] });
  });
});
