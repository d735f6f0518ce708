import { expect, test } from 'vitest';
import { judgeWithinBudget } from '../../src/review/budget.js';
import { cli, makeProject } from '../support/project.js';
import { AGES, AGES_TEST } from './review-of.js';

const mutantsOf = (family, count) => Array.from({ length: count }, (_, index) => ({ id: `${family}${index}`, engine: 'ts-morph', family, weight: 1 }));

/** Judges with a budget that ends in the middle of the second wave. */
function judgeUntilSecondWave(mutants) {
  const ending = new AbortController();
  let waves = 0;
  return judgeWithinBudget(mutants, 1, { signal: ending.signal, leftMs: () => 1000 }, async (wave) => {
    if (++waves === 2) ending.abort();
    ending.signal.throwIfAborted();
    return wave.map((mutant) => ({ ...mutant, status: 'killed' }));
  });
}

test('the families that earn points share a short budget before the rest get any', async () => {
  const judged = await judgeUntilSecondWave([...mutantsOf('other', 100), ...mutantsOf('logic', 100), ...mutantsOf('guard', 5)]);
  const count = (family) => judged.filter((mutant) => mutant.family === family).length;
  expect({ guard: count('guard'), logic: count('logic'), other: count('other') }).toEqual({ guard: 5, logic: 35, other: 0 });
});

test('the mutants that were judged stand for those that were left', async () => {
  const population = 100;
  const judged = await judgeUntilSecondWave(mutantsOf('logic', population));
  expect(judged.reduce((sum, { weight }) => sum + weight, 0)).toBeCloseTo(population);
});

test('a budget that ends before the suite has run gives no decision', async () => {
  const endless = `${AGES_TEST}test('waits', { timeout: 0 }, () => new Promise(() => {}));\n`;
  const { exitCode, stderr } = await cli(makeProject({ 'src/ages.js': AGES, 'test/ages.test.js': endless }), ['--budget', '3s']);
  expect({ exitCode, stderr }).toEqual({ exitCode: 2, stderr: expect.stringContaining('larger --budget') });
});
