import { describe, expect, it } from 'vitest';
import { describeFailures, lostTests } from '../../../src/tdd/cycle/phase.js';
import { runOf, snapshotOf, TEST } from '../support.js';

const DUE = 'test/due.test.ts';

it.each([
  [[runOf(TEST, { charges: 'passed' })], null],
  [
    [runOf(TEST, { charges: 'failed' }), runOf(DUE, {}, { errors: ['no\n  dates'] })],
    `${TEST}:4 "charges": expected 5 to be 6, ${DUE} no dates`,
  ],
])('describes the failures of a suite in one line, or not at all (%#)', (runs, expected) => {
  expect(describeFailures(runs)).toBe(expected);
});

describe('a test that passed before', () => {
  const WRITTEN = [{ id: 'charges', bodyHash: 'by the day' }];
  const lost = (before, passing, { written = WRITTEN, runs = [] }) =>
    lostTests(snapshotOf({ passing: before, written: WRITTEN }), snapshotOf({ passing, written }), TEST, runs);

  it.each([
    ['its file is gone', { [DUE]: ['charges'] }, {}, {}, DUE],
    ['one of two with its title is gone', { [DUE]: ['charges', 'charges'] }, { [DUE]: ['charges'] }, {}, DUE],
    [
      'it is gone, and a later file has a test of the same title',
      { [DUE]: ['charges'], [TEST]: ['charges'] },
      { [TEST]: ['charges'] },
      {},
      DUE,
    ],
    [
      'it is gone, and an earlier file has a test of the same title',
      { [TEST]: ['charges'], [DUE]: ['charges'] },
      { [TEST]: ['charges'] },
      {},
      DUE,
    ],
    [
      'it is skipped and another was added',
      { [DUE]: ['charges'] },
      { [DUE]: ['waives'] },
      { runs: [runOf(DUE, { charges: 'skipped' })] },
      DUE,
    ],
    [
      'another body took its place',
      { [TEST]: ['charges'] },
      { [TEST]: ['waives'] },
      { written: [{ id: 'waives', bodyHash: 'for students' }] },
      TEST,
    ],
  ])('is lost when %s', (_event, before, now, rest, file) => {
    expect(lost(before, now, rest)).toEqual([`"charges" (${file})`]);
  });

  it.each([
    ['it moved to another file', { [DUE]: ['charges'] }, { [TEST]: ['charges'] }, {}],
    [
      'it moved beside its namesake and took a new title',
      { [DUE]: ['charges'], [TEST]: ['charges'] },
      { [TEST]: ['charges', 'bills'] },
      {},
    ],
    [
      'it kept its body under a new title',
      { [TEST]: ['charges'] },
      { [TEST]: ['bills'] },
      { written: [{ id: 'bills', bodyHash: 'by the day' }] },
    ],
    [
      'its title is computed and its body was edited',
      { [TEST]: ['due 1 May'] },
      { [TEST]: ['due 2 May'] },
      { written: [{ id: 'charges', bodyHash: 'daily' }] },
    ],
    [
      'its title differs on each run',
      { [DUE]: ['due 1 May'] },
      { [DUE]: ['due 2 May'] },
      { written: [], runs: [runOf(TEST, { 'due 1 May': 'skipped' })] },
    ],
  ])('is kept when %s', (_event, before, now, rest) => {
    expect(lost(before, now, rest)).toEqual([]);
  });
});
