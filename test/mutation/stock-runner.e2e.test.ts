import { expect, test } from 'vitest';
import { judgeWithStockRunner, refuseUnfitStockRunner } from '../../src/mutation/stryker/stock-runner.js';
import { makeProject } from '../support/project.js';
import { choose } from './harness.js';

const SOURCE = 'src/[id] (new)/fare.js';
const FILES = {
  [SOURCE]: "\uFEFFexport const fare = (age) => (age < 5 ? 'free' : age * 2);\r\nexport function note() {\r\n  return 'unused';\r\n}\r\n",
  'fare.test.js': `import { describe, expect, test } from 'vitest';
import { fare } from './${SOURCE}';
describe('fare', () => test('doubles the age', () => expect([fare(30), typeof fare(1)]).toEqual([60, 'string'])));
`,
};

async function judge(files) {
  const { syntax, mutants: all } = await choose(files, { stryker: undefined });
  const mutants = all.filter(({ engine }) => engine === 'stryker');
  const tests = [{ file: 'fare.test.js', line: 3, name: 'fare > doubles the age', effective: true }];
  const verdicts = await judgeWithStockRunner({ dir: makeProject(files), project: syntax.project, mutants, tests, workers: 1, vitestVersion: '4.1.0' });
  return Object.fromEntries(mutants.map(({ id, original, replacement }) => [`${original} to ${replacement}`, verdicts.get(id)]));
}

test("Stryker's own runner judges each of its mutants, in a file with an odd path and odd bytes", async () => {
  const killed = { status: 'killed', how: 'assertion', credited: true, killedBy: { file: 'fare.test.js', line: 3, name: 'fare > doubles the age' } };
  expect(await judge(FILES)).toEqual({
    'age < 5 to true': killed,
    'age < 5 to false': killed,
    'age * 2 to age / 2': killed,
    '\'free\' to ""': { status: 'survived' },
    '\'unused\' to ""': { status: 'no-coverage' },
  });
});

test('an older Stryker runner is refused on Vitest 5', () => {
  expect(() => refuseUnfitStockRunner('5.1.2', '9.6.1')).toThrow(/runner 9\.6\.1 reports false survivors on Vitest 5\.1\.2/);
});

test.for([
  ['4.1.12', '9.6.1'],
  ['5.1.2', '10.1.1'],
  ['5.1.2', '10.10.0'],
])('Vitest %s is accepted with Stryker %s', ([vitest, stryker]) => {
  expect(() => refuseUnfitStockRunner(vitest, stryker)).not.toThrow();
});
