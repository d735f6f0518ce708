import { expect, test } from 'vitest';
import { mutant, SOURCE, TEST_FILE } from './evidence.js';
import { reviewOf } from './review.js';

const admits = { file: TEST_FILE, line: 8, name: 'admits at 18' };

test.each([
  ['at the start of a line', { start: 7, end: 16 }, { start: { line: 2, column: 1 }, end: { line: 2, column: 10 } }],
  ['across lines', { start: 0, end: 10 }, { start: { line: 1, column: 1 }, end: { line: 2, column: 4 } }],
])('a mutant %s is located by lines and columns from 1', (_, span, location) => {
  const review = reviewOf({
    texts: { [SOURCE]: 'admit(\nage >= 18)' },
    mutants: [mutant('m', 'boundary', 'killed', { span })],
  });
  expect(review.mutations[0].location).toEqual(location);
});

test('mutants are listed by file, place and id, and a lost kill once among them', () => {
  const from = (start) => ({ span: { start, end: 9 } });
  const lost = mutant('d', 'logic', 'survived', from(1));
  const judged = [
    mutant('a', 'logic', 'killed', from(5)),
    mutant('c', 'logic', 'killed', from(2)),
    mutant('b', 'logic', 'killed', from(2)),
    lost,
  ];
  const lostKills = [lost, mutant('e', 'logic', 'survived', { file: 'src/door.ts', ...from(7) })].map((each) => ({
    mutant: each,
    caughtBy: admits,
  }));
  expect(reviewOf({ mutants: judged, lostKills }).mutations.map(({ id }) => id)).toEqual(['e', 'd', 'b', 'c', 'a']);
});

test.each([
  [
    'killed',
    { killedBy: admits },
    { detail: undefined, killed_by: { file_path: TEST_FILE, line_number: 8, test: 'admits at 18' } },
  ],
  ['no-coverage', {}, { detail: 'no test runs this code', killed_by: undefined }],
  ['ignored', { ignoredBecause: 'generated code' }, { detail: 'generated code' }],
  ['not-measured', { note: 'Out of memory' }, { detail: 'Out of memory' }],
])('a mutant that is %s says why', (status, verdict, described) => {
  expect(reviewOf({ mutants: [mutant('m', 'logic', status, verdict)] }).mutations).toMatchObject([described]);
});
