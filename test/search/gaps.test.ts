import { expect, test } from 'vitest';
import { gapsOf } from '../../src/search/plan-job.js';
import { scratchFolder } from '../support/project.js';

function gapsFor(mutants, loadedBy) {
  const files = Object.entries(loadedBy).map(([file, loaded]) => ({ file, loaded, tests: [{}] }));
  const evidence = { mutants: mutants.map(([file, status]) => ({ file, status })), run: { files }, texts: loadedBy };
  return gapsOf(evidence, scratchFolder());
}

test('has a gap for each file with uncaught mutants, those with most survivors first', () => {
  const mutants = [
    ['src/cart.ts', 'no-coverage'],
    ['src/cart.ts', 'no-coverage'],
    ['src/bank.ts', 'no-coverage'],
    ['src/till.ts', 'survived'],
    ['src/till.ts', 'timeout'],
    ['src/vat.ts', 'killed'],
  ];

  const gaps = gapsFor(mutants, { 'test/shop.test.ts': [] });

  expect(gaps.map(({ source, mutants: own, paths }) => [source, own.length, paths[0]])).toEqual([
    ['src/till.ts', 1, 'test/till.suggested.test.ts'],
    ['src/bank.ts', 1, 'test/bank.suggested.test.ts'],
    ['src/cart.ts', 2, 'test/cart.suggested.test.ts'],
  ]);
});

test.each([
  [0, 0],
  [9, 8],
])('of %i test files that load the source, records %i', (loading, recorded) => {
  const files = Array.from({ length: 10 }, (_, index) => [
    `test/shop-${index}.test.ts`,
    index < loading ? ['src/cart.ts'] : [],
  ]);

  const [gap] = gapsFor([['src/cart.ts', 'survived']], Object.fromEntries(files));

  expect({ model: gap.model.file, recorded: gap.recorded.length }).toEqual({ model: 'test/shop-0.test.ts', recorded });
});
