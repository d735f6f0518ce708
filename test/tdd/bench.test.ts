import { expect, it } from 'vitest';
import { loadOptions, runFiles, tryOpening } from '../../src/tdd/run-tests.js';
import { makeProject } from '../support/project.js';
import { assertion, benchOf, crash } from './results.js';
import { ON_TIME, PER_DAY, TEST, testFile } from './support.js';

const OTHER = 'test/on-time.test.ts';
const FILES = { [TEST]: testFile(PER_DAY), [OTHER]: testFile(ON_TIME) };

/** A runnable whose trials end as `change` says, given how many that file has had before. */
function benchWhere(change) {
  const runnable = benchOf(FILES);
  const { run } = runnable.pool.first;
  const tried = [];
  runnable.pool.first.run = async (trial) => {
    const earlier = tried.filter((file) => file === trial.file.file).length;
    tried.push(trial.file.file);
    return { ...(await run(trial)), ...change(earlier) };
  };
  return { runnable, tried };
}

it('ties each result of the chosen file to its written test, and keeps the whole error', async () => {
  const thrown = assertion('expected 5 to be 6');
  const runnable = benchOf(FILES, { 'charges by the day': thrown });
  const testId = runnable.testFiles[0].tests[0].id;
  const ran = {
    file: TEST,
    line: 4,
    name: 'charges by the day',
    testId,
    state: 'failed',
    error: thrown.message,
    thrown,
    reach: null,
  };
  expect(await runFiles(runnable, { only: [TEST] })).toEqual([
    { file: TEST, project: '', tests: [ran], errors: [], thrown: [], reach: null, loaded: [] },
  ]);
});

it('gives no id to a test that the text does not show', async () => {
  const { runnable } = benchWhere(() => ({
    tests: [{ index: 0, path: ['shared case'], line: 90, state: 'passed' }],
    modules: ['src/fee.ts'],
  }));
  expect(await runFiles(runnable, { only: [TEST] })).toMatchObject([
    { tests: [{ name: 'shared case', testId: null }], loaded: ['src/fee.ts'] },
  ]);
});

it('reports a worker that died as a crash of the file', async () => {
  const { runnable } = benchWhere(() => ({ end: 'died', tests: [] }));
  const [{ errors, thrown }] = await runFiles(runnable, { only: [TEST] });
  expect(thrown).toEqual([{ name: 'Error', message: errors[0], kind: 'crash' }]);
});

it('reports progress before each file', async () => {
  const progress = [];
  await runFiles(benchOf(FILES), { only: [OTHER], onProgress: (step) => progress.push(step) });
  expect(progress).toEqual([{ step: 'run', done: 0, total: 1 }]);
});

it.each([
  [
    'failed beside others while it held a port',
    undefined,
    { effects: ['shared-resource'], errors: [crash('EADDRINUSE')] },
    [TEST, OTHER, TEST, OTHER],
    [],
  ],
  [
    'failed alone while it held a port',
    [TEST],
    { effects: ['shared-resource'], errors: [crash('EADDRINUSE')] },
    [TEST],
    ['EADDRINUSE'],
  ],
  ['passed while it held a port', undefined, { effects: ['shared-resource'] }, [TEST, OTHER], []],
  ['failed without a port', undefined, { errors: [crash('no rate')] }, [TEST, OTHER], ['no rate']],
])('decides whether to repeat a file that %s', async (_situation, only, firstTime, trials, errors) => {
  const { runnable, tried } = benchWhere((earlier) => (earlier === 0 ? firstTime : {}));
  const [run] = await runFiles(runnable, { only });
  expect({ trials: tried, errors: run.errors }).toEqual({ trials, errors });
});

it('lets an interruption through instead of blaming Vitest for not starting', async () => {
  const interruption = new Error('interrupted');
  const options = await loadOptions(makeProject(FILES), { workers: 1, signal: AbortSignal.abort(interruption) });
  await expect(tryOpening(options)).rejects.toBe(interruption);
});
