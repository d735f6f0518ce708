import { expect, test } from 'vitest';
import { afterTrial, driverText, needsTrial, searchResult, startSearch } from '../../src/search/run-search.js';
import { candidateOf, environmentLine } from './candidates.js';
import { call, COMPLETES, FILE } from './scenarios.js';

const TARGETS = ['first', 'second', 'third'].map((id, index) => ({ id, probes: { switch: index } }));
const FIRST = candidateOf([call(0, 'ship')], COMPLETES, { kills: ['first'] });
const SECOND = candidateOf([call(0, 'pack')], COMPLETES, { kills: ['second'] });
const TRIED = { reached: 3, finished: true };
const found = (candidate) => ({ kind: 'candidate', candidate });
const ended = (candidates, ...ids) => ({ kind: 'end', candidates, attempts: new Map(ids.map((id) => [id, TRIED])) });

/** Takes in the given trials, the last one over and over, for as long as the search wants another. */
function searched(trials) {
  const jobs = [];
  let progress = startSearch(TARGETS);
  while (needsTrial(progress, Infinity)) {
    const { notes = [], running = -1, ...result } = trials[jobs.length] ?? trials.at(-1);
    jobs.push(`${progress.fakeSecrets}: ${progress.targets.map(({ id }) => id).join(' ')}`);
    progress = afterTrial(progress, { notes, running, result: { end: 'done', errors: [], tests: [], ...result } });
  }
  return { ...searchResult(progress), jobs };
}

test('takes the last word of a search that ends', () => {
  const { candidates, attempts, failure } = searched([{ notes: [found(FIRST), ended([SECOND], 'first', 'second')] }]);

  expect([candidates, Object.fromEntries(attempts), failure]).toEqual([
    [SECOND],
    { first: TRIED, second: TRIED },
    undefined,
  ]);
});

test('keeps what was found before a mutant hung, and searches on for the others', () => {
  const trials = [{ notes: [found(FIRST)], running: 2, end: 'hung' }, { notes: [ended([SECOND], 'second')] }];

  const { candidates, attempts, jobs } = searched(trials);

  expect({ candidates, attempts: Object.fromEntries(attempts), jobs }).toEqual({
    candidates: [FIRST, SECOND],
    attempts: { second: TRIED, third: { reached: 1, finished: true, obstacle: 'never-ends' } },
    jobs: ['unlike: first second third', 'unlike: second'],
  });
});

test('drops a candidate that calls a function which is banned later', () => {
  const ban = { kind: 'ban', ban: { callee: `${FILE}#ship`, touches: 'files' } };

  expect(searched([{ notes: [found(FIRST), found(SECOND), ban] }]).candidates).toEqual([SECOND]);
});

test.each([
  ['a call ended the process', 4, { end: 'died' }],
  ['a call ran out of memory', 1, { end: 'out-of-memory', notes: [found(FIRST), found(SECOND)], running: 2 }],
  ['No such module', 2, { errors: [{ message: 'No such module\n  at shop.ts' }] }],
  ['Bad set-up', 2, { tests: [{}, { error: { message: 'Bad set-up' } }] }],
  ['it did not finish', 2, {}],
])('gives up with "%s" after %i trials', (why, count, trial) => {
  const { failure, jobs } = searched([trial]);

  expect([failure, jobs.length]).toEqual([why, count]);
});

test('tries fake secrets of the real length when the code will not load with others', () => {
  const refusal = { kind: 'end', candidates: [], attempts: new Map([['first', { obstacle: 'will-not-load' }]]) };

  expect(searched([{ notes: [refusal] }]).jobs).toEqual(['unlike: first second third', 'alike: first second third']);
});

test('starts a trial only while there is time left', () => {
  expect([0, 1].map((leftMs) => needsTrial(startSearch(TARGETS), leftMs))).toEqual([false, true]);
});

test("searches in the environment of the project's test, with imports from its folder", () => {
  const place = { framework: 'vitest', file: { file: 'shop.test.ts' }, environment: 'jsdom' };
  const text = driverText(place, { targets: TARGETS, modules: [FILE] }, 'job.log');

  expect(text.match(/^\/\/.*|import\(.*?\)/g)).toEqual([environmentLine('jsdom'), 'import("./src/shop.ts")']);
});
