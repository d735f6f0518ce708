import { expect, test } from 'vitest';
import { diffLines, recheckBlocks } from '../../src/report/text/findings.js';
import { createScreen } from '../../src/report/text/screen.js';
import { aKill, aSurvivor } from './sample-review.js';

const SCREEN = createScreen({});

test.each([
  [26, ['  - age >= 18   + age > 18']],
  [25, ['  - age >= 18', '  + age > 18']],
])('in %i columns, the two sides of an edit are laid out as %j', (columns, lines) => {
  expect(diffLines({ ...SCREEN, columns }, aSurvivor(), {}, 2)).toEqual(lines);
});

test('an edit that leaves no code is called a removal', () => {
  expect(diffLines(SCREEN, aSurvivor({ original: 'save();', replacement: ';' }), {}, 0)).toEqual([
    '- save();   + (removed)',
  ]);
});

test.each([
  [
    'a survivor',
    aSurvivor(),
    [
      '  Why         An input is missing: no test has `age` equal to 18; closest seen: 25.',
      '  Nearest     test/vote.test.js:7 "lets an adult vote"',
    ],
  ],
  [
    'a crash in a hook',
    aKill({ how: 'crash', credited: false, killed_by: { file_path: 'test/vote.test.js', line_number: 1, test: '' } }),
    [
      '  Killed by   test/vote.test.js:1 (outside any test)',
      '  How         the code crashed before any assertion failed',
      '  Points      none, because no effective test caught it',
    ],
  ],
  [
    'a mutant without a verdict',
    aSurvivor({ status: 'not-measured', detail: 'The worker died.', nearest_test: undefined }),
    ['  Why         The worker died.'],
  ],
])('the recheck of %s says what is known of it', (_, mutation, lines) => {
  expect(recheckBlocks(SCREEN, mutation, {}).at(-1).slice(1)).toEqual(lines);
});

test.each([
  ['timeout', 'green', 'TIMEOUT'],
  ['no-coverage', 'red', 'NO COVERAGE'],
  ['ignored', 'yellow', 'IGNORED'],
])('the verdict %s is %s', (status, color, word) => {
  const screen = createScreen({ color: true });
  expect(recheckBlocks(screen, aSurvivor({ status }), {})[0]).toEqual([
    `${screen.colors[color](screen.colors.bold(word))}  mutant b7f3 at src/vote.js:3`,
  ]);
});
