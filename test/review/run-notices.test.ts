import { describe, expect, test } from 'vitest';
import { vitest } from '../../src/frameworks/vitest/index.js';
import { runNotices } from '../../src/review/run-notices.js';
import { dryRunOf } from './runs.js';

const CART = 'src/cart.js';
const SET_BUILD = 'If they test a build, set "buildCommand" in the config.';

function noticesOf({ results = [{}], loaded = [CART], canWarm = true, leftOutTests = [], buildCommand = null }) {
  const project = {
    sources: [CART],
    texts: { [CART]: '', 'test/lib/stock.js': '' },
    config: { buildCommand },
    testSetup: {},
    leftOutTests,
  };
  const pool = {
    first: {
      framework: vitest,
      parts: [{ framework: vitest, install: { canWarm, version: '6.0.0' } }],
      launches: {},
      isBuilt: () => buildCommand !== null,
    },
  };
  return runNotices(
    { project, pool },
    results.map(({ file = 'cart.test.js', ...result }) => dryRunOf(file, result)),
    [{ loaded }],
  );
}

describe('runNotices', () => {
  test.each([
    ['an ordinary run', {}],
    ['a source that no test loads', { loaded: [] }],
    ['built output beside sources that are all loaded', { results: [{ modules: ['dist/cart.js'] }] }],
    [
      'built output that the config knows how to build',
      { results: [{ modules: ['dist/cart.js'] }], loaded: [], buildCommand: 'tsc' },
    ],
    [
      'a helper in a folder that is named like a build',
      {
        results: [{ modules: ['test/lib/stock.js', 'lib/rates.json', 'src/lib/Cart.svelte', 'src/lib/made.js'] }],
        loaded: [],
      },
    ],
    ['a child process of tests that load some source', { results: [{ effects: ['spawns'] }], loaded: ['src/tax.js'] }],
  ])('has nothing to say of %s', (_, run) => {
    expect(noticesOf(run)).toEqual([]);
  });

  test.each([
    [{ canWarm: false }, 'With Vitest 6.0.0, this release runs every trial in a new process, which is slower.'],
    [
      { results: [{ modules: ['dist/cart.js'] }], loaded: [] },
      `The tests never load src/cart.js; they run built output such as dist/cart.js. ${SET_BUILD}`,
    ],
    [{ results: [{ effects: ['spawns'] }], loaded: [] }, `The tests never load src/cart.js. ${SET_BUILD}`],
    [
      { leftOutTests: ['a.test.js', 'b.test.js'].map((file) => ({ file, how: 'in browser mode' })) },
      'Tests that run in browser mode were left out: a.test.js, b.test.js. Code that only they may cover is unmeasured, and they catch no mutants.',
    ],
  ])('explains %j', (run, notice) => {
    expect(noticesOf(run)).toEqual([notice]);
  });

  test.each([
    [['cart', 'cart'], 'cart'],
    [['cart', 'tax', 'till'], 'cart, tax, till'],
    [['cart', 'tax', 'till', 'stock'], 'cart, tax, till and 1 more'],
  ])('names the unprobed files %j as "%s"', (files, named) => {
    expect(noticesOf({ results: files.map((file) => ({ file, probed: false })) })).toEqual([
      `${named} did not run properly with probes in the code, so real edits judged the mutants there and coverage leaves them out.`,
    ]);
  });
});
