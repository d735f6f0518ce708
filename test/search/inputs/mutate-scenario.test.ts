import { describe, expect, test } from 'vitest';
import { mutateScenario } from '../../../src/search/inputs/mutate-scenario.js';
import { apiOf, BOOLEAN, call, construct, data, exported, FILE, method, only, resultOf, textOf } from '../scenarios.js';
import { contextOf, NEVER } from './context.js';

const API = apiOf({
  wrap: { isGift: BOOLEAN, 'paper?': only('red') },
  seal: { isFinal: only('wax') },
  open: {},
  'Cart.add': { count: only(3) },
  'Cart.clear': {},
});
const methodsNamed = (...names) => names.map((name) => ({ callee: resultOf(0, name), owner: 'Cart' }));
/** Changes the last step, and not the first. */
const AT_THE_END = 0.45;
const PLAIN = 50;

/** Makes one change. `rolls` are the throws of a hundred-sided die, and every other choice is the first. */
function mutated(scenario, rolls, { methods = [], results = [], examples = [], ...given } = {}) {
  const left = [...rolls];
  const below = (limit) => (limit === 100 ? left.shift() : 0);
  const context = contextOf(below, { luck: NEVER, api: API, examples: new Map(examples), wanted: '', ...given });
  return textOf(mutateScenario({ scenario, methods, results: new Map(results) }, context));
}

describe('which calls a mutated scenario makes', () => {
  const TWO = [call(0, 'wrap', true), call(1, 'open')];
  const CART = [construct(0, 'Cart'), method(1, 0, 'clear')];

  test.each([
    [0, 'wrap(false); open()'],
    [87, 'wrap(false); open()'],
    [88, 'wrap(true); wrap(true); open()'],
    [91, 'wrap(true); wrap(true); open()'],
    [92, 'open()'],
  ])('a roll of %i gives %s', (roll, expected) => {
    expect(mutated(TWO, [roll, PLAIN])).toBe(expected);
  });

  test.each([88, 92])('a roll of %i neither repeats nor drops the only call', (roll) => {
    expect(mutated([call(0, 'wrap', true)], [roll, PLAIN])).toBe('wrap(false)');
  });

  test.each([
    ['a dropped call takes those that use its result with it', CART],
    ['no call is made up for an empty scenario', []],
  ])('%s', (_, scenario) => {
    expect(mutated(scenario, [92])).toBe('');
  });

  test.each([
    ['right after its object is made', 34, {}, 'Cart(); 0.add(3); 0.clear()'],
    ['at the end', 34, { luck: 0.6 }, 'Cart(); 0.clear(); 0.add(3)'],
    ['nowhere on a higher roll', 35, {}, 'Cart(); 0.clear()'],
    ['that holds the mutant', 0, { luck: AT_THE_END, wanted: 'clear' }, 'Cart(); 0.clear(); 0.clear()'],
    ['of any name when none holds the mutant', 0, { luck: AT_THE_END }, 'Cart(); 0.clear(); 0.add(3)'],
  ])('a method is added %s', (_, roll, given, expected) => {
    expect(mutated(CART, [roll, PLAIN], { methods: methodsNamed('add', 'clear'), ...given })).toBe(expected);
  });

  test.each([
    [23, 24],
    [24, 24],
  ])('a scenario of %i calls grows to %i', (length, expected) => {
    const scenario = Array.from({ length }, (_, id) => construct(id, 'Cart'));

    expect(mutated(scenario, [0, PLAIN], { methods: methodsNamed('clear') }).split('; ')).toHaveLength(expected);
  });
});

describe('the arguments of an added method', () => {
  const added = (name, given) => mutated([construct(0, 'Cart', 9)], [0], { methods: methodsNamed(name), ...given });

  test.each([
    ['may repeat an earlier value', 'add', { luck: AT_THE_END }, '0.add(9)'],
    [
      "may be the suite's own",
      'add',
      { luck: 0.55, examples: [['Cart.add', [method(5, 4, 'add', 12, exported('VAT'))]]] },
      '0.add(12, VAT)',
    ],
    [
      'may come from the types although there is an example',
      'add',
      { examples: [['Cart.add', [method(5, 4, 'add', 12)]]] },
      '0.add(3)',
    ],
    [
      'refer to this scenario when the example referred to its own',
      'merge',
      { examples: [['Cart.merge', [method(5, 4, 'merge', [resultOf(3, 'items'), exported('VAT')])]]] },
      '0.merge([0.items, VAT])',
    ],
    ['may be none when nothing is known of it', 'merge', {}, '0.merge()'],
  ])('%s', (_, name, given, expected) => {
    expect(added(name, given)).toBe(`Cart(9); ${expected}`);
  });
});

describe('the arguments of a mutated call', () => {
  test.each([
    ['gain the next parameter', call(0, 'wrap', true), 9, "wrap(true, 'red')"],
    ['gain nothing on a higher roll', call(0, 'wrap', true), 10, 'wrap(false)'],
    ['gain a first one on any roll', call(0, 'seal'), PLAIN, "seal('wax')"],
    ['lose an optional one', call(0, 'wrap', true, 'red'), 12, 'wrap(true)'],
    ['lose nothing on a higher roll', call(0, 'wrap', true, 'red'), 13, "wrap(false, 'red')"],
    ['keep a required one', call(0, 'seal', true), 0, 'seal(false)'],
    ['are made anew from the type', call(0, 'seal', true), 92, "seal('wax')"],
    ['are not made anew on a lower roll', call(0, 'seal', true), 91, 'seal(true)'],
    ['stay when the type has nothing to offer', call(0, 'open', true), 92, 'open(true)'],
  ])('%s', (_, step, roll, expected) => {
    expect(mutated([step], [PLAIN, roll])).toBe(expected);
  });

  test.each([
    ['an earlier value', call(0, 'stock', 12), 5, 80, 'stock(12); find(12)'],
    ['nothing on a lower roll', call(0, 'stock', true), true, 79, 'stock(true); find(false)'],
  ])('echo %s', (_, first, arg, roll, expected) => {
    expect(mutated([first, call(1, 'find', arg)], [PLAIN, roll], { luck: AT_THE_END })).toBe(expected);
  });

  test.each([
    ['plain data', resultOf(0), true, 'false'],
    ['an instance', resultOf(0), data({ kind: 'instance', name: 'Cart', keys: [], items: [] }), "'wax'"],
    ['data of which only a part is passed', resultOf(0, 'isOpen'), true, "'wax'"],
  ])('write out an earlier result only when it is passed whole: %s', (_, arg, result, expected) => {
    const scenario = [call(0, 'open'), call(1, 'seal', arg)];
    const chances = [true];
    const { random } = contextOf((limit) => (limit === 100 ? PLAIN : 0));

    const text = mutated(scenario, [], {
      results: [[0, result]],
      random: { ...random, chance: () => chances.shift() ?? false },
    });

    expect(text).toBe(`open(); seal(${expected})`);
  });

  test('echo a key of an earlier argument', () => {
    const { random } = contextOf((limit) => (limit === 100 ? 80 : limit - 1), { luck: NEVER });

    expect(mutated([call(0, 'stock', { pears: 12 }), call(1, 'find', 'plums')], [], { random })).toBe(
      "stock({ pears: 12 }); find('pears')",
    );
  });

  test('leave out a reference of an example when no step comes before', () => {
    const examples = [[`${FILE}#find`, [call(5, 'find', resultOf(4))]]];

    expect(mutated([call(0, 'find', 1)], [PLAIN, 92], { examples })).toBe('find(undefined)');
  });
});
