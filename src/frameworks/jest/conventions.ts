import type { TestSetup } from '../../model/project.js';
import { shellWord } from '../../model/shell.js';
import type { Conventions } from '../conventions.js';
import { configWords, fileWords, launchCommand, selectingWords, type Share } from '../launch-command.js';
import { LENT_SUGGEST } from '../lent-suggest.js';
import { argumentsOfCall } from './command-line.js';

export const JEST: Conventions = {
  name: 'jest',
  title: 'Jest',
  script: /(?<![\w:.-])jest(\.js)?(?![\w:./-])/,
  ownConfig: /^jest\.config\./,
  configSetting: 'jestConfig',
  packages: ['jest', 'ts-jest', '@jest/globals'],
  binaries: ['jest', 'jest-cli'],
  configTools: ['jest'],
  modules: ['@jest/globals', '@fast-check/jest', '@effect/jest'],
  mockObjects: ['jest'],
  awaitsForgottenAssertions: false,
  api: {
    entries: [
      { file: 'jest-cli/build/index.js', name: 'run' },
      { file: '@jest/core/build/index.js', name: 'runCLI' },
    ],
    argumentsOf: argumentsOfCall,
  },
  command: (setup, share, order) =>
    commandWith(setup, share, [
      ...selectingWords('-t', order),
      ...(order?.shuffleSeed === undefined ? [] : ['--randomize', `--seed=${order.shuffleSeed}`]),
    ]),
  // Jest picks the order of files itself, and what they leave for each other outlasts its process.
  bothOrdersCommand: (setup, { files: [first, second], ...share }) =>
    [first!, second!, first!].map((file) => commandWith(setup, { ...share, files: [file] }, [])).join(' && '),
  suggest: {
    ...LENT_SUGGEST,
    module: '@jest/globals',
    assertions: 'expect',
    mockObject: { name: 'jest', module: '@jest/globals', calls: '.mock.calls' },
    environmentIn: (text) => /@jest-environment\s+([\w@./-]+)/.exec(text)?.[1],
    environmentComment: (environment) => `/** @jest-environment ${environment} */`,
    ownGlobal: /^(jest-|__testArchitect)/,
    ownVariable: /^(JEST_\w+|TS_JEST|BABEL_ENV)$/i,
  },
  advice: {
    spy: '`jest.fn()`',
    fakeClock: '`jest.useFakeTimers()` and `jest.setSystemTime()`',
    undo: {
      timers: 'call `jest.useRealTimers()`',
      spy: 'call `jest.restoreAllMocks()`',
      env: 'put the old value back',
      global: 'put the old value back',
    },
    testList: '`testMatch` in the Jest config',
    tableRow: 'a row of `it.each`',
    inOwnTerms: (code) =>
      code.replace(/\bvi\b/g, 'jest').replace(/^(import .*\b(?:it|test)\b.* from )'\w+'/m, "$1'@jest/globals'"),
    countAssertions: 'add `expect.assertions(…)`',
  },
  loaders: ['@jest/core'],
  browserPackages: ['jest-puppeteer', 'jest-playwright'],
  cacheFolders: [],
  variables: ['JEST_WORKER_ID'],
  runsTests: (args) =>
    !args.some((arg) =>
      /^(-[vh]|--(version|help|init|clear-?cache|list-?tests|collect-?tests|show-?config))$/i.test(arg),
    ),
};

function commandWith(setup: TestSetup, share: Share, flags: string[]): string {
  // A project without a display name has one of ours, which Jest does not know.
  const projects = share.projects.filter((name) => !name.startsWith('#')).map(shellWord);
  const rest = [
    ...(share.files.length > 0 ? ['--runTestsByPath', ...fileWords(share)] : []),
    ...configWords(setup),
    ...(projects.length > 0 ? ['--selectProjects', ...projects] : []),
    ...flags,
  ];
  return launchCommand(setup, share.launch, { direct: [setup.exec, 'jest'], byScript: [], rest });
}
