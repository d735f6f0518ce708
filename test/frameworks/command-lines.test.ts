import { expect, test } from 'vitest';
import { conventionsOf, FRAMEWORKS, reproduceCommand } from '../../src/frameworks/conventions.js';
import { repeatedFlags, suiteArguments } from '../../src/frameworks/jest/command-line.js';
import { readCommandLine } from '../../src/frameworks/node/command-line.js';
import { RULES } from '../../src/rules/index.js';

test.each([
  ['--coverage --verbose src/cart', 'src/cart', ''],
  ['--reporters default summary -i unit', 'unit -i', '-i'],
  ['--watch --maxWorkers 2 -c jest.unit.js', '-c jest.unit.js', '-c jest.unit.js'],
  ['--coverage false --selectProjects web api --bail 1', '--selectProjects web api', '--selectProjects web api'],
  ['--test-path-patterns=cart --shard 1/2 --env jsdom', '--test-path-patterns=cart --env jsdom', '--env jsdom'],
])('of `jest %s`, the suite keeps "%s" and a single file "%s"', (args, suite, file) => {
  expect([suiteArguments(args.split(' ')).join(' '), repeatedFlags(args.split(' ')).join(' ')]).toEqual([suite, file]);
});

test('of `node --test`, a file keeps its loaders and limits, and not how it is reported', () => {
  const args =
    '--require /p/tsx/dist/preflight.cjs --import file:///p/tsx/dist/loader.mjs --test --test-reporter spec --test-reporter=tap --test-timeout=50 -- test/';

  expect(readCommandLine(args.split(' '))).toEqual({
    flags: ['--import', 'tsx', '--test-timeout=50'],
    patterns: ['test/'],
  });
});

test.each([
  ['jest', "npx jest --runTestsByPath card.js -t 'pays$' --randomize --seed=3"],
  ['mocha', "SHUFFLE_SEED=3 npx mocha card.js -g 'pays$' --require test-architect/shuffle"],
  ['node', "SHUFFLE_SEED=3 node --test --require test-architect/shuffle --test-name-pattern '^pays$' card.js"],
])('%s repeats an order with `%s`', (framework, command) => {
  const setup = { framework, configFile: null, exec: 'npx', shuffler: 'test-architect/shuffle' };
  const order = { titles: [['joins'], ['a member', 'pays']], tests: [1], shuffleSeed: 3 };

  expect(reproduceCommand(setup, { file: 'card.js', project: '' }, order)).toBe(command);
});

test.each(FRAMEWORKS.slice(1).map(({ name }) => name))('no example names what %s does not have', (framework) => {
  const { inOwnTerms } = conventionsOf({ framework }).advice;
  const foreign = framework === 'jest' ? /vitest|\bvi\b/ : /vitest|\bvi\b|\bexpect\b/;

  const lines = RULES.flatMap(({ example: { before, after } }) =>
    [before, after].flatMap((code) => inOwnTerms(code).split('\n')),
  );

  expect(lines.filter((line) => foreign.test(line))).toEqual([]);
});
