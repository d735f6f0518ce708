import { expect, it } from 'vitest';
import { describeSurvivors } from '../../../src/tdd/cycle/green.js';
import { IMPL } from '../support.js';

const mutant = (fields) => ({
  file: IMPL,
  line: 1,
  status: 'survived',
  original: 'days < 0',
  replacement: 'days <= 0',
  ...fields,
});
const warning = (place, edit = 'becomes `days <= 0`') =>
  `${place} is more than the test asked for: a mutant survives when \`days < 0\` ${edit}.`;

it('has nothing to say when every mutant was caught', () => {
  expect(describeSurvivors([mutant({ status: 'killed' })])).toEqual([]);
});

it('names the first uncaught mutant of each line, in the order of the code', () => {
  const mutants = [
    mutant({ line: 10 }),
    mutant({ line: 10, replacement: 'true' }),
    mutant({ line: 2, status: 'no-coverage', replacement: '{ ; }' }),
    mutant({ file: 'src/due.ts', line: 30 }),
  ];
  expect(describeSurvivors(mutants)).toEqual([
    warning('src/due.ts:30'),
    warning(`${IMPL}:2`, 'is removed'),
    warning(`${IMPL}:10`),
  ]);
});

it.each([
  [5, []],
  [6, ['Mutants survive on 1 more new line.']],
])('shows five of %i lines, and counts any others', (length, rest) => {
  const mutants = Array.from({ length }, (_, index) => mutant({ line: index + 1 }));
  expect(describeSurvivors(mutants)).toEqual([...[1, 2, 3, 4, 5].map((line) => warning(`${IMPL}:${line}`)), ...rest]);
});

it('says why mutants could not be judged', () => {
  const unjudged = mutant({ status: 'not-measured', note: 'The worker died.' });
  expect(describeSurvivors([unjudged, unjudged])).toEqual([
    '2 mutants of the new code could not be judged: The worker died.',
  ]);
});
