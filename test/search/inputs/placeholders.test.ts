import { expect, test } from 'vitest';
import { withRealWords } from '../../../src/search/inputs/shrink.js';
import { call, textOf } from '../scenarios.js';

test.each([
  [
    'as a value, a key and a part of a path',
    ['q', { q: ['q.size', 'quince'] }],
    ["get('apple', { apple: ['apple.size', 'quince'] })"],
  ],
  ['one at a time', ['q', 'zzz', 3], ["get('apple', 'zzz', 3)", "get('q', 'apple', 3)"]],
  ['with a word that is not in use', ['apple', 'q'], ["get('apple', 'pear')"]],
  ['nowhere when every word is in use', ['q', 'apple', 'pear', 'plum', 'cherry', 'lemon', 'mango'], []],
  ['nowhere among real words', ['zz', 'testament'], []],
])('replaces placeholders %s', (_, args, expected) => {
  expect([...withRealWords([call(0, 'get', ...args)])].map(textOf)).toEqual(expected);
});
