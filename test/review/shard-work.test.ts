import { describe, expect, test } from 'vitest';
import { filesOfShard, mutantsOfShard, shardFingerprint } from '../../src/review/shards.js';

const HALVES = [
  { index: 1, total: 2 },
  { index: 2, total: 2 },
];

test('mutants are dealt out in turn, and the ignored ones go to the first shard', () => {
  const mutants = [{ id: 'first' }, { id: 'waived', ignoredBecause: 'logging' }, { id: 'second' }, { id: 'third' }];

  expect(HALVES.map((shard) => mutantsOfShard(mutants, shard).map(({ id }) => id))).toEqual([
    ['first', 'waived', 'third'],
    ['second'],
  ]);
});

test('test files are dealt longest first, each to the shard with the least', () => {
  const texts = { short: '..', long: '......', middling: '...' };
  const files = ['unread', ...Object.keys(texts)].map((file) => ({ file }));

  expect(HALVES.map((shard) => [...filesOfShard(files, { texts }, shard)].map(({ file }) => file))).toEqual([
    ['long'],
    ['middling', 'short', 'unread'],
  ]);
});

describe('the fingerprint of a shard', () => {
  const texts = { 'cart.js': 'total', 'tax.js': 'rate' };
  const mutants = [{ id: 'shift' }];

  test.each([
    ['files listed in another order', { 'tax.js': 'rate', 'cart.js': 'total' }, mutants, true],
    ['an edited file', { ...texts, 'tax.js': 'levy' }, mutants, false],
    ['other mutants', texts, [{ id: 'negation' }], false],
  ])('is compared across %s', (_, otherTexts, otherMutants, isSame) => {
    expect(shardFingerprint({ texts: otherTexts }, otherMutants) === shardFingerprint({ texts }, mutants)).toBe(isSame);
  });
});
