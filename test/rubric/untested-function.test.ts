import { describe, expect, test } from 'vitest';
import { fn, mutant, TEST_FILE, tests } from './evidence.js';
import { descriptionsOf, issuesOf, reviewOf } from './review.js';

const defaultExport = fn('src/till.ts#default', { name: 'default' });

describe('a function that no effective test runs', () => {
  test('is called the default export when it has no name, under the id that baselines hold', () => {
    expect(issuesOf(reviewOf({ functions: [defaultExport] }), 'untested-function')).toMatchObject([
      {
        id: 'untested-function:a155af5626d329',
        description: 'No test runs the default export of src/till.ts.',
        fix: 'Call the default export of src/till.ts in a test and assert what it returns or changes.',
      },
    ]);
  });

  test.each([
    ['a hollow test enters it', { tests: tests(1, 'hollow', { takes: [defaultExport.id] }) }],
    [
      'a mutant in it only crashes a test',
      { mutants: [mutant('m', 'logic', 'killed', { how: 'crash', functionId: defaultExport.id })] },
    ],
  ])('is blamed on the tests when %s', (_, project) => {
    expect(descriptionsOf(reviewOf({ functions: [defaultExport], ...project }), 'untested-function')).toEqual([
      'The default export of src/till.ts runs only in tests that fail or have no effective check.',
    ]);
  });

  test.each([
    ['an assertion catches a mutant in it', { mutants: [mutant('m', 'logic', 'killed', { functionId: 'price' })] }],
    [
      'a test that the source does not show enters it',
      { tests: tests(1, 'sound', { isUnread: true, takes: ['price'] }) },
    ],
  ])('counts as tested when %s', (_, project) => {
    expect(issuesOf(reviewOf({ functions: [fn('price')], ...project }))).toEqual([]);
  });
});

describe('a function that can be emptied', () => {
  const prices = { file: TEST_FILE, line: 8, name: 'prices rye' };
  const emptying = (status, rest) => ({
    functions: [fn('price', { line: 6 })],
    mutants: [mutant('m', 'body', status, { functionId: 'price', ...rest })],
  });

  test.each([
    ['survived', {}, 'no test fails', 'a test that runs it'],
    ['killed', { credited: false, killedBy: prices }, 'no effective test fails', '"prices rye" (test/till.test.ts:8)'],
  ])(
    'and whose mutant is %s is reported on its first line, with the test to extend',
    (status, verdict, outcome, where) => {
      expect(
        issuesOf(reviewOf({ ...emptying(status, verdict), tests: tests(1, 'sound', { takes: ['price'] }) })),
      ).toMatchObject([
        {
          line_number: 6,
          description: `The body of \`price\` can be emptied and ${outcome}.`,
          fix: `In ${where}, assert what \`price\` returns or changes.`,
        },
      ]);
    },
  );

  test.each([
    ['no test runs it', {}, null, []],
    ['its mutant belongs to no known function', { functionId: null }, null, []],
    ['no test runs it but its mutant was asked about', {}, { mutant: 'm' }, ['m']],
  ])('is reported or not when %s', (_, rest, only, reported) => {
    expect(
      issuesOf(reviewOf({ ...emptying('no-coverage', rest), only }), 'unchecked-function').map((issue) => issue.mutant),
    ).toEqual(reported);
  });
});
