import { expect, test } from 'vitest';
import { bothOrdersCommand, reproduceCommand } from '../../src/frameworks/conventions.js';
import { fileRef } from '../judge/results.js';
import { testSetup } from '../support/project.js';

const CLUB = fileRef('club.test.js');
const named = (...titles) => titles;
const vitestCommand = (file, titles, order, configFile) =>
  reproduceCommand(testSetup(configFile), file, { titles, ...order });
const TESTS = named(['joins'], ['pays'], ['leaves']);

test.each([
  [{}, ''],
  [{ tests: [] }, ''],
  [{ tests: [1] }, " -t 'pays$'"],
  [{ tests: [0, 2] }, " -t 'joins$|leaves$'"],
  [{ tests: [0, 1, 2] }, ''],
  [{ tests: [3] }, ''],
  [{ tests: [0, 1], shuffleSeed: 0 }, " -t 'joins$|pays$' --sequence.shuffle.tests --sequence.seed=0"],
])('the order %j adds "%s" to the command', (order, flags) => {
  expect(vitestCommand(CLUB, TESTS, order, null)).toBe(`npx vitest run club.test.js${flags}`);
});

test.each([
  ['signs that mean something in a pattern', named(['costs $3 (or [4]?)']), String.raw`'costs \$3 \(or \[4\]\?\)$'`],
  ['a quote', named(["a member's card"]), String.raw`'a member'\''s card$'`],
  ['a line break', named(['two\nlines']), "'two[^]lines$'"],
  ['a secret taken out', named(['signs in with <secret>']), "'signs in with .*$'"],
  ['a leading dash', named(['-1 is no age']), "'[-]1 is no age$'"],
  ['a twin in another suite', named(['adults', 'pay'], ['children', 'pay']), "'^ ?adults[ >]+pay$'"],
  ['another title that ends in it', named(['pays'], ['never pays']), "'^ ?pays$'"],
])('a title with %s selects just its test', (_what, tests, pattern) => {
  expect(vitestCommand(CLUB, tests, { tests: [0] }, null)).toBe(`npx vitest run club.test.js -t ${pattern}`);
});

test('two tests of one name are named once', () => {
  expect(vitestCommand(CLUB, named(['pays'], ['pays']), { tests: [0, 1] }, null)).toBe(
    "npx vitest run club.test.js -t '^ ?pays$'",
  );
});

test('the config, the project and a file that looks like a flag are all safe in a shell', () => {
  expect(vitestCommand(fileRef('-club.test.js', 'front desk'), TESTS, {}, 'my config.js')).toBe(
    "npx vitest run ./-club.test.js --config 'my config.js' '--project=front desk'",
  );
});

test('two files run in both orders, with their project named once', () => {
  const run = 'npx vitest run club.test.js door.test.js --project=unit --no-file-parallelism --sequence.shuffle.files';

  expect(bothOrdersCommand(testSetup(), [fileRef('club.test.js', 'unit'), fileRef('door.test.js', 'unit')])).toBe(
    `${run} --sequence.seed=1 && ${run} --sequence.seed=3`,
  );
});
