import { expect, test } from 'vitest';
import { borrowWorker } from '../../src/mutation/judge/borrow.js';
import { checksAdult, openCourt } from './court.js';
import { taking } from './memory-runner.js';

/** The last file to run leaves its worker behind, with a currency set in it. */
const LENDER = { tests: { 'sets the currency': ({ worker }) => void (worker.currency = 'EUR') } };

async function besideLender(borrower) {
  const { runner, juries, court } = await openCourt({ 'test/adult.test.js': borrower, 'test/fare.test.js': LENDER });
  return { runner, jury: juries[0], code: court.code };
}

test.each([
  ['repeats its first run there', true, { tests: { admits: checksAdult } }],
  ['takes 600 ms', true, { tests: { admits: taking(300), refuses: taking(300) } }],
  ['takes 601 ms', false, { tests: { admits: taking(300), refuses: taking(301) } }],
  ['has noisy counts', false, { tests: { admits: checksAdult }, trust: { noisy: true } }],
  ['fails there', false, { tests: { 'has no currency': ({ worker }) => !worker.currency } }],
  ['takes another path there', false, { tests: { admits: ({ worker, isAdult }) => worker.currency ?? isAdult(30) } }],
  [
    'runs code of an earlier trial there',
    false,
    { tests: { admits: ({ reused, runStaleCode }) => !reused || runStaleCode() } },
  ],
])('whether a used worker is lent to a file that %s is %s', async (_what, expected, borrower) => {
  const { runner, jury, code } = await besideLender(borrower);

  expect(await borrowWorker(runner, jury, code)).toBe(expected);
});

test('a file is checked only the first time that it meets a worker', async () => {
  const { runner, jury, code } = await besideLender({ tests: { admits: checksAdult } });

  const answers = [await borrowWorker(runner, jury, code), await borrowWorker(runner, jury, code)];

  expect(answers).toEqual([true, true]);
  expect(runner.cost.trials).toBe(1);
});

test('a file that failed the check never borrows again, and the worker is ended', async () => {
  const { runner, jury, code } = await besideLender({ tests: { 'has no currency': ({ worker }) => !worker.currency } });

  const answers = [await borrowWorker(runner, jury, code), await borrowWorker(runner, jury, code)];
  const next = await runner.run({ file: jury.baseline.file, overlay: code.texts, warm: true, borrow: true });

  expect(answers).toEqual([false, false]);
  expect(next.fresh).toBe(true);
});
