import { describe, expect, test } from 'vitest';
import { describeEdit } from '../../src/rules/evidence/mutant-gap.js';
import { mutant, site, tests, TEST_FILE, SOURCE } from './evidence.js';
import { descriptionsOf, issuesOf, reviewOf } from './review.js';

const admits = { file: TEST_FILE, line: 8, name: 'admits adults' };
const ADMITS = '"admits adults" (test/till.test.ts:8)';

describe('an edit', () => {
  test.each([
    ['body', '{ open(); }', '{}', 'emptying the function'],
    ['guard', 'if (isShut) return;', '', 'removing `if (isShut) return;`'],
    ['other', '{ open(); }', '{}', 'emptying `{ open(); }`'],
    ['other', 'total = 0;', '', 'removing `total = 0;`'],
    ['other', '""', '"Stryker was here!"', 'changing `""` to `"some text"`'],
    ['logic', 'isOpen &&\n  isPaid', 'isOpen ||\n  isPaid', 'changing `isOpen && isPaid` to `isOpen || isPaid`'],
  ])('of the %s family from %j to %j reads "%s"', (family, original, replacement, words) => {
    expect(describeEdit({ family, original, replacement })).toBe(words);
  });

  const TEN_CHARACTERS = 'isPaid && ';
  test.each([
    ['whole when the versions part after 70 characters', TEN_CHARACTERS.repeat(7), TEN_CHARACTERS.repeat(7)],
    [
      'from a word before the parting when that comes later',
      `!${TEN_CHARACTERS.repeat(7)}`,
      `… ${TEN_CHARACTERS.repeat(4)}`,
    ],
    ['from within a chain that has no spaces', 'next.'.repeat(30), `… ${'next.'.repeat(14)}`],
  ])('is quoted %s', (_, lead, shown) => {
    expect(describeEdit({ family: 'other', original: `${lead}open`, replacement: `${lead}shut` })).toBe(
      `changing \`${shown}open\` to \`${shown}shut\``,
    );
  });

  test('that only appends to long code shows what it appends', () => {
    const original = `${TEN_CHARACTERS.repeat(12)}open`;
    const shown = `… ${TEN_CHARACTERS.repeat(3)}open`;
    expect(describeEdit({ family: 'other', original, replacement: `${original}()` })).toBe(
      `changing \`${shown}\` to \`${shown}()\``,
    );
  });
});

describe('an uncaught mutant', () => {
  const sites = [
    site('adult', 'boundary', { text: 'age >= ADULT' }),
    site('nameless', 'edge', { wanted: '`name` empty' }),
    site('refusal', 'error'),
  ];
  const idle = { reason: 'never-differs' };

  test.each([
    [
      'that no test runs',
      mutant('m', 'logic', 'no-coverage'),
      'fails no test. A test is missing: no test runs this code.',
      'For `age >= 18`, add a test whose result depends on it, and assert the result.',
    ],
    [
      'that never differs',
      mutant('m', 'logic', 'survived', { ...idle, nearestTest: admits }),
      'fails no test. An input is missing: no test makes the two versions differ.',
      `For \`age >= 18\`, add a test to ${TEST_FILE} whose result depends on it, and assert the result. If there is no such input, waive the finding.`,
    ],
    [
      'at a boundary',
      mutant('m', 'boundary', 'survived', { ...idle, siteId: 'adult' }),
      'fails no test. An input is missing: no test has `age` equal to 18.',
      'For `age >= ADULT`, add a test with `age` equal to 18, and assert the result.',
    ],
    [
      'at an edge case',
      mutant('m', 'guard', 'survived', { ...idle, siteId: 'nameless' }),
      'fails no test. An input is missing: no test has `name` empty.',
      'For `age >= 18`, add a test with `name` empty, and assert the result.',
    ],
    [
      'at a throwing guard',
      mutant('m', 'guard', 'survived', { ...idle, siteId: 'refusal', throws: true }),
      'fails no test. An input is missing: no test makes this guard fire.',
      'For `age >= 18`, add a test that makes it fire, and assert the error.',
    ],
    [
      'that nothing asserts',
      mutant('m', 'other', 'survived'),
      'fails no test. An assertion is missing: tests run this code and none checks what the edit changes, if anything.',
      'In a test that runs it, assert a value that depends on `age >= 18`.',
    ],
    ...[
      ['that changes a part of a decision', { inDecision: true }],
      ['that drops a statement', { mutator: 'remove-statement' }],
      ['that empties a block', { mutator: 'BlockStatement' }],
      ['that forces a condition', { mutator: 'ConditionalExpression' }],
    ].map(([title, facts]) => [
      title,
      mutant('m', 'other', 'survived', { reason: 'not-asserted', ...facts }),
      'fails no test. An input or an assertion is missing: tests run this code and none tells the edit from it.',
      'In or beside a test that runs it, use an input on which the edit of `age >= 18` gives another result, and assert that result. If there is no such input, waive the finding.',
    ]),
    [
      'in code that only tests without probes may run',
      mutant('m', 'other', 'survived', { reason: 'not-asserted', unprobed: true }),
      'fails no test. An input or an assertion is missing: no test that ran with probes runs this code, and those that ran without do not notice the edit.',
      'In or beside a test that runs it, use an input on which the edit of `age >= 18` gives another result, and assert that result. If there is no such input, waive the finding.',
    ],
    [
      'that a hollow test kills',
      mutant('m', 'logic', 'killed', { credited: false, killedBy: admits }),
      'is caught by accident. An assertion is missing: only a test with no effective check fails, which earns no credit.',
      `In ${ADMITS}, assert a value that depends on \`age >= 18\`.`,
    ],
  ])('%s is told what the suite lacks', (_, uncaught, lack, fix) => {
    expect(issuesOf(reviewOf({ sites, mutants: [uncaught] })).filter((issue) => issue.mutant)).toMatchObject([
      { description: `Changing \`age >= 18\` to \`age > 18\` ${lack}`, fix },
    ]);
  });
});

test.each([
  ['`size` equal to 1_000', { left: 999, right: 1000 }, '; closest seen: 999'],
  ['`size` equal to `limit`', { left: 3, right: 5 }, '; closest seen: 3 against 5'],
  ['`size` equal to `limit`', { left: 5, right: 5 }, ''],
])('a boundary that wants %s and saw %j says only what is news', (wanted, seen, ending) => {
  const review = reviewOf({ sites: [site('size', 'boundary', { wanted })], closest: { size: seen } });
  expect(descriptionsOf(review)).toEqual([`No test has ${wanted}${ending}.`]);
});

const admitsAt18 = { file: TEST_FILE, line: 8, name: 'admits at 18' };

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
    caughtBy: admitsAt18,
  }));
  expect(reviewOf({ mutants: judged, lostKills }).mutations.map(({ id }) => id)).toEqual(['e', 'd', 'b', 'c', 'a']);
});

test.each([
  [
    'killed',
    { killedBy: admitsAt18 },
    { detail: undefined, killed_by: { file_path: TEST_FILE, line_number: 8, test: 'admits at 18' } },
  ],
  ['no-coverage', {}, { detail: 'no test runs this code', killed_by: undefined }],
  ['ignored', { ignoredBecause: 'generated code' }, { detail: 'generated code' }],
  ['not-measured', { note: 'Out of memory' }, { detail: 'Out of memory' }],
])('a mutant that is %s says why', (status, verdict, described) => {
  expect(reviewOf({ mutants: [mutant('m', 'logic', status, verdict)] }).mutations).toMatchObject([described]);
});

test('an equivalent mutant that survives is listed, and is in no issue or score', () => {
  const killed = mutant('killed', 'boundary', 'killed');
  const review = reviewOf({ mutants: [killed, mutant('alike', 'boundary', 'survived', { equivalent: true })] });
  const without = reviewOf({ mutants: [killed] });

  expect(review.mutations.find(({ id }) => id === 'alike')).toMatchObject({ status: 'survived', equivalent: true });
  expect([review.result.score, issuesOf(review)]).toEqual([without.result.score, issuesOf(without)]);
});

test('an early exit that tests take and do not need is said to be a possible shortcut', () => {
  expect(descriptionsOf(reviewOf({ mutants: [mutant('m', 'guard', 'survived')] }), 'uncaught-guard-removal')).toEqual([
    expect.stringContaining(
      'tests take this early exit and pass without it too, so nothing checks what it prevents, or it only saves work.',
    ),
  ]);
});

test('an early exit with a known input is neither called a shortcut nor offered for waiving', () => {
  const witness = { call: 'admit(0)', original: 'false', mutated: 'true' };
  const [issue] = issuesOf(
    reviewOf({ mutants: [mutant('m', 'guard', 'survived', { witness })] }),
    'uncaught-guard-removal',
  );
  expect(`${issue.description} ${issue.fix}`).not.toMatch(/saves work|waive/);
});

test('a survivor that only tests without probes may make differ is not said to lack an assertion', () => {
  const review = reviewOf({ mutants: [mutant('m', 'logic', 'survived', { unprobed: 'in-part' })] });
  expect(descriptionsOf(review, 'uncaught-inversion')).toEqual([
    expect.stringContaining(
      'An input or an assertion is missing: no test that ran with probes makes the two versions differ',
    ),
  ]);
});

test('where no test ran with probes, it is not known whether one runs a survivor', () => {
  const review = reviewOf({
    tests: tests(1, 'sound', { takes: null }),
    mutants: [mutant('m', 'logic', 'survived', { unprobed: true })],
  });
  expect(review.mutations[0].detail).toContain('without probes it is not known whether one runs it');
});

test('a default that every caller overrides is to be deleted, and comes after other gaps', () => {
  const review = reviewOf({
    sites: [site('width', 'edge', { text: 'width = 8', isAlwaysGiven: true })],
    mutants: [mutant('m', 'other', 'survived')],
  });
  expect(review.fixes.filter(({ rule }) => rule !== 'poor-mutation-score').map(({ fix }) => fix)).toEqual([
    expect.stringContaining('assert a value'),
    expect.stringContaining('Every caller in the project overrides the default in `width = 8`, so delete it.'),
  ]);
});
