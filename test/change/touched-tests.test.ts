import { describe, expect, it } from 'vitest';
import { findTouched, WHOLE_FILE } from '../../src/review/change/touched-tests.js';
import { syntaxOf } from '../support/syntax.js';

const FILE = 'test/cart.test.js';
const BEFORE = `import { describe, expect, it } from 'vitest';
const tea = 3;
describe('cart', () => {
  it('adds', () => expect(add(tea)).toBe(3));
  it('clears', () => expect(clear()).toBe(0));
});
`;
const NEW_TEST = "it('counts', () => expect(count()).toBe(1));\n";
const AROUND = { 'src/cart.js': '', 'test/stock.js': "read('rates.csv', 'package.json', 'cart.js');" };

function touchedBy(file, before, texts) {
  const diff = { files: [{ was: before === null ? null : file, now: file }], baseOverlay: new Map([[file, before]]) };
  return findTouched(diff, syntaxOf({ [FILE]: BEFORE, ...texts }));
}

describe('findTouched', () => {
  it.each([
    ['a new test', BEFORE + NEW_TEST, undefined],
    ['a new import and constant', `${BEFORE.replace('it }', 'it, vi }')}const milk = 2;\n`, undefined],
    ['new titles', BEFORE.replace("'cart'", "'basket'").replace("'adds'", "'adds tea'"), undefined],
    ['an edited test', BEFORE.replace('toBe(0)', 'toBeFalsy()'), [[5, 5]]],
    ['a skipped test', BEFORE.replace("it('adds", "it.skip('adds"), [[4, 4]]],
    [
      'a skipped group',
      BEFORE.replace("describe('", "describe.skip('"),
      [
        [4, 4],
        [5, 5],
      ],
    ],
    ['a new focused test', BEFORE + NEW_TEST.replace('it(', 'it.only('), WHOLE_FILE],
    ['a new mock', `${BEFORE}vi.mock('../src/cart.js');\n`, WHOLE_FILE],
    ['an edited constant', BEFORE.replace('tea = 3', 'tea = 0'), WHOLE_FILE],
    ['a name that hides an old one', BEFORE.replace("  it('adds", "  const tea = 0;\n  it('adds"), WHOLE_FILE],
  ])('tells which tests %s puts in doubt', (_, after, expected) => {
    expect(touchedBy(FILE, BEFORE, { [FILE]: after }).tests.get(FILE)).toEqual(expected);
  });

  it.each([
    ['an empty statement', `${BEFORE};\n`],
    ['a default export without a name', `${BEFORE}export default function () {}\n`],
  ])('puts only the edited test in doubt in a file with %s', (_, before) => {
    expect(touchedBy(FILE, before, { [FILE]: before.replace('toBe(0)', 'toBeFalsy()') }).tests.get(FILE)).toEqual([
      [5, 5],
    ]);
  });

  it('puts the whole of a deleted test file in doubt', () => {
    const diff = {
      files: [
        { was: FILE, now: null },
        { was: 'data/unused.csv', now: null },
      ],
      baseOverlay: new Map([[FILE, BEFORE]]),
    };

    expect(findTouched(diff, syntaxOf(AROUND))).toEqual({ tests: new Map([[FILE, WHOLE_FILE]]), supports: [] });
  });

  it.each([
    ['test/__snapshots__/cart.test.js.snap', 'old', true],
    ['test/fixtures/cart.json', 'old', true],
    ['vitest.config.ts', null, true],
    ['test/fixtures/new.json', null, false],
    ['package-lock.json', 'old', false],
    ['__mocks__/axios.js', null, true],
    ['src/cart.js', 'old', false],
    ['test/stock.js', 'old', true],
    ['data/rates.csv', 'old', true],
    ['package.json', 'old', false],
  ])('says of %s (was: %s) that it may weaken a test: %s', (file, before, expected) => {
    expect(touchedBy(file, before, AROUND).supports.includes(file)).toBe(expected);
  });
});
