import { shellWord } from '../../model/shell.js';
import { inAssertTerms } from '../assert-terms.js';
import type { Conventions } from '../conventions.js';
import { fileWords, launchCommand, selectingWords, shuffleWords } from '../launch-command.js';
import { LENT_SUGGEST } from '../lent-suggest.js';
import { ignoringOthers } from './command-line.js';

const MOCKS: [RegExp, string][] = [
  [/vi\.(fn|spyOn)\((.*?)\)\.mockResolvedValueOnce/g, 'sinon.stub($2).callThrough().onFirstCall().resolves'],
  [/vi\.(fn|spyOn)\((.*?)\)\.mockResolvedValue/g, 'sinon.stub($2).resolves'],
  [/vi\.(fn|spyOn)\((.*?)\)\.mockReturnValue/g, 'sinon.stub($2).returns'],
  [/vi\.spyOn/g, 'sinon.spy'],
  [/vi\.mock\((.*)\)/g, 'sinon.stub(require($1))'],
  [/vi\.restoreAllMocks/g, 'sinon.restore'],
  [/expect\((.*)\)\.toHaveBeenCalledTimes\((.*)\)/g, 'assert.equal($1.callCount, $2)'],
];

const command: Conventions['command'] = (setup, share, order) => {
  const { launch, files } = share;
  const { variables, flags } = shuffleWords(setup, share, order);
  const others = launch?.namesFiles || launch?.script ? ignoringOthers(files).map(shellWord) : [];
  const names = selectingWords('-g', order);
  // The later of two `-g` holds, and Mocha refuses one beside `--fgrep`.
  if (names.length > 0 && launch?.flags.some((flag) => /^(-i|--invert)$/.test(flag))) names.push('--no-invert');
  if (names.length > 0 && launch?.flags.some((flag) => /^(-f|--fgrep)\b/.test(flag))) names.length = 0;
  const rest = [...fileWords(share), ...others, ...names, ...flags];
  return launchCommand(setup, launch, { variables, direct: [setup.exec, 'mocha'], byScript: [], rest });
};

export const MOCHA: Conventions = {
  name: 'mocha',
  title: 'Mocha',
  script: /(?<![\w:.-])(_|ts-)?mocha(\.js)?(?![\w:./-])/,
  ownConfig: /^\.mocharc\./,
  packages: ['mocha'],
  binaries: ['mocha'],
  configTools: [],
  modules: ['mocha'],
  mockObjects: [],
  awaitsForgottenAssertions: false,
  // Such a program sets the tests up in its own process.
  api: { entries: [{ file: 'mocha/lib/mocha.js', name: 'run', isMethod: true }], argumentsOf: () => undefined },
  command,
  bothOrdersCommand: (setup, share) =>
    [share.files, share.files.toReversed()].map((files) => command(setup, { ...share, files })).join(' && '),
  suggest: { ...LENT_SUGGEST, module: 'mocha' },
  advice: {
    spy: 'spy',
    fakeClock: 'a fake clock such as `sinon.useFakeTimers()`',
    undo: {
      timers: 'call `sinon.restore()`',
      spy: 'call `sinon.restore()`',
      env: 'put the old value back',
      global: 'put the old value back',
    },
    testList: '`spec` in the Mocha config',
    tableRow: 'a row of a table that a loop makes tests of',
    inOwnTerms: (code) => inAssertTerms(code, null, MOCKS, "import sinon from 'sinon';").replace(/^test\(/gm, 'it('),
    countAssertions: 'count the assertions that ran',
  },
  loaders: [],
  browserPackages: [],
  cacheFolders: [],
  variables: ['MOCHA_WORKER_ID'],
  runsTests: (args) =>
    args[0] !== 'init' && !args.some((arg) => /^(-[Vh]|--(version|help|list-\w+|dry-run))$/.test(arg)),
};
