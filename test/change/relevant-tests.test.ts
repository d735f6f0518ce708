import { describe, expect, it } from 'vitest';
import { relevantTests } from '../../src/review/change/relevant-tests.js';
import { discover } from '../support/discover.js';
import { makeProject } from '../support/project.js';

const FILES = {
  'vitest.config.ts': "export default { test: { setupFiles: ['./test/setup.ts'] } };",
  'test/setup.ts': "import '../src/clock.js';",
  'src/clock.ts': '',
  'src/tax.ts': '',
  'src/lonely.ts': '',
  'src/cart.ts': "import './tax.js';",
  'src/user.ts':
    "import type { Tax } from './tax.js';\n/**\n * import './cart.js'\n */\nthrow new Error(\"read from 'nowhere'\");",
  'test/cart.test.ts': "import 'vitest';\nimport '../src/cart.js';",
  'test/user.test.ts': "import '../src/user.js';",
};
const [CART, USER] = ['test/cart.test.ts', 'test/user.test.ts'];

async function testsFor(changed, extra = {}, config = {}) {
  const project = await discover(makeProject({ ...FILES, ...extra }), { config });
  return relevantTests({ diff: { files: [{ was: changed, now: changed }], outside: [] }, project });
}

describe('relevantTests', () => {
  it.each([
    ['src/tax.ts', [CART]],
    ['src/lonely.ts', []],
    [USER, [USER]],
    ['test/__snapshots__/user.test.ts.snap', [USER]],
    ['.github/workflows/ci.yml', []],
    ['src/clock.ts', [CART, USER]],
    ['vitest.config.ts', [CART, USER]],
    ['yarn.lock', [CART, USER]],
    ['__mocks__/axios.ts', [CART, USER]],
  ])('for a change to %s are %j', async (changed, expected) => {
    expect(await testsFor(changed)).toEqual(expected);
  });

  it.each([
    ['starts a child process', "import { fork } from 'node:child_process';"],
    ['computes an import', 'await import(`../src/${name}.js`);'],
    ['imports by a glob', "import.meta.glob('../src/*.ts');"],
    ['imports through an unknown alias', "import { lonely } from '$lib/lonely';"],
    ['reads files', "import fs from 'node:fs';"],
  ])('include a test that %s', async (_, text) => {
    expect(await testsFor('src/lonely.ts', { [USER]: text })).toEqual([USER]);
  });

  it('include a test whose subject reads files, when data changes', async () => {
    expect(await testsFor('data/rates.csv', { 'src/tax.ts': "import fs from 'fs';" })).toEqual([CART]);
  });

  it('include a test that still imports a deleted file', async () => {
    expect(await testsFor('src/gone.ts', { 'src/tax.ts': "import './gone.js';" })).toEqual([CART]);
  });

  it('are all, when something beyond the project changed', () => {
    expect(
      relevantTests({ diff: { files: [], outside: ['pnpm-lock.yaml'] }, project: { tests: [CART, USER] } }),
    ).toEqual([CART, USER]);
  });

  it('leave out a test that starts a child process, when only another test changed', async () => {
    expect(await testsFor(CART, { [USER]: "import { fork } from 'node:child_process';" })).toEqual([CART]);
  });

  it.each([
    ['a source', 'src/lonely.ts', []],
    ['a script that is no source', 'scripts/seed.ts', [CART]],
  ])('tell whether a test whose subject reads files depends on %s', async (_, changed, expected) => {
    expect(await testsFor(changed, { 'src/tax.ts': "import fs from 'fs';" })).toEqual(expected);
  });

  it.each([
    ['src/lonely.ts', []],
    ['data/rates.csv', [CART, USER]],
  ])('under a setup that reads files, for a change to %s are %j', async (changed, expected) => {
    expect(await testsFor(changed, { 'test/setup.ts': "import fs from 'fs';" })).toEqual(expected);
  });

  it('follow imports through a file that the config excludes', async () => {
    expect(await testsFor('src/tax.ts', {}, { exclude: ['src/cart.ts'] })).toEqual([CART]);
  });
});
