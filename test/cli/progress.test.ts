import { expect, test } from 'vitest';
import { createProgress } from '../../src/cli/progress.js';

/** What is written for events of the form [seconds since the start, step, done, total]. */
function writesFor(events, { isTTY = false, columns = 80, env = {} } = {}) {
  const writes = [];
  let seconds = 0;
  const progress = createProgress({ isTTY, columns, write: (text) => writes.push(text) }, { env, now: () => seconds * 1000 });
  for (const [time, step, done, total] of events) {
    seconds = time;
    progress.onProgress({ step, done, total });
  }
  progress.finish();
  return writes;
}

test('piped, writes a line for each step, one with the first estimate, and then one every 15 seconds', () => {
  const oneASecond = Array.from({ length: 41 }, (_, second) => [second, 'mutants', second, 60]);
  expect(writesFor([[0, 'prepare', 0, 1], ...oneASecond])).toEqual([
    'Reading the project\n',
    'Judging mutants: 0/60\n',
    'Judging mutants: 5/60, about 55 s left\n',
    'Judging mutants: 20/60, about 40 s left\n',
    'Judging mutants: 35/60, about 25 s left\n',
  ]);
});

test('leaves work that was done before the step began out of the estimate', () => {
  expect(writesFor([[0, 'mutants', 900, 1000], [60, 'mutants', 910, 1000]]).at(-1)).toBe('Judging mutants: 910/1000, about 9 min left\n');
});

test('on a terminal, redraws one line and clears it at the end', () => {
  expect(writesFor([[0, 'run', 0, 4], [3, 'run', 1, 4]], { isTTY: true })).toEqual([
    '\r\u001b[2KRunning the tests ░░░░░░░░░░░░░░░░░░░░ 0/4',
    '\r\u001b[2KRunning the tests █████░░░░░░░░░░░░░░░ 1/4, about 9 s left',
    '\r\u001b[2K',
  ]);
});

test('cuts the line to a narrow terminal, where a wrapped one could not be redrawn', () => {
  expect(writesFor([[0, 'run', 0, 4]], { isTTY: true, columns: 12 })[0]).toBe('\r\u001b[2KRunning the');
});

test.each([{ NO_COLOR: '1' }, { TERM: 'dumb' }])('writes no escape sequence under %j', (env) => {
  expect(writesFor([[0, 'run', 0, 4]], { isTTY: true, env })).toEqual(['Running the tests: 0/4\n']);
});
