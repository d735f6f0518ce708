import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { renderReview, review } from '../../src/index.js';
import { AGES, AGES_TEST, boundaries } from '../engine/review-of.js';
import { makeProject, writeFiles } from '../support/project.js';

const FILES = { 'src/ages.js': AGES, 'test/ages.test.js': AGES_TEST };

async function watchedReview(options, onStep = () => {}) {
  const steps = new Set();
  const onProgress = ({ step }) => {
    steps.add(step);
    onStep();
  };
  const report = await review({ depth: 'quick', workers: 1, onProgress, ...options });
  return { report, steps: [...steps] };
}

beforeEach(() => vi.stubEnv('TEST_ARCHITECT_CACHE_DIR', ''));
afterEach(() => vi.unstubAllEnvs());

describe('a review with the cache', () => {
  test('judges the mutants once, and then answers without running anything', async () => {
    const dir = makeProject(FILES);

    const cold = await watchedReview({ dir });
    const warm = await watchedReview({ dir });

    expect(boundaries(cold.report)).toEqual({ 'src/ages.js:1': 'killed', 'src/ages.js:2': 'survived' });
    expect(cold.steps).toEqual(expect.arrayContaining(['prepare', 'run', 'mutants']));
    expect(warm).toEqual({ report: { ...cold.report, timestamp: warm.report.timestamp }, steps: [] });
    expect(renderReview(warm.report, 'text')).toContain('export const isSenior = (age) => age > 64;');
  });

  test('is not kept when a file was edited while it ran', async () => {
    const dir = makeProject({ ...FILES, 'rates.json': '[]' });
    await watchedReview({ dir }, () => writeFiles(dir, { 'rates.json': '[18]' }));
    writeFiles(dir, { 'rates.json': '[]' });
    const reason = new Error('It starts anew');

    await expect(
      watchedReview({ dir }, () => {
        throw reason;
      }),
    ).rejects.toBe(reason);
  });
});
