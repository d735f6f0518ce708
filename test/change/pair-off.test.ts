import { expect, it } from 'vitest';
import { pairOff } from '../../src/review/change/pair-off.js';

const whole = (word) => word.toLowerCase();
const initial = (word) => word[0].toLowerCase();

it.each([
  ['by the first key before the second', ['toast', 'tea'], ['Tart', 'Tea'], { Tea: 'tea', Tart: 'toast' }],
  ['each old item once', ['tea'], ['Tea', 'TEA', 'Tart'], { Tea: 'tea' }],
  ['each new item once', ['tea', 'toast'], ['Tea'], { Tea: 'tea' }],
  ['namesakes in order', ['tea', 'toast'], ['Tart', 'Trifle', 'Milk'], { Tart: 'tea', Trifle: 'toast' }],
])('pairOff pairs %s', (_, old, current, pairs) => {
  expect(Object.fromEntries(pairOff(old, current, whole, initial))).toStrictEqual(pairs);
});
