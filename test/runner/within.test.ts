import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { within } from '../../src/model/within.js';

const LIMIT_MS = 500;

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('a value that comes in time is given, and no timer is left to keep the process alive', async () => {
  expect([await within(LIMIT_MS, Promise.resolve('ready')), vi.getTimerCount()]).toEqual(['ready', 0]);
});

test('a failure that comes in time is passed on', async () => {
  await expect(within(LIMIT_MS, Promise.reject(new Error('no config')))).rejects.toThrow('no config');
});

test('a value that comes too late is not waited for', async () => {
  const waiting = within(LIMIT_MS, new Promise((resolve) => setTimeout(resolve, LIMIT_MS + 1, 'ready')));
  await vi.runAllTimersAsync();
  expect(await waiting).toBe(undefined);
});
