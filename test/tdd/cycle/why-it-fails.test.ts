import { expect, it } from 'vitest';
import { whyItFails } from '../../../src/tdd/cycle/why-it-fails.js';
import { syntaxOf } from '../../support/syntax.js';
import { assertion, crash } from '../results.js';
import { FEE, IMPL, STARTED, TEST } from '../support.js';

const TEXT = `import { fee } from '../src/fee.js';
beforeEach(() => {
  fee(1);
});
it('totals', () => { fee(3).total(); });
const withLoan = test.extend({ loan: ({}, use) => use(fee(1)) });
`;
const CRASHES = 'crashes before an assertion can fail: TypeError:';
const MEND = 'Mend its fixture or its imports.';

const why = (error, inTest = true) => whyItFails(error, inTest, syntaxOf({ [IMPL]: FEE, [TEST]: TEXT }), STARTED);
const at = (file, line) => `Error\n    at fee (${file}:${line}:9)\n    at node_modules/vitest/run.js:3:1`;
const failedOn = (line) => ({ ...assertion('expected 0 to be 6'), stack: at(TEST, line) });

it.each([
  ['expected 0 to be 6', failedOn(5)],
  ['expected 0 to be 6', failedOn(1)],
  [`${IMPL} does not export waive yet`, crash('TEST_ARCHITECT_MISSING_EXPORT waive')],
  [`${IMPL} has no method total yet`, crash('fee(...).total is not a function')],
  ['fee is not yet implemented', crash('fee is not yet implemented', at(IMPL, 1))],
  ['TODO', crash('TODO', at('src\\fee.ts', 1))],
])('takes "%s" for missing behaviour (%#)', (missing, error) => {
  expect(why(error)).toEqual({ missing });
});

it.each([
  [
    `has a bad import: Cannot find module './rates.js'. Only ${IMPL} and its exports may be missing.`,
    crash("Cannot find module './rates.js'"),
  ],
  ['has no test yet.', crash('No test suite found in file')],
  ['has a syntax error: Transform failed with 1 error', crash('Transform failed with 1 error')],
  ['has a broken fixture or set-up: expected 0 to be 6', failedOn(2)],
  ['has a broken fixture or set-up: expected 0 to be 6', failedOn(4)],
  ['has a broken fixture or set-up: expected 0 to be 6', failedOn(6)],
  [
    'ran out of time before any assertion failed: Test timed out',
    { name: 'Error', message: 'Test timed out', kind: 'timeout' },
  ],
  [`${CRASHES} not implemented. ${MEND}`, crash('not implemented', at('src/due.ts', 1))],
  [
    `${CRASHES} no rate. If that crash is the behaviour to change, assert that the call does not throw.`,
    crash('no rate', at(IMPL, 1)),
  ],
  [`${CRASHES} got 'fe is not defined'. ${MEND}`, { ...crash("got 'fe is not defined'"), kind: 'assertion' }],
])('finds the fault that the test %s (%#)', (fault, error) => {
  expect(why(error)).toEqual({ fault });
});

it('takes an assertion outside any test for a broken set-up', () => {
  expect(why(assertion('expected 0 to be 6'), false)).toEqual({
    fault: 'has a broken fixture or set-up: expected 0 to be 6',
  });
});
