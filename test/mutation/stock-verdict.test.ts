import { expect, test } from 'vitest';
import { stockVerdict } from '../../src/mutation/stryker/stock-runner.js';

const CHECKING = { file: 'fare.test.js', line: 3, name: 'fare > doubles the age' };
const HOLLOW = { file: 'fare.test.js', line: 9, name: 'fare > runs' };
const TESTS = [
  { ...CHECKING, effective: true },
  { ...HOLLOW, effective: false },
];

test.for([
  ['a survivor', { status: 'Survived' }, { status: 'survived' }],
  ['an unreached mutant', { status: 'NoCoverage' }, { status: 'no-coverage' }],
  ['a timeout', { status: 'Timeout' }, { status: 'timeout', credited: true }],
  [
    'an error of the runner',
    { status: 'RuntimeError', statusReason: 'worker lost\n    at run' },
    { status: 'not-measured', note: "Stryker's runner gave RuntimeError: worker lost" },
  ],
  [
    'a failed assertion',
    { status: 'Killed', statusReason: 'expected 15 to be 60', killedBy: ['fare.test.js#fare doubles the age'] },
    { status: 'killed', how: 'assertion', credited: true, killedBy: CHECKING },
  ],
  [
    'a crash in a hollow test',
    { status: 'Killed', statusReason: 'age is not defined', killedBy: ['fare.test.js#fare runs'] },
    { status: 'killed', how: 'crash', credited: false, killedBy: HOLLOW },
  ],
  ['a kill that names no test', { status: 'Killed' }, { status: 'killed', how: 'crash', credited: false }],
])("Stryker's result for %s becomes a verdict", ([, result, verdict]) => {
  expect(stockVerdict(result, TESTS)).toEqual(verdict);
});

test('a timeout earns nothing in a suite of hollow tests', () => {
  expect(stockVerdict({ status: 'Timeout' }, [{ ...HOLLOW, effective: false }])).toEqual({
    status: 'timeout',
    credited: false,
  });
});
