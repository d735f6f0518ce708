import { describe, expect, test } from 'vitest';
import { candidatePaths, nearestTestFiles } from '../../../src/search/plan-job.js';
import { scratchFolder, writeFiles } from '../../support/project.js';

const SOURCE = 'src/shop/cart.ts';
const runOf = (file, { loaded = [], tests = [{}] } = {}) => ({ file, loaded, tests });

test('ranks test files by loading the source, name, functions reached, folder and then path', () => {
  const ranked = [
    runOf('test/z.test.ts', { loaded: [SOURCE] }),
    runOf('test/cart.test.ts'),
    runOf('test/y.test.ts', { tests: [{ reach: { functions: ['add'] } }] }),
    runOf('src/shop/x.test.ts'),
    runOf('src/w.test.ts'),
    runOf('test/a.test.ts'),
    runOf('test/b.test.ts', { tests: [{ reach: { functions: ['pay'] } }] }),
  ];
  const empty = runOf('test/empty.test.ts', { tests: [] });
  const texts = Object.fromEntries([...ranked, empty].map(({ file }) => [file, '']));
  const files = [empty, runOf('test/unread.test.ts'), ...ranked.toReversed()];

  expect(nearestTestFiles(files, texts, SOURCE, [{ functionId: 'add' }])).toEqual(ranked);
});

describe('the paths that a new test file could have', () => {
  test.each([
    ['till.spec.js', 'cart.suggested.spec.js till-suggested.spec.js suggested-till.spec.js'],
    [
      'till.unit.test.ts',
      'cart.suggested.test.ts cart.suggested.unit.test.ts till-suggested.unit.test.ts suggested-till.unit.test.ts',
    ],
    ['till-test.js', 'cart.suggested.test.js cart.suggested.js till-test-suggested.js suggested-till-test.js'],
    ['till.suggested-2.test.ts', 'cart.suggested.test.ts till-suggested.test.ts suggested-till.suggested-2.test.ts'],
  ])('follow %s', (model, names) => {
    expect(candidatePaths(scratchFolder(), SOURCE, `spec/${model}`, new Set())).toEqual(
      names.split(' ').map((name) => `spec/${name}`),
    );
  });

  test('avoid a file that exists, and one that another source took in any letter case', () => {
    const root = scratchFolder();
    writeFiles(root, { 'cart.suggested.test.ts': '', 'Cart.suggested.test.ts': '' });
    const taken = new Set();

    const firsts = [SOURCE, 'src/old/Cart.ts'].map((source) => candidatePaths(root, source, 'till.test.ts', taken)[0]);

    expect(firsts).toEqual(['cart.suggested-2.test.ts', 'Cart.suggested-3.test.ts']);
  });
});
