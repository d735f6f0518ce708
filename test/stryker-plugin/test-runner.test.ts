import { DryRunStatus, MutantRunStatus } from '@stryker-mutator/api/test-runner';
import { Instrumenter } from '@stryker-mutator/instrumenter';
import { expect, onTestFinished, test } from 'vitest';
import { strykerPlugins } from '../../src/stryker-plugin/index.js';
import { makeProject } from '../support/project.js';

const QUIET = { debug() {}, info() {}, warn() {}, isDebugEnabled: () => false };
const SOURCE = `export const isAdult = (age) => age >= 18;
export const isSenior = (age) => age > 64;
export const initial = (name) => name?.[0];
export function countDown(from) {
  while (from > 0) from -= 1;
  return from;
}
`;
const AGES_TEST = `import { expect, test } from 'vitest';
import { countDown, initial, isAdult, isSenior } from './ages.js';
test('eighteen is adult', () => expect([isAdult(18), isSenior(18)]).toEqual([true, false]));
test('no name has no initial', () => expect(initial(undefined)).toBe(undefined));
test('a count ends at zero', { timeout: 600_000 }, () => expect(countDown(3)).toBe(0));
`;

/** The plugin's runner as Stryker starts it: inside a sandbox whose source holds Stryker's switches. */
async function startInSandbox(files, options = {}, content = SOURCE) {
  const settings = { plugins: null, excludedMutations: [], ignorers: [] };
  const {
    files: [source],
    mutants,
  } = await new Instrumenter(QUIET).instrument([{ name: 'ages.js', content, mutate: true }], settings);
  const before = process.cwd();
  process.chdir(makeProject({ 'ages.js': source.content, ...files }));
  const [runner, secondRunner] = [1, 2].map(() => strykerPlugins[0].factory({ concurrency: 2, ...options }, QUIET));
  onTestFinished(async () => {
    await Promise.all([runner.dispose(), secondRunner.dispose()]);
    process.chdir(before);
  });
  return {
    runner,
    secondRunner,
    mutantTo: (replacement) => ({ activeMutant: mutants.find((mutant) => mutant.replacement === replacement) }),
  };
}

test.each([
  [{}, 3],
  [{ vitest: { related: false } }, 4],
])('with %j, a test file that cannot reach a mutant leaves %i tests to run', async (options, count) => {
  const apart = "import { expect, test } from 'vitest';\ntest('adds', () => expect(1 + 1).toBe(2));";
  const { runner } = await startInSandbox({ 'ages.test.js': AGES_TEST, 'sums.test.js': apart }, options);
  expect((await runner.dryRun({})).tests).toHaveLength(count);
});

test.each([
  ['in batches', {}],
  ['one by one', { incremental: true, incrementalFile: 'earlier.json' }],
])('judged %s, each mutant gets the verdict of its real edit, with the test that killed it', async (_, options) => {
  const { runner, mutantTo } = await startInSandbox({ 'ages.test.js': AGES_TEST, 'earlier.json': '{}' }, options);
  const { tests } = await runner.dryRun({});
  const idOf = (title) => tests.find(({ name }) => name === title).id;
  const verdicts = {};
  for (const edit of ['age > 18', 'age >= 64', 'name[0]', 'from += 1'])
    verdicts[edit] = await runner.mutantRun(mutantTo(edit));
  const killed = { status: MutantRunStatus.Killed, nrOfTests: 3 };
  expect(verdicts).toEqual({
    'age > 18': {
      ...killed,
      killedBy: [idOf('eighteen is adult')],
      failureMessage: 'An assertion failed in ages.test.js.',
    },
    'age >= 64': { status: MutantRunStatus.Survived, nrOfTests: 3 },
    'name[0]': {
      ...killed,
      killedBy: [idOf('no name has no initial')],
      failureMessage: 'An error was thrown in ages.test.js.',
    },
    'from += 1': { status: MutantRunStatus.Timeout },
  });
});

test("a runner that made no dry run judges by another's, and passes over a file that does not reach the mutant", async () => {
  const unrelated =
    "import { expect, test } from 'vitest';\ntest('a week has seven days', () => expect(3 + 4).toBe(7));";
  const { runner, secondRunner, mutantTo } = await startInSandbox({
    'ages.test.js': AGES_TEST,
    'week.test.js': unrelated,
  });
  await runner.dryRun({});
  expect(await secondRunner.mutantRun(mutantTo('age >= 64'))).toEqual({
    status: MutantRunStatus.Survived,
    nrOfTests: 3,
  });
});

test('a runner judges by itself when the one that judges ahead has gone, or takes too long', async () => {
  const { runner, secondRunner, mutantTo } = await startInSandbox({ 'ages.test.js': AGES_TEST });
  await runner.dryRun({});
  const inHaste = secondRunner.mutantRun({ ...mutantTo('age > 18'), timeout: 0 });
  await runner.dispose();
  const statuses = [(await inHaste).status, (await secondRunner.mutantRun(mutantTo('age >= 64'))).status];
  expect(statuses).toEqual([MutantRunStatus.Killed, MutantRunStatus.Survived]);
});

test('of the mutants that pass in a warm worker, one whose work an earlier trial had done is killed', async () => {
  const source = `export function install() { Array.prototype.eldest = function () { return this[0]; }; }
export const isAdult = (age) => age >= 18;
export const isSenior = (age) => age > 64;
`;
  const tests = `import { expect, test } from 'vitest';
import { install, isAdult, isSenior } from './ages.js';
test('the eldest is an adult and no senior', () => {
  install();
  expect([[30].eldest(), isAdult(30), isSenior(30)]).toEqual([30, true, false]);
});
`;
  const { runner, mutantTo } = await startInSandbox({ 'ages.test.js': tests }, {}, source);
  await runner.dryRun({});
  const statuses = [];
  for (const edit of ['{}', 'age > 18', 'age >= 64']) statuses.push((await runner.mutantRun(mutantTo(edit))).status);
  expect(statuses).toEqual([MutantRunStatus.Killed, MutantRunStatus.Survived, MutantRunStatus.Survived]);
});

test('a mutant that drops a set-up is killed among many survivors, though one drops its only use', async () => {
  const source = `export const limits = (age) => [${Array(7).fill('-age')}];
export function install() { Array.prototype.eldest = Array.prototype.shift; }
export function audit(ages) { ages.eldest(); }
`;
  const tests = `import { expect, test } from 'vitest';
import { audit, install, limits } from './ages.js';
test('an audit passes', () => {
  expect(limits(30)).toHaveLength(7);
  install();
  expect(() => audit([30])).not.toThrow();
});
`;
  const { runner, mutantTo } = await startInSandbox({ 'ages.test.js': tests }, {}, source);
  await runner.dryRun({});
  expect((await runner.mutantRun(mutantTo('{}'))).status).toBe(MutantRunStatus.Killed);
});

test('a mutant that breaks a test file as it loads is killed by the first test of that file', async () => {
  const loading =
    "import { expect, test } from 'vitest';\nimport { initial } from './ages.js';\nconst none = initial(undefined);\ntest('no name has no initial', () => expect(none).toBe(undefined));";
  const { runner, mutantTo } = await startInSandbox({ 'ages.test.js': loading });
  const { tests } = await runner.dryRun({});
  expect(await runner.mutantRun(mutantTo('name[0]'))).toMatchObject({
    status: MutantRunStatus.Killed,
    killedBy: [tests[0].id],
  });
});

test('the dry run keeps to the test files that Stryker names', async () => {
  const { runner } = await startInSandbox(
    { 'ages.test.js': AGES_TEST, 'broken.test.js': 'throw new Error("no database");' },
    { inPlace: true, tempDirName: '.stryker-tmp' },
  );
  const { status, tests } = await runner.dryRun({ testFiles: ['ages.test.js'] });
  expect([status, tests.map(({ name }) => name)]).toEqual([
    DryRunStatus.Complete,
    ['eighteen is adult', 'no name has no initial', 'a count ends at zero'],
  ]);
});

test('a test file that cannot load fails the dry run', async () => {
  const files = {
    'broken.check.js': 'throw new Error("no database");',
    'checks.config.js': "export default { test: { include: ['*.check.js'] } };",
  };
  const { runner } = await startInSandbox(files, { vitest: { configFile: 'checks.config.js' } });
  expect(await runner.dryRun({})).toEqual({ status: DryRunStatus.Error, errorMessage: 'broken.check.js: no database' });
});
