import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runSearch } from '../../src/suggest/run-search.js';
import { readLog, writeLog } from '../../src/suggest/worker/log.js';
import { scratchFolder } from '../support/project.js';
import { environmentLine, findingOf } from './findings.js';
import { call, COMPLETES, FILE } from './scenarios.js';

const TARGETS = ['first', 'second', 'third'].map((id, index) => ({ id, probes: { switch: index } }));
const FIRST = findingOf([call(0, 'ship')], COMPLETES, { kills: ['first'] });
const SECOND = findingOf([call(0, 'pack')], COMPLETES, { kills: ['second'] });
const TRIED = { reached: 3, finished: true };
const found = (finding) => ({ kind: 'finding', finding });
const ended = (findings, ...ids) => ({ kind: 'end', findings, attempts: new Map(ids.map((id) => [id, TRIED])) });

/** Searches with a worker that plays the given trials, the last one over and over. */
async function searched(trials, { deadline = Infinity, environment } = {}) {
  const outbox = scratchFolder();
  const jobs = [];
  const drivers = [];
  async function run({ file, overlay }) {
    const { notes = [], running, ...result } = trials[jobs.length] ?? trials.at(-1);
    const [job] = readLog(path.join(outbox, 'job.log'));
    jobs.push(`${job.seed}: ${job.targets.map(({ id }) => id).join(' ')}`);
    drivers.push(overlay.get(file.file));
    for (const note of notes) {
      writeLog(path.join(outbox, 'note'), note);
      fs.appendFileSync(job.notesFile, fs.readFileSync(path.join(outbox, 'note')));
    }
    if (running !== undefined) fs.writeFileSync(job.runningFile, `${running}   `);
    return { end: 'done', errors: [], tests: [], ...result };
  }
  const place = { file: { file: 'shop.test.ts' }, environment, instrumented: new Map() };
  const result = await runSearch({ outbox, run }, place, { targets: TARGETS, seed: 1, deadline, modules: [FILE] });
  return { ...result, jobs, drivers };
}

test('takes the last word of a search that ends', async () => {
  const { findings, attempts, failure } = await searched([
    { notes: [found(FIRST), ended([SECOND], 'first', 'second')] },
  ]);

  expect([findings, Object.fromEntries(attempts), failure]).toEqual([
    [SECOND],
    { first: TRIED, second: TRIED },
    undefined,
  ]);
});

test('keeps what was found before a mutant hung, and searches on for the others', async () => {
  const trials = [{ notes: [found(FIRST)], running: 2, end: 'hung' }, { notes: [ended([SECOND], 'second')] }];

  const { findings, attempts, jobs } = await searched(trials);

  expect({ findings, attempts: Object.fromEntries(attempts), jobs }).toEqual({
    findings: [FIRST, SECOND],
    attempts: { second: TRIED, third: { reached: 1, finished: true, obstacle: 'never-ends' } },
    jobs: ['1: first second third', '2: second'],
  });
});

test('drops a finding that calls a function which is banned later', async () => {
  const ban = { kind: 'ban', ban: { callee: `${FILE}#ship`, touches: 'files' } };

  expect((await searched([{ notes: [found(FIRST), found(SECOND), ban] }])).findings).toEqual([SECOND]);
});

test.each([
  ['a call ended the process', 4, { end: 'died' }],
  ['a call ran out of memory', 1, { end: 'out-of-memory', notes: [found(FIRST), found(SECOND)], running: 2 }],
  ['No such module', 2, { errors: [{ message: 'No such module\n  at shop.ts' }] }],
  ['Bad set-up', 2, { tests: [{}, { error: { message: 'Bad set-up' } }] }],
  ['it did not finish', 2, {}],
])('gives up with "%s" after %i trials', async (why, count, trial) => {
  const { failure, jobs } = await searched([trial]);

  expect([failure, jobs.length]).toEqual([why, count]);
});

test.each([
  [0, 0],
  [1, 1],
])('with %i ms left, starts %i trials', async (leftMs, count) => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());

  expect((await searched([{ notes: [ended([])] }], { deadline: Date.now() + leftMs })).jobs).toHaveLength(count);
});

test("searches in the environment of the project's test, with imports from its folder", async () => {
  const { drivers } = await searched([{}], { environment: 'jsdom' });

  expect(drivers[0].match(/^\/\/.*|import\(.*?\)/g)).toEqual([environmentLine('jsdom'), 'import("./src/shop.ts")']);
});
