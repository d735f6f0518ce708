import path from 'node:path';
import { expect, test } from 'vitest';
import { openRunner } from '../../src/runner/runner.js';
import { read, scratchFolder } from '../support/project.js';
import { configOf, DEARER, FARE_TEST, FARES } from './fares.js';
import { fileRef, projectOptions, runnerOn } from './places.js';

test.each([
  ['throws', 'throw new Error(`No timetable in ${process.cwd()}/data`);', 'No timetable in data'],
  [
    'ends the process',
    "console.error('\\u001B[31mNo licence\\u001B[39m'); process.exit(1);",
    'Vitest did not start. No licence',
  ],
])('a config that %s is a failure to start, and leaves no copy', async (_, config, message) => {
  const options = projectOptions({ 'vitest.config.js': config });
  await expect(openRunner(options)).rejects.toMatchObject({ name: 'StartError', message });
  expect(options.copies()).toEqual([]);
});

test('global setup runs anew on a restart, on the overlay and without its earlier files, and is torn down each time', async () => {
  const notes = scratchFolder();
  const setup = `import fs from 'node:fs';
import { fare } from './fare.js';
const note = (text) => fs.appendFileSync(${JSON.stringify(path.join(notes, 'log'))}, text);
export default () => {
  fs.mkdirSync('database');
  note('up at ' + fare);
  return () => note(', down. ');
};`;
  const runner = await runnerOn(
    projectOptions({ ...FARES, 'setup.js': setup, ...configOf({ globalSetup: 'setup.js' }) }),
  );
  const probesHit = await runner.restart(DEARER, { size: 40, files: {} });
  await runner.close();
  expect({ probesHit, log: read(notes, 'log') }).toEqual({
    probesHit: [],
    log: 'up at 4, down. up at 5, down. ',
  });
});

test('a run of several files has a global setup of its own, torn down once', async () => {
  const log = path.join(scratchFolder(), 'log');
  const note = (text) => `fs.appendFileSync(${JSON.stringify(log)}, '${text} ')`;
  const setup = `import fs from 'node:fs';\nexport default () => (${note('up')}, () => ${note('down')});`;
  const runner = await runnerOn(
    projectOptions({ ...FARES, 'setup.js': setup, ...configOf({ globalSetup: 'setup.js' }) }),
  );
  await runner.runTogether([FARE_TEST]);
  await runner.close();
  expect(read(path.dirname(log), 'log')).toBe('up down up down ');
});

test('Vitest starts again for the trial after one that killed its worker', async () => {
  const runner = await runnerOn(projectOptions(FARES));
  const fatal = new Map([['fare.js', "process.kill(process.pid, 'SIGKILL');"]]);
  const results = [await runner.run({ file: FARE_TEST, overlay: fatal }), await runner.run({ file: FARE_TEST })];
  expect(results).toMatchObject([{ end: 'died' }, { end: 'done', tests: [{ state: 'passed' }] }]);
});

test('files that run together see what earlier ones wrote, which is undone afterwards', async () => {
  const testOf = (body) =>
    `import fs from 'node:fs';\nimport { test } from 'vitest';\ntest('uses the fare', () => { ${body} });`;
  const files = {
    ...FARES,
    'writes.test.js': testOf("fs.rmSync('fare.js')"),
    'reads.test.js': testOf("fs.readFileSync(process.cwd() + '/fare.js')"),
  };
  const runner = await runnerOn(projectOptions(files));
  const failed = await runner.runTogether(['writes.test.js', 'reads.test.js'].map(fileRef));
  expect(failed).toEqual([
    { ...fileRef('reads.test.js'), index: 0, error: "ENOENT: no such file or directory, open 'fare.js'" },
  ]);
  expect(read(runner.dir, 'fare.js')).toBe(FARES['fare.js']);
});
