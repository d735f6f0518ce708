import { expect, test } from 'vitest';
import { smallerScenarios } from '../../../src/search/inputs/shrink.js';
import { show } from '../../../src/search/scenario/print.js';
import { ANY, apiOf, call, construct, data, FILE, method, resultOf, textOf } from '../scenarios.js';

const api = apiOf({ pack: { item: ANY }, wrap: { 'paper?': ANY }, tag: { '...labels': ANY } });
const smaller = (scenario, { examples = [], numbers = [] } = {}) => [
  ...smallerScenarios(scenario, { api, examples: new Map(examples) }, numbers),
];
/** The last candidate is always the scenario without its minus signs. */
const smallerArguments = (live) =>
  smaller([call(0, 'pack', live)])
    .slice(0, -1)
    .map(([{ args }]) => show(args[0]));

test('tries each start of a scenario, then drops each earlier call with those that need it', () => {
  const scenario = [construct(0, 'Cart'), method(1, 0, 'clear'), method(2, 0, 'total')];

  expect(smaller(scenario).map(textOf)).toEqual([
    'Cart()',
    'Cart(); 0.clear()',
    'Cart(); 0.total()',
    '',
    'Cart(); 0.clear(); 0.total()',
  ]);
});

test('takes a call out of the middle of a chain', () => {
  const scenario = [construct(0, 'Cart'), method(1, 0, 'sorted'), method(2, 1, 'total')];

  expect(smaller(scenario).map(textOf)).toContain('Cart(); 0.total()');
});

test('makes a callback throw without a detour', () => {
  const source = "() => { if (1 > 0) throw new Error('Torn'); return 12; }";

  const [[step]] = smaller([{ ...call(0, 'pack'), args: [{ kind: 'function', source }] }]);

  expect(step.args).toEqual([{ kind: 'function', source: "() => { throw new Error('Torn'); }" }]);
});

test("tries the suite's own texts, the shortest first, before it cuts one", () => {
  const texts = ['size: large', 'size: 10', 'gift: yes', 'wrap', 'to: Ada'];
  const examples = [[`${FILE}#pack`, texts.map((text) => call(5, 'pack', text))]];

  const tried = smaller([call(0, 'pack', 'ze: 1')], { examples }).map(([{ args }]) => args[0]);

  expect(tried.slice(0, 5)).toEqual(['wrap', 'to: Ada', 'size: 10', 'gift: yes', 'size: large']);
});

test.each([
  ['pack', ['pack(true)']],
  ['wrap', ['wrap()', 'wrap(true)']],
  ['tag', ['tag()', 'tag(true)']],
  ['untyped', ['untyped()', 'untyped(true)']],
])('drops the last argument of %s unless it is required', (name, expected) => {
  expect(smaller([call(0, name, true)]).map(textOf)).toEqual(expected);
});

test("tries four of the suite's own values, then the numbers of the mutated line", () => {
  const examples = [[`${FILE}#pack`, [resultOf(4), 10, 10, 20, 30, 40, 50].map((arg) => call(5, 'pack', arg))]];

  const candidates = smaller([call(0, 'pack', 7)], { examples, numbers: [99] });

  expect(candidates.map(textOf).join(' ')).toBe('pack(10) pack(20) pack(30) pack(40) pack(99) pack(7)');
});

test('ends with all signs dropped at once, and with real words', () => {
  expect(
    smaller([call(0, 'pack', -2, -3, 'q')])
      .slice(-2)
      .map(textOf),
  ).toEqual(["pack(2, 3, 'q')", "pack(-2, -3, 'apple')"]);
});

test.each([
  [250, []],
  [0, []],
  [1_000_000, []],
  [1_000_001, [1_000_000, 1]],
  [12.34, [12, 12, 1]],
  [-5, [5, 1]],
  [null, [1, 'apple', true]],
  [undefined, [1, 'apple', true]],
  ['', ['apple']],
  ['pear', []],
  ['#', ['apple']],
  ['pear-7', ['7', 'pear', '-7', 'pear7', 'pear-', 'apple']],
  [new Date(0), []],
  [
    [true, false, true],
    [
      [false, true],
      [true, true],
      [true, false],
    ],
  ],
  [
    [1, 2, 3, 4],
    [
      [1, 2],
      [3, 4],
      [2, 3, 4],
      [1, 3, 4],
      [1, 2, 4],
      [1, 2, 3],
    ],
  ],
  [{ box: { size: 3 } }, [{}, { size: 3 }, { box: {} }]],
  [{ sizes: [3] }, [{}, { sizes: [] }]],
  [new Set([3]), [new Set()]],
])('simplifies the argument %o to %j', (live, expected) => {
  expect(smallerArguments(live)).toEqual(expected.map((each) => show(data(each))));
});

test('cuts a long string in halves first, then drops ever shorter runs at every place', () => {
  const lengths = smallerArguments('!#$%&()*').map((text) => text.length - "''".length);

  expect(lengths.join('')).toBe(`44${'6'.repeat(7)}${'7'.repeat(8)}5`);
});

test('drops three tokens at every place of a string of six', () => {
  expect(smallerArguments('!#$%&(').slice(0, 5)).toEqual(["'%&('", "'!&('", "'!#('", "'!#$'", "'$%&('"]);
});
