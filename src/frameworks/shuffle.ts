// `test-architect/shuffle`: required by `node --test` or by Mocha, it runs the tests in the order that SHUFFLE_SEED gives in a review.
import { readTree, shuffle } from '../runner/runtime/test-tree.js';
import { SHAPE, type Entry } from './mocha/internals.js';
import { arrangeTests } from './node/test-objects.js';

const seed = Number(process.env.SHUFFLE_SEED ?? 1);

if (process.env.NODE_TEST_CONTEXT) arrangeTests((members) => shuffle(members, ({ name }) => name, seed));

/** @public Mocha reads it. */
export const mochaHooks = {
  beforeAll(this: { test: Entry }): void {
    for (const suite of readTree(this.test.parent, SHAPE).suites)
      for (const list of SHAPE.listsOf(suite)!) shuffle(list, SHAPE.titleOf, seed);
  },
};
