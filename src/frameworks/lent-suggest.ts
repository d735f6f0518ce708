// `suggest` for the frameworks whose workers lend it a `WorkerLoan`. These texts run as CommonJS and as ES modules alike.
import { WORKER_GLOBAL, type WorkerLoan } from '../runner/protocol.js';
import type { SuggestSupport } from './suggest-support.js';

const LOAN = `globalThis.${WORKER_GLOBAL}`;
const loanIn = (global: object): WorkerLoan => Reflect.get(global, WORKER_GLOBAL) as WorkerLoan;

export const LENT_SUGGEST: Omit<SuggestSupport, 'module'> = {
  assertions: 'assert',
  mockObject: { name: 'mock', module: 'node:test', calls: '.mock.calls.map((call) => call.arguments)' },

  emptyTests: `for (const name of ['first', 'second']) ${LOAN}.api().test(name, () => {});\n`,
  hooks: (hooks) =>
    Object.entries(hooks)
      .map(([name, call]) => `${LOAN}.api().${name}(() => ${call});`)
      .join(''),
  driverTests: (count, body) =>
    `let loads = 0;\nfor (let index = 0; index < ${count}; index++) ${LOAN}.api().test('slice ' + index, () => ${body});\n`,
  forgetModules: `(${LOAN}.forgetModules(), loads++)`,
  // An ES module cannot be forgotten, only loaded under another name.
  load: (specifier) =>
    `typeof require === 'function' ? new Promise((resolve) => resolve(require(${specifier}))).then((exports) => exports.__esModule ? exports : { default: exports, ...exports }) : import(${specifier} + (loads > 1 ? '?' + loads : ''))`,

  currentTest: (global) => loanIn(global)?.currentTest()?.toString(),
  setupFiles: (global) => loanIn(global).setupFiles,
  ownGlobal: /^__testArchitect/,
  ownVariable: /^(NODE_TEST_\w+|TS_NODE_\w+|TSX_\w+|ESBUILD_\w+|BABEL_\w+)$/i,
  reporters: ['runner/runtime/host-pipe.js'],
};
