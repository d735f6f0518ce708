import type { TestSetup } from '../../model/project.js';
import { shellWord } from '../../model/shell.js';
import type { Conventions } from '../conventions.js';
import { configWords, fileWords, launchCommand, selectingWords, type Share } from '../launch-command.js';
import { argumentsOfCall } from './command-line.js';
import { VITEST_SUGGEST } from './suggest-support.js';

export const VITEST: Conventions = {
  name: 'vitest',
  title: 'Vitest',
  script: /\bvitest\b/,
  ownConfig: /^vitest\.(config|workspace)\./,
  configSetting: 'vitestConfig',
  packages: ['vitest'],
  binaries: ['vitest'],
  configTools: ['vitest', 'vite'],
  modules: ['vitest', 'vite-plus/test', '@fast-check/vitest', '@effect/vitest'],
  mockObjects: ['vi', 'vitest'],
  awaitsForgottenAssertions: true,
  inSourceFlag: 'vitest',
  command: (setup, share, order) =>
    commandWith(setup, share, [
      ...selectingWords('-t', order),
      ...(order?.shuffleSeed === undefined ? [] : ['--sequence.shuffle.tests', `--sequence.seed=${order.shuffleSeed}`]),
    ]),
  // Vitest cannot be told the order of files. Of these two seeds, one swaps a pair and the other does not.
  bothOrdersCommand: (setup, share) =>
    [1, 3]
      .map((seed) =>
        commandWith(setup, share, ['--no-file-parallelism', '--sequence.shuffle.files', `--sequence.seed=${seed}`]),
      )
      .join(' && '),
  suggest: VITEST_SUGGEST,
  advice: {
    spy: '`vi.fn()`',
    fakeClock: '`vi.useFakeTimers()` and `vi.setSystemTime()`',
    undo: {
      timers: 'call `vi.useRealTimers()`',
      spy: 'call `vi.restoreAllMocks()`',
      env: 'call `vi.unstubAllEnvs()`',
      global: 'call `vi.unstubAllGlobals()`',
    },
    testList: '`test.include` in the Vitest config',
    tableRow: 'a row of `it.each`',
    cleanUp: '`onTestFinished`',
    typeAssertion: '`expectTypeOf`',
    inOwnTerms: (code) => code,
    countAssertions: 'add `expect.assertions(…)`',
    coverageProvider: '@vitest/coverage-v8',
  },
  loaders: ['vite-node', 'vitest/node'],
  browserPackages: ['vitest-browser-'],
  cacheFolders: ['.vite', '.vite-temp', '.vitest', '.vitest-cache', '.experimental-vitest-cache'],
  variables: ['VITEST', 'VITEST_MODE', 'VITEST_POOL_ID', 'VITEST_VM_POOL', 'VITEST_WORKER_ID', 'TINYPOOL_WORKER_ID'],
  marker: 'VITEST',
  api: {
    entries: [{ file: 'vitest/dist/node.js', specifier: 'vitest/node', name: 'startVitest' }],
    argumentsOf: (_, values) => argumentsOfCall(values),
  },
  coverageMatchesAnywhere: (version) => version.startsWith('4.'),
  runsTests: (args) =>
    !/^(bench|list|init|doctor|complete)$/.test(args[0] ?? '') &&
    !args.some((arg) => /^(-[vh]|--(version|help|clear-?cache|list-?tags|merge-?reports(=.*)?))$/i.test(arg)),
};

function commandWith(setup: TestSetup, share: Share, flags: string[]): string {
  const projects = share.projects.map((project) => shellWord(`--project=${project}`));
  const rest = [...fileWords(share), ...configWords(setup), ...projects, ...flags];
  return launchCommand(setup, share.launch, { direct: [setup.exec, 'vitest', 'run'], byScript: ['--run'], rest });
}
