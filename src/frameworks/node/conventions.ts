import { inAssertTerms } from '../assert-terms.js';
import type { Conventions } from '../conventions.js';
import { fileWords, launchCommand, selectingWords, shuffleWords, titlePattern } from '../launch-command.js';
import { LENT_SUGGEST } from '../lent-suggest.js';

const MOCKS: [RegExp, string][] = [
  [/vi\.fn\(\)\.mockResolvedValue\((.*)\)/g, 'mock.fn(async () => $1)'],
  [/vi\.spyOn\((.*?)\)\.mockResolvedValueOnce\((.*)\)/g, 'mock.method($1, async () => $2, { times: 1 })'],
  [/vi\.spyOn\((.*?)\)\.mockResolvedValue\((.*)\)/g, 'mock.method($1, async () => $2)'],
  [/vi\.spyOn\((.*?)\)\.mockReturnValue\((.*)\)/g, 'mock.method($1, () => $2)'],
  [/vi\.spyOn/g, 'mock.method'],
  [/vi\.mock/g, 'mock.module'],
  [/vi\.restoreAllMocks/g, 'mock.restoreAll'],
  [/expect\((.*)\)\.toHaveBeenCalledTimes\((.*)\)/g, 'assert.equal($1.mock.callCount(), $2)'],
];

const command: Conventions['command'] = (setup, share, order) => {
  const { variables, flags } = shuffleWords(setup, share, order);
  // Node 20 matches a test's own title, and not its path.
  const names = selectingWords(
    '--test-name-pattern',
    order,
    (titles, index) => `^${titlePattern(titles[index]!.at(-1)!)}$`,
  );
  return launchCommand(setup, share.launch, {
    variables,
    direct: ['node', '--test'],
    rest: [...flags, ...names, ...fileWords(share)],
  });
};

export const NODE_TEST: Conventions = {
  name: 'node',
  title: 'node:test',
  script: /\b(node|tsx)\b[^&|;\n]* --test(?![\w-])|\bborp\b/,
  packages: [],
  binaries: [],
  configTools: [],
  modules: ['node:test'],
  mockObjects: [],
  awaitsForgottenAssertions: false,
  command,
  // Each file has a process of its own, and Node sorts them by name.
  bothOrdersCommand: (setup, { files: [first, second], ...share }) =>
    [first!, second!, first!].map((file) => command(setup, { ...share, files: [file] })).join(' && '),
  suggest: { ...LENT_SUGGEST, module: 'node:test' },
  advice: {
    spy: '`t.mock.fn()`',
    fakeClock: '`t.mock.timers.enable({ now })`',
    undo: {
      timers: 'call `mock.timers.reset()`',
      spy: 'call `mock.restoreAll()`',
      env: 'put the old value back',
      global: 'put the old value back',
    },
    testList: 'the arguments of `node --test`',
    tableRow: 'a row of a table that a loop makes tests of',
    cleanUp: '`t.after`',
    inOwnTerms: (code) => inAssertTerms(code, 'node:test', MOCKS, "import { mock } from 'node:test';"),
    countAssertions: 'call `t.plan(…)` and assert through `t.assert`',
  },
  loaders: [],
  browserPackages: [],
  cacheFolders: [],
  variables: ['NODE_TEST_CONTEXT', 'NODE_TEST_WORKER_ID'],
  marker: 'NODE_TEST_CONTEXT',
  runsTests: () => true,
};
