import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { openRunner } from '../../src/runner/runner.js';
import { writeFiles } from '../support/project.js';
import { manifestOf } from '../support/scripts.js';
import { configOf, DEARER, FARE_TEST, FARES } from './fares.js';
import { fileRef, projectOptions, runnerOn } from './places.js';

const WARM = { file: FARE_TEST, warm: true };

test("a runner describes the project in the user's own paths, and leaves no copy when it is closed", async () => {
  const config = "export default { resolve: { alias: { '@': new URL('./src', import.meta.url).pathname } } };";
  const options = projectOptions(
    { ...FARES, 'unit.config.js': config },
    { config: { vitestConfig: 'unit.config.js' } },
  );
  const runner = await runnerOn(options);
  const coverage = await runner.coverage([FARE_TEST], ['fare.js']);
  await runner.close();
  expect({ ...runner, coverage, copies: options.copies() }).toMatchObject({
    info: {
      testFiles: [FARE_TEST],
      supportFiles: ['unit.config.js'],
      aliases: [{ find: '@', isRegExp: false, replacement: path.join(options.root, 'src') }],
    },
    parts: [{ install: { canWarm: true } }],
    setup: { runs: false, effects: [] },
    coverage: null,
    copies: [],
  });
});

test('a trial on an overlay reports each test, and the files that it imported', async () => {
  const runner = await runnerOn(projectOptions(FARES));
  const error = { name: 'AssertionError', kind: 'assertion', message: 'expected 5 to be 4 // Object.is equality' };
  expect(await runner.run({ file: FARE_TEST, overlay: DEARER })).toMatchObject({
    end: 'done',
    tests: [{ path: ['a ride costs four'], line: 3, state: 'failed', error }],
    errors: [],
    modules: ['fare.js', 'fare.test.js'],
  });
});

test("a worker that dies in a suite's hook does not name the test before it", async () => {
  const dying = `${FARES['fare.test.js']}
import { beforeAll, describe } from 'vitest';
describe('at night', () => {
  beforeAll(() => process.kill(process.pid, 'SIGKILL'));
  test('a ride costs the same', () => expect(fare).toBe(4));
});`;
  const runner = await runnerOn(projectOptions({ ...FARES, 'fare.test.js': dying }));
  expect(await runner.run({ file: FARE_TEST })).toMatchObject({ end: 'died', stoppedIn: undefined });
});

test('a warm worker serves until a reset, which also undoes what was written', async () => {
  const runner = await runnerOn(projectOptions(FARES));
  const results = [await runner.run(WARM), await runner.run(WARM)];
  writeFiles(runner.dir, { 'left.log': 'noise' });
  await runner.reset();
  const left = fs.existsSync(path.join(runner.dir, 'left.log'));
  results.push(await runner.run(WARM));
  expect({ fresh: results.map(({ fresh }) => fresh), left }).toEqual({ fresh: [true, false, true], left: false });
});

test('a pool that cannot run a file twice gets a new worker for each warm trial', async () => {
  const runner = await runnerOn(projectOptions({ ...FARES, ...configOf({ pool: 'vmThreads' }) }));
  const results = [await runner.run(WARM), await runner.run(WARM)];
  expect(results).toMatchObject([
    { end: 'done', fresh: true },
    { end: 'done', fresh: true },
  ]);
});

test("coverage comes from the project's provider, also for a file whose name looks like a glob", async () => {
  const source = '(shop)/[id].js';
  const files = { ...FARES, 'fare.js': `export * from './${source}';\n`, [source]: 'export const fare = 4;\n' };
  const runner = await runnerOn(projectOptions(files, { packages: ['vitest', '@vitest/coverage-v8'] }));
  expect(await runner.coverage([FARE_TEST], [source])).toMatchObject({
    source: 'v8',
    files: { [source]: { lines: { covered: 1, total: 1 } } },
  });
});

test('an installed coverage provider is used though the config unsets it', async () => {
  const files = { ...FARES, 'vitest.config.js': 'export default { test: { coverage: { provider: undefined } } };' };
  const runner = await runnerOn(projectOptions(files, { packages: ['vitest', '@vitest/coverage-v8'] }));
  expect(await runner.coverage([FARE_TEST], ['fare.js'])).toMatchObject({ source: 'v8' });
});

test('an interruption ends a Vitest that is still starting, and leaves no copy', { timeout: 15_000 }, async () => {
  const [review, interrupted] = [new AbortController(), new Error('Interrupted')];
  const options = projectOptions(
    { 'vitest.config.js': 'await new Promise((resolve) => setTimeout(resolve, 90_000));' },
    { signal: review.signal },
  );
  const opening = openRunner(options);
  setImmediate(() => review.abort(interrupted));
  await expect(opening).rejects.toBe(interrupted);
  expect(options.copies()).toEqual([]);
});

test("the copy's path is made longer where Vitest would take `stream` for a file of its own", async () => {
  const options = projectOptions({
    'a.test.js': "import 'stream';\nimport { test } from 'vitest';\ntest('loads', () => {});",
  });
  const usual = await runnerOn(options);
  const dist = path.join(usual.parts[0].install.packageDir, 'dist');
  const home = path.join(options.root, 'node_modules');
  // Vitest is moved to where the path of its `dist` folder is longer than the copy's by two, the length of `st`.
  const room = usual.dir.length - usual.padding + 2 - path.join(home, 'vitest', 'dist').length;
  const moved = path.join(home, 'x'.repeat(room - 1), 'vitest');
  fs.cpSync(path.dirname(dist), moved, { recursive: true });
  fs.symlinkSync(path.resolve(dist, '../..'), path.join(moved, '../node_modules'));
  fs.rmSync(path.join(home, 'vitest'));
  fs.symlinkSync(moved, path.join(home, 'vitest'));
  const runner = await runnerOn(options);
  expect(await runner.run({ file: fileRef('a.test.js') })).toMatchObject({ errors: [], tests: [{ state: 'passed' }] });
  expect(runner.padding).toBe(2);
});

test('a package whose Vitest is too old does not stop the review of the others', async () => {
  const manifest = (name) => JSON.stringify({ name, scripts: { test: 'vitest run' } });
  const runner = await runnerOn(
    projectOptions({
      'package.json': '{ "workspaces": ["new", "old"] }',
      ...{ 'new/package.json': manifest('new'), 'new/a.test.js': '' },
      ...{ 'old/package.json': manifest('old'), 'old/a.test.js': '' },
      'old/node_modules/vitest/package.json': '{ "version": "2.1.9" }',
    }),
  );
  expect(runner.info.testFiles).toEqual([fileRef('new/a.test.js')]);
});

test('a project whose tests the script does not pick is not set up', async () => {
  const projects = [
    { test: { name: 'unit', include: ['fare.*.js'] } },
    { test: { name: 'e2e', include: ['e2e/*'], globalSetup: 'reset.js' } },
  ];
  const options = projectOptions({
    ...FARES,
    ...configOf({ projects }),
    'package.json': manifestOf({ test: 'vitest run fare' }),
    'e2e/trip.test.js': '',
    'reset.js': "export default () => { throw new Error('The database was reset.'); };",
  });
  expect(await runnerOn(options)).toMatchObject({ setup: { runs: false }, info: { testFiles: [{ project: 'unit' }] } });
});
