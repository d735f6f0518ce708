import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { runTrials } from '../../src/runner/run-trials.js';
import { read, writeFiles } from '../support/project.js';
import { fileRef, projectOptions, stageOn } from './places.js';
import { crash, EXITS, finished, hostWithoutWorker, PASSED, scriptedHost, SILENCE } from './scripted-host.js';

// Written in one piece, Vitest would take the comment as meant for this file.
const IN_A_PAGE = ['// @vitest', 'environment jsdom'].join('-');
const FILES = { 'fare.js': 'four', 'fare.test.js': '', 'zone.test.js': '', 'map.test.js': IN_A_PAGE };
const FREE = new Map([['fare.js', 'free']]);
const COLD = { file: fileRef('fare.test.js') };
const [FARE, ZONE, MAP] = ['fare', 'zone', 'map'].map((name) => ({ file: fileRef(`${name}.test.js`), warm: true }));
const borrowing = (trial) => ({ ...trial, borrow: true });
const WORKER_GROWTH_MB = 350;
const INTERRUPTED = new Error('Interrupted');

/** `hostEnds` notes each time that the host was closed. */
async function trialsWith({ child: ownChild, onStart = () => {}, options: extra, ...script } = {}) {
  const options = projectOptions(FILES, extra);
  const stage = await stageOn(options);
  const { places } = stage.surroundings;
  const { child, server, workers } = scriptedHost(places, script);
  const hostEnds = [];
  const host = {
    acts: [],
    ownPermit: () => [],
    running: async () => (onStart(), ownChild ?? child),
    close: async () => hostEnds.push('closed'),
  };
  return { ...runTrials(stage, host, server, ({ warm }) => warm === true, options), places, workers, hostEnds };
}

describe('choosing a worker', { timeout: 10_000 }, () => {
  test.each([
    ['cold trials get one each', [COLD, COLD], [1, 1]],
    ['warm trials of a file share one', [FARE, FARE], [2]],
    ['a cold trial does not take a warm one', [FARE, COLD], [1, 1]],
    ['a warm trial does not take a cold one', [COLD, FARE], [1, 1]],
    ['another file gets its own', [FARE, ZONE], [1, 1]],
    [
      'the same file in another project gets its own',
      [FARE, borrowing({ ...FARE, file: { ...FARE.file, project: 'web' } })],
      [1, 1],
    ],
    ['another overlay gets its own', [FARE, { ...FARE, overlay: FREE }, { ...FARE, overlay: FREE }], [1, 2]],
    ['a file may borrow one', [FARE, borrowing(ZONE), borrowing(FARE)], [3]],
    ['a file does not borrow one from another environment', [FARE, borrowing(MAP)], [1, 1]],
    ['one that was lent out serves only those that would borrow', [FARE, borrowing(ZONE), FARE], [2, 1]],
  ])('%s', async (_, trials, trialsPerWorker) => {
    const { run, workers } = await trialsWith();
    for (const trial of trials) await run(trial);
    expect(workers.map((worker) => worker.trials.length)).toEqual(trialsPerWorker);
  });

  test('a trial would borrow only the live worker of another file in its environment', async () => {
    const { run, wouldBorrow } = await trialsWith();
    expect(wouldBorrow(borrowing(ZONE))).toBe(false);
    await run(FARE);
    expect([borrowing(ZONE), ZONE, borrowing(FARE), borrowing(MAP)].map(wouldBorrow)).toEqual([
      true,
      false,
      false,
      false,
    ]);
  });

  test.each([
    [WORKER_GROWTH_MB, [3]],
    [WORKER_GROWTH_MB + 1, [2, 1]],
  ])('after a growth of %i MB, workers have run %j trials', async (grownMb, trialsPerWorker) => {
    const { run, workers } = await trialsWith({
      answers: [finished(), finished({ memoryMb: PASSED.memoryMb + grownMb })],
    });
    for (const trial of [FARE, FARE, FARE]) await run(trial);
    expect(workers.map((worker) => worker.trials.length)).toEqual(trialsPerWorker);
  });
});

describe('starting a trial', { timeout: 10_000 }, () => {
  test('the worker is told the order, the probes and the files that the overlay changed', async () => {
    const { run, workers, places } = await trialsWith();
    const steering = { tests: [1, 0], shuffleSeed: 9, probes: { size: 40 }, bailExcept: [1] };
    await run({ ...COLD, ...steering, overlay: FREE });
    expect(workers[0].request).toEqual({ file: COLD.file, invalidate: [path.join(places.dir, 'fare.js')] });
    expect(workers[0].trials).toEqual([{ ...steering, file: path.join(places.dir, 'fare.test.js'), last: true }]);
  });

  test.each([
    [0, '{"size":40,"mutant":0}'],
    [undefined, '{"size":40,"mutant":-1}'],
  ])('child processes are told of the mutant %s', async (mutant, told) => {
    const { run, places } = await trialsWith();
    await run({ ...FARE, probes: { size: 40, mutant } });
    expect(read(places.scratch, 'mutant.json')).toBe(told);
  });

  test('a worker that does not come up is a trial that died, and costs the host', async () => {
    const { run, hostEnds } = await trialsWith({ child: hostWithoutWorker({ failed: 'Cannot find package jsdom' }) });
    expect(await run(MAP)).toEqual({
      ...PASSED,
      end: 'died',
      errors: [crash('Cannot find package jsdom')],
      fresh: true,
      ms: 0,
      memoryMb: 0,
      outside: [],
    });
    expect(hostEnds).toEqual(['closed']);
  });

  test.each([
    ['hung', { patienceMs: 100, extraMemoryMb: 1024 }],
    ['out-of-memory', {}],
  ])('where no memory is allowed, a silent trial ends as %s with the limits %j', async (end, limits) => {
    const { run } = await trialsWith({ answers: [SILENCE], options: { config: { memoryLimitMb: 0 } } });
    expect((await run({ ...FARE, ...limits })).end).toBe(end);
  });
});

describe('after a trial', { timeout: 10_000 }, () => {
  const TIMED_OUT = { error: { message: 'Test timed out in 5000ms.', kind: 'timeout' } };

  test.each([
    ['a worker that died', EXITS, ['closed']],
    [
      'a timeout in a file that started processes',
      finished({ effects: ['spawns'], tests: [{}, TIMED_OUT] }),
      ['closed'],
    ],
    ['a timeout alone', finished({ tests: [TIMED_OUT] }), []],
    [
      'a crash in a file that started processes',
      finished({ effects: ['spawns'], tests: [{ error: crash('No git') }] }),
      [],
    ],
    ['a loop that was ended from inside', finished({ end: 'endless-loop' }), []],
  ])('whether the host is closed for %s', async (_, answer, ends) => {
    const { run, hostEnds } = await trialsWith({ answers: [answer] });
    await run(FARE);
    expect(hostEnds).toEqual(ends);
  });

  test.each([
    ['writes', finished({ effects: ['writes'] }), 'four'],
    ['starts processes', finished({ effects: ['spawns'] }), 'four'],
    ['is the first of its worker', finished({ fresh: true }), 'four'],
    ['dies', EXITS, 'four'],
    ['only reads', finished({ effects: ['reads'] }), 'spoilt'],
  ])('whether the copy is looked over when it %s', async (_, answer, fare) => {
    const { run, places } = await trialsWith({ answers: [finished(), answer] });
    await run(FARE);
    writeFiles(places.dir, { 'fare.js': 'spoilt' });
    await run(FARE);
    expect(read(places.dir, 'fare.js')).toBe(fare);
  });

  test.each([
    ['cold', COLD, [crash('A timer threw')]],
    ['warm', FARE, []],
  ])('whether a %s one has the errors of its shutdown', async (_, trial, errors) => {
    const { run } = await trialsWith({ ended: [crash('A timer threw')] });
    expect((await run(trial)).errors).toEqual(errors);
  });

  test('the probes that other processes hit are part of the result', async () => {
    const { run, places } = await trialsWith();
    const probe = 12;
    fs.appendFileSync(places.outsideLog, `${probe}\n`);
    expect(await run(FARE)).toEqual({ ...PASSED, outside: [probe] });
  });

  test('a worker that will not end is killed with its host', async () => {
    const { run, endWorker, hostEnds } = await trialsWith({ ended: null });
    await run(FARE);
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    const ending = endWorker();
    await vi.runAllTimersAsync();
    expect([await ending, hostEnds]).toEqual([[], ['closed']]);
  });
});

describe('an interrupted review', { timeout: 10_000 }, () => {
  test('starts no worker', async () => {
    const { run, workers } = await trialsWith({ options: { signal: AbortSignal.abort(INTERRUPTED) } });
    await expect(run(FARE)).rejects.toBe(INTERRUPTED);
    expect(workers).toEqual([]);
  });

  test('starts no worker once its host is up', async () => {
    const review = new AbortController();
    const { run, workers } = await trialsWith({
      options: { signal: review.signal },
      onStart: () => review.abort(INTERRUPTED),
    });
    await expect(run(FARE)).rejects.toBe(INTERRUPTED);
    expect(workers).toEqual([]);
  });

  test('gives no result for the trial that was running', async () => {
    const review = new AbortController();
    const { run } = await trialsWith({ options: { signal: review.signal } });
    await run(FARE);
    const running = run(FARE);
    review.abort(INTERRUPTED);
    await expect(running).rejects.toBe(INTERRUPTED);
  });
});
