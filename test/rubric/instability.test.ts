import { describe, expect, test } from 'vitest';
import { testSetup } from '../support/project.js';
import { decide } from '../../src/rubric/decide.js';
import { change, evidenceOf, failure, NOT_RUN, TEST_FILE, tests, withInstability } from './evidence.js';
import { codesOf, issuesOf, reviewOf } from './review.js';

const opening = (rest = {}) => tests(1, 'sound', { title: 'opens the drawer', ...rest });
const NAME = '"opens the drawer"';
const fills = { file: TEST_FILE, line: 7, name: 'fills the drawer' };
const FILLS = '"fills the drawer" (test/till.test.ts:7)';

test.each([
  [
    'flaky-test',
    { kind: 'flaky', cause: 'randomness' },
    `${NAME} passed and failed with the same code and order, and did so again on a recheck: expected 1 to be 2. Likely cause: randomness.`,
    `Seed or stub the source of randomness, or quarantine ${NAME} until it is steady.`,
  ],
  [
    'slow-test',
    { kind: 'slow' },
    `${NAME} failed only by running out of time: expected 1 to be 2.`,
    `Use fake timers in ${NAME}, or give it a longer limit.`,
  ],
  [
    'fails-alone',
    { kind: 'fails-alone' },
    `${NAME} fails when it runs by itself: expected 1 to be 2.`,
    `Create what ${NAME} needs in its own body or in a \`beforeEach\`.`,
  ],
  [
    'failing-test',
    { kind: 'always-fails', testId: null },
    `${NAME} fails on the untouched code: expected 1 to be 2.`,
    `Mend the code or the expectation of ${NAME}.`,
  ],
  [
    'order-dependent-test',
    { kind: 'order', relation: 'breaks', other: fills, otherId: null },
    `${NAME} fails when it runs after ${FILLS}: expected 1 to be 2.`,
    `Undo what ${FILLS} changed in an \`afterEach\`, or give ${NAME} fresh state.`,
  ],
  [
    'order-dependent-test',
    { kind: 'order', relation: 'needs', other: null, otherId: null },
    `${NAME} fails unless it runs after other tests: expected 1 to be 2.`,
    `Make ${NAME} set up for itself what it now takes from other tests.`,
  ],
])('%s tells what happened and how to mend it, for %j', (rule, found, description, fix) => {
  const review = decide(withInstability(evidenceOf({ tests: opening() }), found));
  expect(issuesOf(review, rule)).toMatchObject([{ description, fix, command: 'npx vitest run' }]);
});

test.each([
  ['is the one that breaks it', { otherId: 'new' }, { changedTests: ['new'] }, 'PRA-FRA/H'],
  ['is unrelated', { otherId: 'old' }, { changedTests: ['new'] }, 'PRA-FRA/M'],
  [
    'is in the file of a test that the source does not show',
    { otherId: null, testId: null },
    { lines: { [TEST_FILE]: [[9, 9]] } },
    'PRA-FRA/H',
  ],
])('an order failure is graded by whether the changed test %s', (_, found, changed, code) => {
  const evidence = withInstability(evidenceOf({ change: change(changed) }), {
    kind: 'order',
    relation: 'breaks',
    other: fills,
    ...found,
  });
  expect(codesOf(decide(evidence), 'order-dependent-test')).toEqual([code]);
});

test('a test that fails in the first run comes with the command for its file', () => {
  expect(issuesOf(reviewOf({ tests: opening({ state: 'failed', error: 'It is locked.' }) }))).toMatchObject([
    {
      type: 'bug',
      test: 'opens the drawer',
      description: `${NAME} fails on the untouched code: It is locked.`,
      command: 'npx vitest run test/till.test.ts',
    },
  ]);
});

test.each([
  [
    'a failing test',
    { tests: opening({ state: 'failed' }) },
    'npx vitest run test/till.test.ts --config unit.config.ts',
  ],
  [
    'a suite that will not run',
    { ...NOT_RUN, failure: failure('will-not-run') },
    'npx vitest run --config unit.config.ts',
  ],
])('the command for %s uses the named Vitest config', (_, project, command) => {
  expect(issuesOf(reviewOf({ ...project, testSetup: testSetup('unit.config.ts') }))).toMatchObject([{ command }]);
});

describe('tests that will not run', () => {
  test('are reported by file, with the first error', () => {
    const evidence = evidenceOf({ tests: [...opening(), ...tests(1, 'throwing', { file: 'test/rye.test.ts' })] });
    evidence.run.files[0].errors = ['The hook failed.', 'So did the next.'];
    expect(issuesOf(decide(evidence))).toMatchObject([
      {
        priority: 'critical',
        description: 'test/till.test.ts fails outside its tests: The hook failed.',
        command: 'npx vitest run test/till.test.ts',
      },
    ]);
  });

  test.each([
    ['will-not-run', 'suite-will-not-run', 'The suite will not run: It is missing.'],
    ['no-tests', 'no-tests', 'It is missing.'],
  ])('are one issue when the whole run fails with %s', (kind, rule, description) => {
    expect(issuesOf(reviewOf({ ...NOT_RUN, failure: failure(kind) }))).toMatchObject([
      { rule, description, type: 'infra', file_path: 'package.json' },
    ]);
  });
});
