import { describe, expect, test } from 'vitest';
import { describeInterference, describeObservation, placeOf } from '../../src/independence/describe-findings.js';
import { WHOLE_FILE } from '../../src/runner/dry-run.js';
import { dryRunOf, resultOf } from '../judge/results.js';
import { testSetup } from '../support/project.js';

const RUN = 'npx vitest run club.test.js';
const ERROR = 'Expected true.';
const CLUB = dryRunOf(
  'club.test.js',
  resultOf(
    [
      { path: ['joins'], line: 7 },
      { path: ['pays'], line: 8 },
    ],
    { modules: ['gone.js', 'draw.js'] },
  ),
);
const FACTS = [
  { id: 'joins-id', file: 'club.test.js', line: 1, endLine: 1 },
  { id: 'pays-id', file: 'club.test.js', line: 2, endLine: 3 },
];
const JOINS = { id: expect.any(String), file: 'club.test.js', line: 1, name: 'joins' };
const PAYS = { id: expect.any(String), file: 'club.test.js', line: 2, name: 'pays' };

const factsOf = (dryRun, index) => (dryRun === CLUB ? FACTS[index] : undefined);
const noFacts = () => undefined;
const projectOf = (texts = { 'club.test.js': '' }) => ({ testSetup: testSetup(), texts });

test.each([
  ['where the source shows it', 1, factsOf, PAYS],
  ['where Vitest saw it, when the source does not show it', 1, noFacts, { ...PAYS, line: 8 }],
  [
    'at the top, for the file itself',
    WHOLE_FILE,
    factsOf,
    { id: expect.any(String), file: 'club.test.js', line: 1, name: '' },
  ],
])('a test is placed %s', (_where, index, facts, expected) => {
  expect(placeOf(CLUB, index, facts)).toEqual(expected);
});

describe('a finding within a file', () => {
  test.each([
    [{ kind: 'always-fails' }, { command: `${RUN} -t 'pays$'` }],
    [{ kind: 'fails-alone' }, { command: `${RUN} -t 'pays$'` }],
    [{ kind: 'slow' }, { command: RUN }],
    [{ kind: 'flaky' }, { command: RUN, cause: 'unknown' }],
    [
      { kind: 'flaky', order: { tests: [1] } },
      { command: `${RUN} -t 'pays$'`, cause: 'unknown' },
    ],
    [
      { kind: 'order', relation: 'breaks', other: 0, order: { tests: [0, 1] } },
      { command: `${RUN} -t 'joins$|pays$'`, relation: 'breaks', other: JOINS, otherId: 'joins-id' },
    ],
    [
      { kind: 'order', relation: 'needs', other: null, order: { tests: [1] } },
      { command: `${RUN} -t 'pays$'`, relation: 'needs', other: null, otherId: null },
    ],
  ])('comes with the command that shows %j', (seen, expected) => {
    const finding = describeObservation({ ...seen, test: 1, error: ERROR }, CLUB, projectOf(), factsOf);

    expect(finding).toEqual({ kind: seen.kind, test: PAYS, testId: 'pays-id', error: ERROR, ...expected });
  });

  test('has no ids for tests that the source does not show', () => {
    const seen = { kind: 'order', relation: 'breaks', test: 1, other: 0, order: {}, error: ERROR };

    expect(describeObservation(seen, CLUB, projectOf(), noFacts)).toMatchObject({
      testId: null,
      otherId: null,
      other: { ...JOINS, line: 7 },
    });
  });

  test('about a file that never loaded runs all of it', () => {
    const finding = describeObservation(
      { kind: 'flaky', test: WHOLE_FILE, error: ERROR },
      dryRunOf('club.test.js', resultOf([])),
      projectOf(),
      factsOf,
    );

    expect(finding).toEqual({
      kind: 'flaky',
      test: { id: expect.any(String), file: 'club.test.js', line: 1, name: '' },
      testId: null,
      error: ERROR,
      command: RUN,
      cause: 'unknown',
    });
  });

  test.each([
    ['its first line', 'Math.random()\nDate.now()\npay()\nMath.random()', 'clock'],
    ['its last line', 'Math.random()\npay()\nDate.now()\nMath.random()', 'clock'],
    ['the rest of its file', 'Date.now()\npay()\npay()', 'clock'],
    ['what its file imports', 'join()\npay()\npay()', 'randomness'],
  ])('takes the cause of a flaky test from %s', (_where, text, cause) => {
    const project = projectOf({ 'club.test.js': text, 'draw.js': 'Math.random()' });

    expect(describeObservation({ kind: 'flaky', test: 1, error: ERROR }, CLUB, project, factsOf).cause).toBe(cause);
  });
});

describe('a finding between files', () => {
  test('names the only test of the file that breaks another, and runs the two in both orders', () => {
    const other = dryRunOf('door.test.js', resultOf(['skipped', { path: ['locks'], line: 4 }]));
    const run = 'npx vitest run door.test.js club.test.js --no-file-parallelism --sequence.shuffle.files';

    expect(
      describeInterference({ victim: CLUB, test: 1, error: ERROR, relation: 'breaks', other }, projectOf(), factsOf),
    ).toEqual({
      kind: 'order',
      relation: 'breaks',
      test: PAYS,
      testId: 'pays-id',
      other: { id: expect.any(String), file: 'door.test.js', line: 4, name: 'locks' },
      otherId: null,
      error: ERROR,
      command: `${run} --sequence.seed=1 && ${run} --sequence.seed=3`,
    });
  });

  test('names a needed file of several tests as a whole, and runs the one in need alone', () => {
    const other = dryRunOf('door.test.js', resultOf(['passed', 'passed']));

    const finding = describeInterference(
      { victim: CLUB, test: 1, error: ERROR, relation: 'needs', other },
      projectOf(),
      noFacts,
    );

    expect(finding).toMatchObject({
      relation: 'needs',
      testId: null,
      other: { id: expect.any(String), file: 'door.test.js', line: 1, name: '' },
      command: RUN,
    });
  });
});
