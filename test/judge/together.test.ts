import { expect, test } from 'vitest';
import { separatingParts } from '../../src/mutation/judge/together.js';

test.for([
  [1, 0],
  [2, 2],
  [8, 5],
  [20, 6],
  [21, 7],
  [70, 8],
])('%i members take %i parts, in which each appears without each other one', ([size, count]) => {
  const members = [...Array(size).keys()];
  const parts = separatingParts(members);
  const isParted = (one, other) => parts.some((part) => part.includes(one) && !part.includes(other));

  expect(parts).toHaveLength(count);
  expect(members.map((one) => members.filter((other) => !isParted(one, other)))).toEqual(members.map((one) => [one]));
});
