import { expect, test } from 'vitest';
import { flakeCause } from '../../src/independence/describe-findings.js';

test.each([
  ['Math.random() < 0.5', [], 'randomness'],
  ['crypto.randomUUID()', [], 'randomness'],
  ['Date.now() % 2', [], 'clock'],
  ['setTimeout(done, 5)', [], 'clock'],
  ['new Date(2020, 1)', [], 'unknown'],
  ['await fetch(url)', ['network'], 'network'],
  ['await fetch(url)', [], 'unknown'],
  ['readFileSync(lock)', ['reads'], 'shared file'],
  ['existsSync(lock) || Date.now()', ['writes'], 'shared file'],
  ['existsSync(lock) || Date.now()', [], 'clock'],
  ['Date.now() + Math.random()', [], 'randomness'],
  ['store.save()', ['writes', 'network'], 'network'],
  ['store.save()', ['writes'], 'shared file'],
  ['store.load()', ['reads'], 'unknown'],
])('`%s` with the effects %j points to the cause "%s"', (code, effects, cause) => {
  expect(flakeCause([code], effects)).toBe(cause);
});

test('the code nearest to the test decides', () => {
  expect(flakeCause(['isAdult(30)', 'Date.now()', 'Math.random()'], [])).toBe('clock');
});
