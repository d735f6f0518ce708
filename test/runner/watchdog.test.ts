import fs from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { readHeartbeat, watchWorker } from '../../src/runner/watchdog.js';
import { scratchFolder } from '../support/project.js';
import { NO_SUCH_PROCESS } from './processes.js';

const PATIENCE_MS = 2000;
const heartbeatFile = () => path.join(scratchFolder(), 'heartbeat');

function watch(pid, heartbeat, memoryMb) {
  const watchdog = watchWorker(pid, heartbeat, { patienceMs: PATIENCE_MS, memoryMb });
  const alarmAfter = async (ms) => {
    await vi.advanceTimersByTimeAsync(ms);
    return Promise.race([watchdog.alarm, 'no alarm']);
  };
  return { ...watchdog, alarmAfter };
}

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test.each([
  [PATIENCE_MS, 'no alarm'],
  [PATIENCE_MS + 1000, 'hung'],
])('a worker that is quiet for %i ms, with its memory just at the limit, raises: %s', async (quietMs, alarm) => {
  expect(await watch(NO_SUCH_PROCESS, heartbeatFile(), 0).alarmAfter(quietMs)).toBe(alarm);
});

test('each test that starts renews the patience', async () => {
  const heartbeat = heartbeatFile();
  const { alarmAfter } = watch(NO_SUCH_PROCESS, heartbeat, 0);
  await alarmAfter(PATIENCE_MS);
  fs.writeFileSync(heartbeat, Int32Array.of(1, 0));
  expect([await alarmAfter(PATIENCE_MS), await alarmAfter(PATIENCE_MS)]).toEqual(['no alarm', 'hung']);
});

test('a process that holds more than its limit is out of memory, and its peak is kept', async () => {
  const limitMb = 1;
  const { alarmAfter, peakMb } = watch(process.pid, heartbeatFile(), limitMb);
  expect(await alarmAfter(PATIENCE_MS)).toBe('out-of-memory');
  expect(peakMb()).toBeGreaterThan(limitMb);
});

test('a watchdog that was stopped raises no alarm', async () => {
  const { alarmAfter, stop } = watch(NO_SUCH_PROCESS, heartbeatFile(), 0);
  stop();
  expect(await alarmAfter(2 * PATIENCE_MS)).toBe('no alarm');
});

test.each([
  { written: [7, 0], read: { beat: 7, test: 0 } },
  { written: [7, -1], read: { beat: 7 } },
  { written: [7], read: {} },
])('the heartbeat $written reads as $read', ({ written, read }) => {
  const heartbeat = heartbeatFile();
  fs.writeFileSync(heartbeat, Int32Array.from(written));
  expect(readHeartbeat(heartbeat)).toEqual(read);
});
