import { describe, expect, test } from 'vitest';
import { UserError } from '../../src/model/user-error.js';
import { DEFAULT_CONFIG } from '../../src/project/config/defaults.js';
import { noTestsFound, refuseOtherRunners, runFailure, startFailure } from '../../src/review/suite-failure.js';
import { BuildError, StartError } from '../../src/sandbox/sandbox.js';
import { makeProject, testSetup } from '../support/project.js';

const FILE = 'test/cart.test.js';
const runBy = (command) => makeProject({ 'package.json': JSON.stringify({ scripts: { test: command } }) });
const install = (name) => `Run \`npm install\`. If package.json does not list ${name}, add it as a dev dependency.`;

describe('refuseOtherRunners', () => {
  test.each([
    ['xo && ava --verbose', 'ava'],
    ['CI=1 react-scripts test', 'react-scripts test'],
  ])('points a project that runs %s to --static', (command, name) => {
    expect(() => refuseOtherRunners(runBy(command), DEFAULT_CONFIG)).toThrow(
      new UserError(
        `This project runs its tests with \`${name}\`, and a full review needs Vitest, Jest, Mocha or node:test.`,
        'Run `test-architect --static` to have the tests read without running them.',
      ),
    );
  });
});

describe('noTestsFound', () => {
  const WRITE_ONE = 'Write a first test for the most important function.';

  test.each([
    ['Vitest and a source', ['vitest'], ['src/cart.js'], WRITE_ONE, 'src/cart.js'],
    ['nothing', [], [], `Add Vitest with \`npm install --save-dev vitest\`. ${WRITE_ONE}`, 'package.json'],
  ])('asks a project with %s for a first test', async (_, packages, sources, fix, file) => {
    expect(await noTestsFound(makeProject({}, { packages }), { project: { testSetup: testSetup(), sources } })).toEqual(
      {
        kind: 'no-tests',
        message: 'The project has no test files.',
        fix,
        file,
        line: 1,
      },
    );
  });

  test.each([
    [{ [FILE]: '' }, `${FILE} looks like one`],
    [{ [FILE]: '', 'test/tax.test.js': '' }, `2 files look like tests, such as ${FILE}`],
  ])('names the tests that Vitest overlooks among %j', async (files, strays) => {
    expect(await noTestsFound(makeProject(files), { project: { testSetup: testSetup(), sources: [] } })).toEqual({
      kind: 'will-not-run',
      message: `Vitest finds no test file, though ${strays}.`,
      fix: 'Add those files to `test.include` in the Vitest config.',
      file: FILE,
      line: 1,
    });
  });
});

describe('startFailure', () => {
  const MEND = 'Mend it until `npx vitest run` starts.';
  const broken = new StartError('Unexpected token');

  test.each([
    ['the config that Vitest finds', broken, ['test/stock.js', 'vite.config.ts'], null, 'vite.config.ts', MEND],
    [
      'the config that is named',
      broken,
      ['vite.config.ts'],
      'unit.config.ts',
      'unit.config.ts',
      'Mend it until `npx vitest run --config unit.config.ts` starts.',
    ],
    ['package.json, without a config', broken, [], null, 'package.json', MEND],
    [
      'the build',
      new BuildError('tsc failed'),
      ['vite.config.ts'],
      null,
      'package.json',
      'Mend the build, or `buildCommand` in the config.',
    ],
    [
      'a missing Vitest',
      new StartError("Cannot find package 'vitest'"),
      ['vite.config.ts'],
      null,
      'package.json',
      install('vitest'),
    ],
    [
      'a missing plugin',
      new StartError("Cannot find module '@vitejs/plugin-vue/dist'"),
      ['vite.config.ts'],
      null,
      'vite.config.ts',
      install('@vitejs/plugin-vue'),
    ],
  ])('blames %s', (_, error, support, vitestConfig, file, fix) => {
    expect(startFailure(error, makeProject({}), { project: { support, testSetup: testSetup(vitestConfig) } })).toEqual({
      kind: 'will-not-run',
      message: error.message,
      fix,
      file,
      line: 1,
    });
  });
});

describe('runFailure', () => {
  const fileRun = (rest) => ({ file: FILE, tests: [], errors: [], ...rest });
  const skipped = { state: 'skipped', line: 7 };
  const failureOf = (files, syntaxErrors = [], configFile = null) =>
    runFailure(files, { project: { root: makeProject({}), testSetup: testSetup(configFile) }, syntaxErrors });
  const slipIn = (file) => ({ file, line: 4, message: "'}' expected." });

  test.each([
    ['no file was due', []],
    [
      'one test ran beside a broken file',
      [fileRun({ errors: ['No till'] }), fileRun({ tests: [skipped, { state: 'failed' }] })],
    ],
  ])('is null when %s', (_, files) => {
    expect(failureOf(files)).toBe(null);
  });

  test.each([
    [[skipped], skipped.line],
    [[], 1],
  ])('says that every test is skipped among %j', (tests, line) => {
    expect(failureOf([fileRun({ tests })])).toEqual({
      kind: 'no-tests',
      message: 'Every test is skipped.',
      fix: 'Turn the skipped tests back on.',
      file: FILE,
      line,
    });
  });

  test('offers a check that uses the named Vitest config', () => {
    const { fix } = failureOf([fileRun({ errors: ['No till'] })], [], 'unit.config.ts');
    expect(fix).toBe(`Mend it until \`npx vitest run ${FILE} --config unit.config.ts\` runs.`);
  });

  test.each([
    ['No till', `Mend it until \`npx vitest run ${FILE}\` runs.`],
    ["Cannot find module './till.js'", `Mend it until \`npx vitest run ${FILE}\` runs.`],
    ['Failed to resolve import "dayjs/plugin/utc"', install('dayjs')],
  ])('gives the first broken file and a fix for: %s', (message, fix) => {
    const files = [fileRun({ file: 'test/later.test.js' }), fileRun({ errors: [message] })];

    expect(failureOf(files, [slipIn('src/unused.js')])).toEqual({
      kind: 'will-not-run',
      message,
      fix,
      file: FILE,
      line: 1,
    });
  });

  test.each([
    ['No till', FILE],
    ['Transform failed in src/cart.js', 'src/cart.js'],
    ['Failed to parse source', 'src/unused.js'],
  ])('traces "%s" to the syntax error in %s', (message, file) => {
    const slip = slipIn(file);

    expect(failureOf([fileRun({ errors: [message] })], [slipIn('src/unused.js'), slip])).toEqual({
      kind: 'will-not-run',
      message: `Syntax error in ${file}:4: '}' expected.`,
      fix: `Mend that line, then check with \`npx vitest run ${FILE}\`.`,
      file,
      line: slip.line,
    });
  });
});
