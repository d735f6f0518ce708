import { once } from 'node:events';
import net from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { advanceCycle, startCycle } from '../../src/tdd/index.js';
import { makeProject, read, writeFiles } from '../support/project.js';
import { FEE, IMPL, PER_DAY, TEST, testFile } from './support.js';

const start = (dir, options) =>
  startCycle({ dir, behavior: 'charges a late fee', impl: IMPL, test: TEST, workers: 1, ...options });

/** A test file that calls a server outside its process, and then does `last`. */
async function sharingServer() {
  const server = net.createServer((socket) => socket.on('error', () => {}).end()).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const call = `await new Promise((done) => net.connect(${server.address().port}, '127.0.0.1').on('error', done).on('close', done));`;
  return (last) => testFile(`it('calls', async () => { ${call} ${last} });`, "import net from 'node:net';");
}

/** How many files were done before each run. */
async function runsOfStart(files) {
  const runs = [];
  const onProgress = ({ step, done }) => step === 'run' && runs.push(done);
  const { warnings } = await start(makeProject(files), { onProgress });
  return { runs, warnings };
}

it('repeats only a file that failed beside others while it shared something with them', async () => {
  const sharing = await sharingServer();
  const { runs, warnings } = await runsOfStart({
    'test/busy.test.ts': sharing("throw new Error('busy');"),
    'test/calm.test.ts': sharing(''),
    'test/died.test.ts': testFile("it('dies', () => process.kill(process.pid, 'SIGKILL'));", ''),
  });

  expect(runs).toEqual([0, 1, 2, 3]);
  expect(warnings).toEqual([expect.stringMatching(/busy.test.ts:4 "calls": busy, test\/died.test.ts/)]);
});

it('does not repeat a file that failed alone', async () => {
  const sharing = await sharingServer();

  expect((await runsOfStart({ 'test/busy.test.ts': sharing("throw new Error('busy');") })).runs).toEqual([0]);
});

it('ties each result to its written test, and gives no id to a test that the text does not show', async () => {
  const dir = makeProject({
    [IMPL]: FEE.replace('2', '0'),
    'test/cases.ts': testFile("export const addCase = () => it('shared case', () => expect(fee(1)).toBe(2));"),
  });
  await start(dir);
  const imports = "import { fee } from '../src/fee.js';\nimport { addCase } from './cases.js';";
  writeFiles(dir, { [TEST]: testFile(`${PER_DAY}\naddCase();`, imports) });
  await advanceCycle('red', { dir });

  const [{ red, snapshots }] = JSON.parse(read(dir, '.sdd/fee/tdd-state.json')).cycles;
  expect(red.tests).toMatchObject([
    { name: 'charges by the day', testId: snapshots.last.written[0].id, error: expect.stringContaining('to be 6') },
    { name: 'shared case', testId: null },
  ]);
});

it('lets an interruption through instead of blaming Vitest for not starting', async () => {
  const interruption = new Error('interrupted');

  await expect(start(makeProject({}), { signal: AbortSignal.abort(interruption) })).rejects.toBe(interruption);
});
