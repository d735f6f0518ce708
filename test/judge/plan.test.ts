import { expect, test } from 'vitest';
import { decisiveAttempts, openAttempts } from '../../src/mutation/judge/attempt.js';

const EFFECTIVE = { effective: new Set([0]) };
const HOLLOW = { effective: new Set() };
const CREDITED = { status: 'killed', credited: true };
const UNCREDITED = { status: 'killed', credited: false };
const SURVIVED = { status: 'survived' };

const planFrom = (rows) => rows.map(([testFile, outcome], position) => ({ testFile, outcome, position }));
const positions = (attempts) => attempts.map(({ position }) => position);

test.each([
  ['all that have no outcome yet', [[EFFECTIVE, SURVIVED], [EFFECTIVE], [HOLLOW]], [1, 2]],
  ['only those before a kill that earns credit', [[EFFECTIVE], [EFFECTIVE, CREDITED], [EFFECTIVE]], [0]],
  [
    'after a kill without credit, only those that could earn it',
    [[HOLLOW], [EFFECTIVE, UNCREDITED], [EFFECTIVE, SURVIVED], [HOLLOW], [EFFECTIVE]],
    [0, 4],
  ],
])('the open attempts are %s', (_which, rows, expected) => {
  expect(positions(openAttempts(planFrom(rows)))).toEqual(expected);
});

test.each([
  [
    'the first kill that earns credit',
    [[HOLLOW, UNCREDITED], [EFFECTIVE], [EFFECTIVE, CREDITED], [EFFECTIVE, CREDITED]],
    [2],
  ],
  [
    'the first kill, when none earns credit',
    [
      [EFFECTIVE, SURVIVED],
      [HOLLOW, UNCREDITED],
      [HOLLOW, UNCREDITED],
    ],
    [1],
  ],
  [
    'every attempt, when none kills',
    [
      [EFFECTIVE, SURVIVED],
      [HOLLOW, SURVIVED],
    ],
    [0, 1],
  ],
])('a verdict rests on %s', (_which, rows, expected) => {
  expect(positions(decisiveAttempts(planFrom(rows)))).toEqual(expected);
});
