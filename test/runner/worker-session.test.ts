import fs from 'node:fs';
import net from 'node:net';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { prepareSurroundings } from '../../src/runner/surroundings.js';
import { startWorker } from '../../src/runner/worker-session.js';
import { scratchFolder } from '../support/project.js';
import { fileRef } from './places.js';
import { crash, EXITS, finished, hostWithoutWorker, PASSED, scriptedHost, SILENCE } from './scripted-host.js';

const REQUEST = { file: fileRef('fare.test.js'), invalidate: [] };
const TRIAL = { file: '/tram/fare.test.js', last: false };
const LIMITS = { patienceMs: 60_000, memoryMb: 1024 };

async function sessionWith(script) {
  const scratch = scratchFolder();
  const { places } = prepareSurroundings({ scratch, dir: scratch, copiedPath: (text) => text });
  const { child, server, workers } = scriptedHost(places, script);
  return {
    session: await startWorker(child, server, { places, pidOf: (pid) => pid }, REQUEST),
    worker: workers[0],
    places,
  };
}

function fakeTimeouts() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
}

describe('a worker that does not come up', { timeout: 10_000 }, () => {
  test.each([
    [{ ended: [crash('Cannot find package jsdom')] }, 'Cannot find package jsdom'],
    [{ ended: [] }, 'Vitest did not start a worker. Out of handles'],
    [{ failed: 'Vitest has no project named "web".\n' }, 'Vitest has no project named "web".'],
    [undefined, 'Vitest exited. Out of handles'],
  ])('is explained by the reply %j', async (reply, message) => {
    expect(await startWorker(hostWithoutWorker(reply, 'Out of handles'), net.createServer(), {}, REQUEST)).toEqual([
      crash(message),
    ]);
  });

  test('is given up when the host never replies', async () => {
    fakeTimeouts();
    const starting = startWorker(hostWithoutWorker(new Promise(() => {})), net.createServer(), {}, REQUEST);
    await vi.runAllTimersAsync();
    expect(await starting).toEqual([crash('Vitest did not start a worker.')]);
  });

  test('is reported when it connects and leaves without a word', async () => {
    expect((await sessionWith({ greets: false })).session).toEqual([crash('The worker exited as it started.')]);
  });
});

describe('a running worker', { timeout: 10_000 }, () => {
  test('is sent the trial and gives its result', async () => {
    const { session, worker } = await sessionWith({});
    expect(await session.run(TRIAL, LIMITS)).toEqual(PASSED);
    expect(worker).toMatchObject({ request: REQUEST, trials: [TRIAL] });
  });

  test('ends with the errors of its shutdown', async () => {
    const { session } = await sessionWith({ ended: [crash('A timer threw')] });
    expect(await session.end()).toEqual([crash('A timer threw')]);
  });

  test.each([
    ['exits', EXITS, LIMITS, 'died'],
    ['says that it is stuck', { stuck: true }, LIMITS, 'hung'],
    ['outlasts the patience', SILENCE, { ...LIMITS, patienceMs: 0 }, 'hung'],
    ['outgrows the memory limit', SILENCE, { ...LIMITS, memoryMb: 0 }, 'out-of-memory'],
  ])('is killed when it %s, and the test that it was in is named', async (_, answer, limits, end) => {
    const stoppedIn = 3;
    const { session, worker, places } = await sessionWith({ answers: [answer] });
    fs.writeFileSync(places.heartbeat, Int32Array.of(1, stoppedIn));
    expect(await session.run(TRIAL, limits)).toEqual({
      ...PASSED,
      end,
      stoppedIn,
      fresh: true,
      memoryMb: 0,
      ms: expect.any(Number),
    });
    expect(await worker.process.ended).toBe('SIGKILL');
  });

  test('is not fresh when its process has gone in its second trial', async () => {
    const { session, worker } = await sessionWith({ answers: [finished(), EXITS] });
    await session.run(TRIAL, LIMITS);
    worker.process.dismiss();
    await worker.process.ended;
    expect(await session.run(TRIAL, LIMITS)).toMatchObject({ end: 'died', fresh: false });
  });

  test.each([
    ['was killed is given up', 1000, EXITS, null],
    ['is well is still waited for', 1000, finished(), 'still waiting'],
    ['is well is given up', 15_000, finished(), null],
  ])('that %s after %i ms without word of its end', async (_, waitedMs, answer, outcome) => {
    const { session } = await sessionWith({ answers: [answer], ended: null });
    await session.run(TRIAL, LIMITS);
    fakeTimeouts();
    const ending = session.end();
    await vi.advanceTimersByTimeAsync(waitedMs);
    expect(await Promise.race([ending, 'still waiting'])).toBe(outcome);
  });
});
