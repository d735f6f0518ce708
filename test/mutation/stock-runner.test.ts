import { expect, test } from 'vitest';
import { refuseUnfitStockRunner, vitest } from '../../src/frameworks/vitest/index.js';
import { review } from '../../src/index.js';
import { judgeWithStockRunner } from '../../src/mutation/stryker/stock-runner.js';
import { ANY_PROGRAM } from '../../src/sandbox/acts.js';
import { sandboxOf } from '../runner/places.js';
import { makeProject } from '../support/project.js';
import { choose } from './harness.js';

const SOURCE = 'src/[id] (new)/fare.js';
const FILES = {
  [SOURCE]:
    "\uFEFFexport const fare = (age) => (age < 5 ? 'free' : age * 2);\r\nexport function note() {\r\n  return 'unused';\r\n}\r\n",
  'fare.test.js': `import { describe, expect, test } from 'vitest';
import { fare } from './${SOURCE}';
describe('fare', () => test('doubles the age', () => expect([fare(30), typeof fare(1)]).toEqual([60, 'string'])));
`,
};

async function strykersVerdicts(files) {
  const { mutations } = await review({ dir: makeProject(files), stockRunner: true, workers: 1, cache: false });
  return Object.fromEntries(
    mutations
      .filter(({ engine }) => engine === 'stryker')
      .map((mutant) => [`${mutant.original} to ${mutant.replacement}`, [mutant.status, mutant.killed_by]]),
  );
}

test("Stryker's own runner judges each of its mutants, in a file with an odd path and odd bytes", async () => {
  const killed = ['killed', { file_path: 'fare.test.js', line_number: 3, test: 'fare > doubles the age' }];
  expect(await strykersVerdicts(FILES)).toEqual({
    'age < 5 to true': killed,
    'age < 5 to false': killed,
    'age * 2 to age / 2': killed,
    '\'free\' to ""': ['survived', undefined],
    '\'unused\' to ""': ['no-coverage', undefined],
  });
});

test("a run that Stryker's runner cannot make leaves its mutants not measured, with the reason", async () => {
  const { syntax, mutants } = await choose(
    { [SOURCE]: FILES[SOURCE] },
    { config: { vitestConfig: 'missing.config.js' } },
  );
  const [first] = mutants;
  const verdicts = await judgeWithStockRunner({
    stockRunner: vitest.stockRunner,
    sandbox: await sandboxOf(FILES),
    permit: [ANY_PROGRAM],
    project: syntax.project,
    mutants: [first],
    tests: [],
    workers: 1,
  });
  expect([...verdicts]).toEqual([
    [first.id, { status: 'not-measured', note: expect.stringMatching(/^Stryker's runner failed: \S/) }],
  ]);
});

test('an older Stryker runner is refused on Vitest 5', () => {
  expect(() => refuseUnfitStockRunner('5.1.2', '9.6.1')).toThrow(
    /runner 9\.6\.1 reports false survivors on Vitest 5\.1\.2/,
  );
});

test.for([
  ['4.1.12', '9.6.1'],
  ['5.1.2', '10.1.1'],
  ['5.1.2', '10.10.0'],
])('Vitest %s is accepted with Stryker %s', ([version, stryker]) => {
  expect(() => refuseUnfitStockRunner(version, stryker)).not.toThrow();
});
