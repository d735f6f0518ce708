import { testFileOf } from '../../src/mutation/judge/attempt.js';

/** Plain data in the shapes that a runner gives. */

const TRUSTED = { probed: true, warm: true, noisy: false, unreliable: [], doubted: [], selectable: true };

export const fileRef = (file, project = '') => ({ file, project });

export const failed = (kind = 'assertion', more = {}) => ({
  state: 'failed',
  error: { kind, message: `A failure by ${kind}.` },
  ...more,
});

/** Each test is its state, or the fields in which it differs from one that passed. */
export function resultOf(tests, more = {}) {
  const results = tests.map((test, index) => ({
    index,
    path: [`case ${index}`],
    line: index + 1,
    state: 'passed',
    ms: 0,
    ...(typeof test === 'string' ? { state: test } : test),
  }));
  const ran = results.filter(({ state }) => state !== 'skipped').map(({ index }) => index);
  return {
    end: 'done',
    tests: results,
    ran,
    errors: [],
    fresh: true,
    effects: [],
    outside: [],
    watched: 0,
    staleCode: false,
    loopRounds: 0,
    ms: 0,
    memoryMb: 0,
    ...more,
  };
}

export function dryRunOf(file, result, trust = {}) {
  return { ...TRUSTED, file: fileRef(file), result, fingerprint: file, ...trust };
}

/** The counts of a test that hit each of these probes once. */
export const hitting = (...probes) => ({ counts: probes.flatMap((probe) => [probe, 1]) });

export const KILLED = { status: 'killed', test: 0, how: 'assertion', credited: true };
export const SURVIVED = { status: 'survived' };

/** Every test that passes is effective, unless it is `hollow`. */
export function testFileFrom(dryRun, hollow = []) {
  const passed = dryRun.result.tests.filter(({ state }) => state === 'passed').map(({ index }) => index);
  return testFileOf(
    dryRun,
    new Set(passed.filter((index) => !hollow.includes(index) && !dryRun.unreliable.includes(index))),
  );
}
