import { describe, expect, it } from 'vitest';
import { checkAssertions } from '../../../src/tdd/audit/check-assertions.js';
import { readingOf } from '../results.js';
import { FEE, IMPL, ON_TIME, PER_DAY, runOf, TEST, testFile } from '../support.js';

const TAUTOLOGY = "it('charges by the day', () => { expect(fee(3)).toBe(6); expect(true).toBe(true); });";
const GUARDED_CALL =
  "it('adds nothing on time', () => {\nlet sum = 0;\nif (process.env.LATE) sum += fee(1);\nexpect(sum).toBe(0);\n});";
const LOOP = "it('charges each loan', () => { for (const each of fee(3)) expect(each).toBe(6); });";
const FREE_EARLY = "it('is free when early', () => { expect(fee(-1)).toBe(0); });";

/** A run with probes in which every test passed and every check ran, unless `seen` says otherwise. */
function probedRun({ testFiles: [{ tests, checkpoints }] }, { state = 'passed', loaded = [IMPL], ...seen }) {
  const reach = { functions: [], sites: [], checkpoints: checkpoints.map(({ id }) => id), ranSource: true, ...seen };
  return runOf(
    TEST,
    {},
    {
      loaded,
      reach: { ...reach, ranSource: false },
      tests: tests.map(({ id, title }) => ({ file: TEST, name: title, testId: id, state, reach })),
    },
  );
}

function check(body, seen, config) {
  const reading = readingOf({ [IMPL]: FEE, [TEST]: testFile(body), 'test/old.test.ts': testFile(TAUTOLOGY) }, config);
  return checkAssertions([TEST], seen ? [probedRun(reading, seen)] : null, reading);
}

it.each([
  ['a sound test', PER_DAY, {}, []],
  ['a vague name, which is no matter for an audit', PER_DAY.replace('charges by the day', 'works'), null, []],
  ['a tautology', TAUTOLOGY, null, ['CRITICAL tautology 4']],
  ['a test without an assertion', "it('charges by the day', () => { fee(3); });", null, ['CRITICAL no-assertion 4']],
  [
    'an uncalled matcher beside a real check',
    PER_DAY.replace('});', 'expect(fee(1)).toBeDefined; });'),
    null,
    ['WARNING matcher-not-called 4'],
  ],
  ['a check on the source', PER_DAY.replace('fee(3)', 'String(fee).length'), null, ['CRITICAL source-text 4']],
  ['a call compared with itself', PER_DAY.replace('toBe(6)', 'toBe(fee(3))'), null, ['WARNING self-comparison 4']],
  ['a weak check', PER_DAY.replace('toBe(6)', 'toBeDefined()'), null, ['WARNING weak-assertion 4']],
  ['a loop that was seen not to run', LOOP, { checkpoints: [] }, ['CRITICAL assertion-never-ran 4']],
  [
    'a loop in a test that failed, perhaps before it',
    LOOP,
    { checkpoints: [], state: 'failed' },
    ['WARNING assertion-never-ran 4'],
  ],
  ['a call that never ran', GUARDED_CALL, { ranSource: false }, ['CRITICAL incomplete-cycle 6']],
  ['a guarded call that ran', GUARDED_CALL, {}, []],
  ['a guarded call in a failed test', GUARDED_CALL, { ranSource: false, state: 'failed' }, []],
  ['a guarded call into a file that was not loaded', GUARDED_CALL, { ranSource: false, loaded: [] }, []],
  ['a guarded call in a concurrent test', GUARDED_CALL.replace('it(', 'it.concurrent('), { ranSource: false }, []],
  ['a guarded call without a run', GUARDED_CALL, null, []],
  ['one trivial value in one test', `${ON_TIME}\nit.todo('caps the fee');`, null, []],
  ['two different trivial values', `${ON_TIME}\n${FREE_EARLY.replace('(0)', '(null)')}`, null, []],
  ['two values that are not trivial', `${PER_DAY}\n${FREE_EARLY.replace('(0)', '(-2)')}`, null, []],
])('judges %s', (_kind, body, seen, expected) => {
  expect(
    check(body, seen).findings.map(({ severity, rule, line_number }) => `${severity} ${rule} ${line_number}`),
  ).toEqual(expected);
});

it('does not say that a call never ran when the run does not show its test', () => {
  const reading = readingOf({ [IMPL]: FEE, [TEST]: testFile(GUARDED_CALL) });
  const run = runOf(TEST, { 'a shared case': 'passed' }, { loaded: [IMPL] });
  expect(checkAssertions([TEST], [run], reading).findings).toEqual([]);
});

it('warns of two tests that assert the same trivial value, and quotes the first', () => {
  const message =
    'Every test of the file asserts the same trivial value, `.toBe(0)`, so a constant would pass them all. Add a case that expects another result.';
  expect(check(`${ON_TIME}\n${FREE_EARLY}`).findings).toEqual([
    {
      step: 'E',
      severity: 'WARNING',
      task: null,
      file_path: TEST,
      line_number: 4,
      message,
      rule: 'same-trivial-value',
      assertion: ON_TIME,
    },
  ]);
});

describe('a tautology', () => {
  it.each([
    [
      'waived',
      `// test-architect-ignore tautology: marks the end\n${TAUTOLOGY}`,
      {},
      `tautology at ${TEST}:5 is waived: marks the end`,
    ],
    [
      'waived on its own line',
      `${TAUTOLOGY} // test-architect-ignore tautology: marks the end`,
      {},
      `tautology at ${TEST}:4 is waived: marks the end`,
    ],
    ['turned off', TAUTOLOGY, { rules: { tautology: 'off' } }, `tautology at ${TEST}:4 is turned off in the config`],
  ])('is only a note when it is %s', (_excuse, body, config, note) => {
    expect(check(body, null, config)).toEqual({ findings: [], notes: [note] });
  });

  it.each([
    ['has no reason', `// test-architect-ignore tautology\n${TAUTOLOGY}`],
    ['is for another rule', `// test-architect-ignore weak-assertion: any fee will do\n${TAUTOLOGY}`],
    ['is for the test above', `// test-architect-ignore tautology: marks the end\n${ON_TIME}\n${TAUTOLOGY}`],
    ['is for the test below', `${TAUTOLOGY}\n// test-architect-ignore tautology: marks the end\n${ON_TIME}`],
  ])('stands when the waiver %s', (_fault, body) => {
    expect(check(body)).toMatchObject({ findings: [{ rule: 'tautology', assertion: TAUTOLOGY }], notes: [] });
  });
});
