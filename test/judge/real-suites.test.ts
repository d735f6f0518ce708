import { expect, test } from 'vitest';
import { evidenceOf, suite } from '../support/evidence-of.js';

const AGES = { 'src/ages.js': 'export const isAdult = (age) => age >= 18;' };
const ages = (...lines) => suite({ ages: 'isAdult' }, ...lines);
const checks = (age) => `test('${age} is adult', () => expect(isAdult(${age})).toBe(true));`;

async function boundaryIn(files) {
  const { mutants } = await evidenceOf({ ...AGES, ...files });
  const { status, how, killedBy } = mutants.find(({ family }) => family === 'boundary');
  return [status, how, killedBy && `${killedBy.file}: ${killedBy.name}`].filter(Boolean);
}

test.for([
  ['survives tests far from its limit', { 'test/ages.test.js': ages(checks(30)) }, ['survived']],
  [
    'survives a test at its limit that accepts both results',
    { 'test/ages.test.js': ages("test('answers', () => expect([true, false]).toContain(isAdult(18)));") },
    ['survived'],
  ],
  [
    'is not covered by tests that never call it',
    { 'test/ages.test.js': ages("test('takes an age', () => expect(isAdult.length).toBe(1));") },
    ['no-coverage'],
  ],
  [
    'is killed by the file named after its source, though another could',
    { 'test/a.test.js': ages(checks(18)), 'test/ages.test.js': ages(checks(30), checks(18)) },
    ['killed', 'assertion', 'test/ages.test.js: 18 is adult'],
  ],
  [
    'is killed by another file when its own lets it pass',
    { 'test/ages.test.js': ages(checks(30)), 'test/door.test.js': ages(checks(18)) },
    ['killed', 'assertion', 'test/door.test.js: 18 is adult'],
  ],
  [
    'is killed by a test that only reads what the import worked out',
    { 'test/ages.test.js': ages('const seen = isAdult(18);', "test('was adult', () => expect(seen).toBe(true));") },
    ['killed', 'assertion', 'test/ages.test.js: was adult'],
  ],
  [
    'is killed by a file that it keeps from loading',
    { 'test/ages.test.js': ages("if (!isAdult(18)) throw new Error('No adult');", checks(30)) },
    ['killed', 'crash', 'test/ages.test.js: '],
  ],
  [
    'is not killed by a test that fails without it too',
    { 'test/ages.test.js': ages(checks(30), "test('is wrong', () => expect(isAdult(18)).toBe('yes'));") },
    ['survived'],
  ],
  [
    'is killed through what global setup made with it',
    {
      'vitest.config.js': "export default { test: { globalSetup: 'setup.js' } };",
      'setup.js':
        "import { isAdult } from './src/ages.js';\nexport default (project) => project.provide('adult', isAdult(18));",
      'test/ages.test.js': ages(
        "import { inject } from 'vitest';",
        "test('was adult', () => expect([inject('adult'), isAdult(30)]).toEqual([true, true]));",
      ),
    },
    ['killed', 'assertion', 'test/ages.test.js: was adult'],
  ],
])('a shifted boundary %s', async ([, files, expected]) => {
  expect(await boundaryIn(files)).toEqual(expected);
});

test('a mutant that never lets its loop end is a timeout', async () => {
  const { mutants } = await evidenceOf({
    'src/wait.js': 'export function countTo(end) {\n  let at = 0;\n  while (at < end) at++;\n  return at;\n}',
    'test/wait.test.js': suite({ wait: 'countTo' }, "test('stays at zero', () => expect(countTo(0)).toBe(0));"),
  });

  expect(mutants.find(({ family }) => family === 'logic').status).toBe('timeout');
});

test("a mutant that leaves a request to the tests' own server unanswered is a timeout", async () => {
  const { mutants } = await evidenceOf({
    'src/door.js': "export function answer(request, response) {\n  response.end('open');\n}",
    'test/door.test.js': suite(
      { door: 'answer' },
      "import { once } from 'node:events';",
      "import http from 'node:http';",
      "test('answers', async () => {",
      '  await null;',
      '  const server = http.createServer(answer).listen(0).unref();',
      "  const [response] = await once(http.get({ port: server.address().port, agent: false }), 'response');",
      '  expect(response.statusCode).toBe(200);',
      '}, 2000);',
    ),
  });

  expect(mutants.find(({ family }) => family === 'body').status).toBe('timeout');
});
