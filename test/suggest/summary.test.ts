import { expect, test } from 'vitest';
import { summaryOf } from '../../src/suggest/summary.js';

const TARGET = 'test/shop.suggested.test.ts';
const suggestionOf = (name, mutated, file = TARGET) => ({
  source: 'src/shop.ts',
  line_number: 4,
  file_path: file,
  target_path: TARGET,
  test: name,
  witness: { mutated },
});
const unsolvedOf = (count) =>
  Array.from({ length: count }, (_, index) => ({
    mutant: `shift-${index + 1}`,
    source: 'src/shop.ts',
    line_number: 9,
    why: `No input told them apart, in ${index + 1} call${index ? 's' : ''} that reached it.`,
  }));
const summary = (result) => summaryOf({ suggestions: [], unsolved: [], notices: [], ...result });

test('says so when every mutant is caught', () => {
  expect(summary({})).toBe('No mutant is uncaught, so there is nothing to suggest.\n');
});

test('lists each written test with what its first mutant does', () => {
  const suggestions = [
    suggestionOf('ships free', 'false'),
    suggestionOf('ships free', 'null'),
    suggestionOf('refuses air', 'does not throw'),
    suggestionOf('takes post', 'throws Error: Shut'),
  ];

  expect(summary({ suggestions })).toBe(`3 verified tests for 4 of 4 uncaught mutants.

${TARGET}
  ships free
    the mutant at src/shop.ts:4 (and 1 more) gives false
  refuses air
    the mutant at src/shop.ts:4 does not throw
  takes post
    the mutant at src/shop.ts:4 throws Error: Shut
`);
});

test('says where a file belongs, why mutants have no test, and how to go on', () => {
  const suggestions = [suggestionOf('ships free', 'false', 'reports/shop.txt')];

  expect(summary({ suggestions, unsolved: unsolvedOf(2), notices: ['Check each value.'] }))
    .toBe(`1 verified test for 1 of 3 uncaught mutants.

reports/shop.txt (belongs at ${TARGET})
  ships free
    the mutant at src/shop.ts:4 gives false

No test for 2 mutants:
  No input told them apart.
    src/shop.ts:9  shift-1
    src/shop.ts:9  shift-2

Check each value.
Add them to the project with --write, or move the files yourself.
`);
});

test.each([
  [12, '    src/shop.ts:9  shift-12'],
  [13, '    and 1 more; --format json lists them all'],
])('ends a list of %i places with "%s"', (count, line) => {
  expect(
    summary({ unsolved: unsolvedOf(count) })
      .trimEnd()
      .split('\n')
      .at(-1),
  ).toBe(line);
});
