import { describe, expect, test } from 'vitest';
import { decide } from '../../src/rubric/decide.js';
import { change, evidenceOf, fn, site, SOURCE, tests, mutant, TEST_FILE, NOT_RUN } from './evidence.js';
import { issuesOf, reviewOf, descriptionsOf, codesOf } from './review.js';

const reportsOf = (review) =>
  issuesOf(review, 'unreached-core-file').map(({ line_number, description, fix }) => [line_number, description, fix]);

test('points to the most critical public function of the file, and the first among equals', () => {
  const functions = [
    fn('label', { line: 1 }),
    fn('audit', { line: 2, criticality: 9, isPublic: false }),
    fn('refund', { line: 4, criticality: 5 }),
    fn('charge', { line: 3, criticality: 5 }),
  ];
  expect(reportsOf(reviewOf({ functions }))).toEqual([
    [
      3,
      'No test reaches src/till.ts, which holds 100% of the logic.',
      'Write tests for src/till.ts, starting with `charge`.',
    ],
  ]);
});

test.each([
  ['takes one of its sites', ['adult']],
  ['loads it without probes', null],
])('spares a file when a test %s', (_, takes) => {
  expect(
    reportsOf(
      reviewOf({ functions: [fn('admit')], sites: [site('adult', 'branch')], tests: tests(1, 'sound', { takes }) }),
    ),
  ).toEqual([]);
});

test.each([
  [{ logic: 1, isCore: false }, 0],
  [{ logic: 2, isCore: false }, 1],
  [{ logic: 1, isCore: true }, 1],
  [{ logic: 3, isCore: false, functions: ['get', 'put', 'post'].map((name) => fn(name, { isPublic: false })) }, 1],
])('file %# that exports nothing is reported only if it is core, decides or holds handlers', (facts, times) => {
  const functions = [fn('bootstrap', { isPublic: false })];
  const review = decide(evidenceOf({ sources: [{ file: SOURCE, functions, sites: [], ...facts }] }));
  expect(reportsOf(review)).toHaveLength(times);
});

describe('a core file without functions', () => {
  function script({ logic = 1, loaded = [], ...rest }) {
    const evidence = evidenceOf({
      sources: [{ file: SOURCE, isCore: true, logic, functions: [], sites: [] }],
      ...rest,
    });
    evidence.run.files[0].loaded = loaded;
    return decide(evidence);
  }

  test('is reported on its first line', () => {
    expect(reportsOf(script({}))).toEqual([
      [1, 'No test reaches src/till.ts, which is configured as core.', 'Write tests for src/till.ts.'],
    ]);
  });

  test.each([
    ['a test loads it', { loaded: [SOURCE] }],
    ['it holds no logic', { logic: 0 }],
    ['only a change is reviewed', { change: change() }],
  ])('is spared when %s', (_, project) => {
    expect(reportsOf(script(project))).toEqual([]);
  });
});

test.each([
  { core: [SOURCE], addedFunctions: ['charge', 'refund'], reported: [SOURCE] },
  { core: [SOURCE], addedFunctions: ['charge'], reported: [] },
  { core: [], addedFunctions: ['charge', 'refund'], reported: [] },
])(
  'a change that adds $addedFunctions, with core $core, is blamed for $reported',
  ({ core, addedFunctions, reported }) => {
    const review = reviewOf({ functions: [fn('charge'), fn('refund')], core, change: change({ addedFunctions }) });
    expect(issuesOf(review, 'unreached-core-file').map((issue) => issue.file_path)).toEqual(reported);
  },
);

const defaultExport = fn('src/till.ts#default', { name: 'default' });

describe('a function that no effective test runs', () => {
  test.each([
    ['PriceTag', 'Render'],
    ['Till.open', 'Call'],
    ['GET', 'Call'],
  ])('and is called %s in a file with JSX has the advice "%s"', (name, verb) => {
    const [issue] = issuesOf(reviewOf({ functions: [fn(name, { file: 'src/till.tsx' })] }), 'untested-function');
    expect(issue.fix.split(' ')[0]).toBe(verb);
  });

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
        issuesOf(
          reviewOf({ ...emptying(status, verdict), tests: tests(1, 'sound', { takes: ['price'] }) }),
          'unchecked-function',
        ),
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

const lineOne = change({ lines: { [SOURCE]: [[1, 1]] }, addedStatements: [{ file: SOURCE, line: 1, isRun: true }] });

describe('a site that no effective test takes', () => {
  test.each([
    [
      'boundary',
      'In `admit`, no test has `age` equal to 18.',
      'For `age >= 18`, add a test with `age` equal to 18, and assert the result.',
    ],
    [
      'error',
      'In `admit`, no test reaches `age >= 18`.',
      'Add a test that reaches `age >= 18`, and assert the error or the recovery.',
    ],
  ])('of the kind %s is named with its function', (kind, description, fix) => {
    const review = reviewOf({
      functions: [fn('admit')],
      sites: [site('adult', kind, { functionId: 'admit' })],
      tests: tests(1, 'sound', { takes: ['admit'] }),
    });
    expect(issuesOf(review)).toMatchObject([{ description, fix }]);
  });

  test('blames the tests when only hollow ones take it', () => {
    const review = reviewOf({ sites: [site('adult', 'boundary')], tests: tests(1, 'hollow', { takes: ['adult'] }) });
    expect(descriptionsOf(review, 'untested-boundary')).toEqual([
      'Only tests that fail or have no effective check have `age` equal to 18.',
    ]);
  });

  test('is marked as free when it lies beside a change', () => {
    const beside = site('adult', 'boundary', { line: 2, functionId: 'admit' });
    expect(descriptionsOf(reviewOf({ sites: [beside], change: { ...lineOne, changedFunctions: ['admit'] } }))).toEqual([
      'No test has `age` equal to 18. It lies beside the change, so it costs nothing here.',
    ]);
  });

  test('is not reported when nothing ran', () => {
    expect(
      issuesOf(reviewOf({ mode: 'static', ...NOT_RUN, functions: [fn('admit')], sites: [site('adult', 'boundary')] })),
    ).toEqual([]);
  });
});

describe('a removed guard without a site', () => {
  test.each([
    ['blocks a change when no test runs it', { status: 'no-coverage' }, lineOne, 'EPI-GRN/H'],
    ['blocks a change when no test fires it', { reason: 'never-differs' }, lineOne, 'EPI-GRN/H'],
    ['does not block when a test fires it', {}, lineOne, 'EPI-GRN/M'],
    ['does not block when it only returns', { status: 'no-coverage', throws: false }, lineOne, 'EPI-GRN/M'],
    ['does not block from an unchanged line', { status: 'no-coverage', line: 2 }, lineOne, 'EPI-GRN/M'],
    ['does not block a whole review', { status: 'no-coverage' }, null, 'EPI-GRN/M'],
  ])('%s', (_, verdict, changed, code) => {
    const guard = mutant('m', 'guard', 'survived', { throws: true, ...verdict });
    expect(codesOf(reviewOf({ mutants: [guard], change: changed }), 'uncaught-guard-removal')).toEqual([code]);
  });
});

test.each([
  ['survived', 'SEM-COM/H'],
  ['ignored', 'SEM-COM/M'],
])('a new error path whose guard mutant is %s gets %s', (status, code) => {
  const guard = mutant('m', 'guard', status, { throws: true, siteId: 'refusal' });
  expect(
    codesOf(reviewOf({ sites: [site('refusal', 'error')], mutants: [guard], change: lineOne }), 'untested-error-path'),
  ).toEqual([code]);
});
