import { expect, test } from 'vitest';
import { literalReader } from '../../../src/search/read/literals.js';
import { syntaxOf } from '../../support/syntax.js';

/** For a mutant of the name `input`. */
function literalsIn(text) {
  const start = text.indexOf('input');
  return literalReader(syntaxOf({ 'src/shop.ts': text }))({
    file: 'src/shop.ts',
    span: { start, end: start + 'input'.length },
  });
}

test('gives the literals of the statement, of the function and of the file', () => {
  const levels = literalsIn(
    "import 'polyfill'; log('file'); function ship() { log('function'); return input === 'line'; }",
  );

  expect(levels.map(({ strings }) => strings)).toEqual([['line'], ['function', 'line'], ['file', 'function', 'line']]);
});

test('takes the file for the function of a mutant outside any', () => {
  expect(literalsIn('log(input, 1); log(2);').map(({ numbers }) => numbers)).toEqual([[1], [1, 2], [1, 2]]);
});

const chainOf = (length) =>
  Array.from({ length }, (_, index) => `const C${index} = ${index < length - 1 ? `C${index + 1}` : 7};`).join('');

test.each([
  ['sums and products', 'log(input, (6 + 2) * 3, 9 - 4)', [24, 8, 6, 2, 3, 5, 9, 4]],
  ['quotients, powers and shifts', 'log(input, 6 / 4, 6 ** 2, 6 << 1)', [1.5, 6, 4, 36, 2, 12, 1]],
  ['a negative number, but no other operator', 'log(input, -3, ~4, 5 % 6)', [-3, 3, 4, 5, 6]],
  ['no infinity', 'log(input, 1 / 0)', [1, 0]],
  [
    'members of enums and classes',
    'enum Size { Big = 6 } class Box { static DEPTH = 7 } log(input, Size.Big, Box.DEPTH)',
    [6, 7],
  ],
  ['nothing of a called function', 'const limit = () => 5; let later; log(input, limit(), later)', []],
  ['a sum over five constants', `${chainOf(5)} log(input, C0 + 1)`, [8, 7, 1]],
  ['no sum over six constants', `${chainOf(6)} log(input, C0 + 1)`, [7, 1]],
  ['the end of twenty constants', `${chainOf(20)} log(input, C0)`, [7]],
  ['nothing past twenty constants', `${chainOf(21)} log(input, C0)`, []],
])('works out the numbers of a line: %s', (_, text, numbers) => {
  expect(literalsIn(text)[0].numbers).toEqual(numbers);
});

test.each([
  ['the parts of a template', 'log(input, `to ${name}!`)', ['to ', '!'], []],
  ['what a pattern matches', 'log(input, /^gold$/i)', ['gold'], ['gold']],
  [
    'the keys of a table, but not those of a result',
    'const RATES = { home: 1 }; log({ total: input }, RATES)',
    ['home'],
    ['home'],
  ],
  ['no type', "log(input as 'gold');", [], []],
  ['no error message', "log(input, () => { throw new Error('too heavy'); })", [], []],
  ['no long string', `log(input, '${'-'.repeat(60)}', '${'-'.repeat(61)}')`, ['-'.repeat(60)], []],
  ['fields that are read, but no method', 'log(input.grams, input.trim(), input.__proto__)', [], ['grams']],
  ['destructured fields', 'const { grams, note: text } = input;', [], ['grams', 'note']],
])('collects %s', (_, text, strings, keys) => {
  expect(literalsIn(text)[0]).toMatchObject({ strings, keys });
});
