import { expect, test } from 'vitest';
import { createScreen, labelled, wrap } from '../../src/report/text/screen.js';

test('a screen is 60 to 120 columns wide, and 100 when its width is unknown', () => {
  expect([20, 80, 300, 0, undefined].map((columns) => createScreen({ columns }).columns)).toEqual([
    60, 80, 120, 100, 100,
  ]);
});

test.each([
  ['that just fits stays on one line', 'mend this', ['mend this']],
  ['that is a character too long is broken', 'mend these', ['mend', 'these']],
  ['keeps a long word whole, even on its last line', 'in src/vote.js:3', ['in', 'src/vote.js:3']],
  ['with too many lines is cut', 'mend these tests now', ['mend', 'these te…']],
  ['starts no line with a workflow command', 'printed ::error', ['printed', '\\::error']],
])('in two lines of nine columns, a text %s', (_, text, lines) => {
  expect(wrap(text, 9, 2)).toEqual(lines);
});

test('a labelled text goes on under itself, without its label', () => {
  expect(
    labelled(createScreen({ columns: 60 }), 'Note', 'The cache was damaged, so every mutant was judged again.'),
  ).toEqual(['  Note        The cache was damaged, so every mutant was', '              judged again.']);
});
