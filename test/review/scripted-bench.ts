import { unknownIsolation } from '../../src/runner/isolation.js';
import { readSources } from '../../src/syntax/source/read-sources.js';
import { readTestFiles } from '../../src/syntax/tests/read-test-files.js';
import { syntaxOf } from '../support/syntax.js';
import { ranTest, resultOf } from './runs.js';

export const [CART, TAX] = ['test/cart.test.js', 'test/tax.test.js'];
export const FAILED = { state: 'failed', error: { message: 'The till is taken', kind: 'assertion' } };
export const withTest = (rest) => [ranTest('adds up', { line: 2, ...rest })];

const TEXTS = {
  'src/cart.js': 'export const total = (price) => price * 2;\n',
  [CART]: "import { total } from '../src/cart.js';\ntest('adds up', () => expect(total(2)).toBe(4));\n",
  [TAX]: "import { total } from '../src/cart.js';\ntest('adds up', () => expect(total(0)).toBe(0));\n",
};

/** A small project behind a `Runner` that starts no process: `answer` says how each trial differs from a pass. */
export function scriptedBench({ answer = () => ({}), info = {}, setup = {}, ...methods } = {}) {
  const syntax = syntaxOf(TEXTS);
  const first = {
    info: {
      version: '4.1.0',
      testFiles: [CART, TAX].map((file) => ({ file, project: '' })),
      coverage: { provider: null },
      browserProjects: [],
      isolate: true,
      ...info,
    },
    canWarm: true,
    isolation: unknownIsolation(),
    setupActs: () => [],
    setup: { modules: [], effects: [], ...setup },
    run: async ({ file }) => resultOf({ tests: withTest(), ...answer(file.file) }),
    reset: async () => {},
    runTogether: async () => [],
    ...methods,
  };
  const pool = {
    first,
    onEach: (work) => work(first),
    async share(items, work) {
      for (const item of items) await work(first, item);
    },
  };
  return {
    project: syntax.project,
    syntax,
    sources: readSources(syntax),
    testFiles: readTestFiles(syntax),
    waivers: [],
    syntaxErrors: [],
    pool,
  };
}
