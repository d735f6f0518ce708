import { expect, test } from 'vitest';
import { createProgress } from '../../src/cli/progress.js';

/** What is written for events of the form [seconds since the start, step, done, total]. */
function writesFor(events, { isTTY = false, columns = 80, env = {} } = {}) {
  const writes = [];
  let seconds = 0;
  const progress = createProgress(
    { isTTY, columns, write: (text) => writes.push(text) },
    { env, now: () => seconds * 1000 },
  );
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

test('times a second run of the tests from its own start', () => {
  expect(
    writesFor([
      [0, 'run', 0, 10],
      [600, 'run', 10, 10],
      [600, 'run', 0, 10],
      [620, 'run', 5, 10],
    ]).at(-1),
  ).toBe('Running the tests: 5/10, about 20 s left\n');
});

test('leaves work that was done before the step began out of the estimate', () => {
  expect(
    writesFor([
      [0, 'mutants', 900, 1000],
      [60, 'mutants', 910, 1000],
    ]).at(-1),
  ).toBe('Judging mutants: 910/1000, about 9 min left\n');
});

test.each([
  [
    'mutants that slow down by their recent pace',
    'mutants',
    [
      [0, 0],
      [10, 200],
      [20, 210],
      [50, 220],
    ],
    'Judging mutants: 220/300, about 4 min left',
  ],
  [
    'mutants that speed up by their whole pace',
    'mutants',
    [
      [0, 0],
      [70, 10],
      [100, 200],
    ],
    'Judging mutants: 200/300, about 50 s left',
  ],
  [
    'test files by their whole pace, since a slow one says nothing of the next',
    'run',
    [
      [0, 0],
      [20, 210],
      [50, 220],
    ],
    'Running the tests: 220/300, about 19 s left',
  ],
])('estimates %s', (_, step, marks, line) => {
  expect(writesFor(marks.map(([seconds, done]) => [seconds, step, done, 300])).at(-1)).toBe(`${line}\n`);
});

test('on a terminal, redraws one line and clears it at the end', () => {
  expect(
    writesFor(
      [
        [0, 'run', 0, 4],
        [3, 'run', 1, 4],
      ],
      { isTTY: true },
    ),
  ).toEqual([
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

test('takes a terminal that does not tell its width for 80 columns', () => {
  const [, line] = writesFor(
    [
      [0, 'confirm', 0, 1000],
      [60, 'confirm', 100, 1000],
    ],
    { isTTY: true, columns: 0 },
  );
  expect(line).toBe('\r\u001b[2KConfirming verdicts in new processes ██░░░░░░░░░░░░░░░░░░ 100/1000, about 9 min');
});

test('redraws at most ten times a second', () => {
  const writes = writesFor(
    [
      [0, 'run', 0, 4],
      [0.099, 'run', 1, 4],
      [0.1, 'run', 2, 4],
    ],
    { isTTY: true },
  );
  expect(writes.map((line) => line.split(' ').at(-1))).toEqual(['0/4', '2/4', '\r\u001b[2K']);
});

test('clears nothing when it has drawn nothing', () => {
  expect(writesFor([], { isTTY: true })).toEqual([]);
});

test.each([
  [2, 5, 100, '5/100, about 38 s left'],
  [1.999, 5, 100, '0/100'],
  [20, 4, 100, '4/100'],
  [20, 100, 100, '100/100'],
  [10, 10, 99, '10/99, about 89 s left'],
  [10, 10, 100, '10/100, about 2 min left'],
  [600, 10, 99, '10/99, about 89 min left'],
  [600, 10, 100, '10/100, about 1 h 30 min left'],
])('after %d seconds with %i of %i done, the last line says "%s"', (seconds, done, total, text) => {
  expect(
    writesFor([
      [0, 'mutants', 0, total],
      [seconds, 'mutants', done, total],
    ]).at(-1),
  ).toBe(`Judging mutants: ${text}\n`);
});
