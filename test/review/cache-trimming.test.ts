import { afterEach, expect, test, vi } from 'vitest';
import { cacheFolder, openCache } from '../../src/review/cache/open-cache.js';
import { noResults, seal } from '../../src/review/cache/results-file.js';
import { makeProject, read, writeFiles } from '../support/project.js';

const MOST_RESULTS = 200_000;

afterEach(() => vi.unstubAllEnvs());

test('a full journal is left alone, and one more result pushes out the tenth that was used longest ago', () => {
  vi.stubEnv('TEST_ARCHITECT_CACHE_DIR', '');
  const root = makeProject({});
  const folder = cacheFolder(root);
  const lineOf = (number) => seal([String(number), 'killed']);
  const firstLine = () => /.*\n/.exec(read(folder, 'results.jsonl'))[0];
  writeFiles(folder, { 'results.jsonl': Array.from({ length: MOST_RESULTS }, (_, number) => lineOf(number)).join('') });
  const results = noResults();
  const cache = openCache(root, results);
  const journal = cache.journal();

  journal.get('0');
  cache.close();
  expect(firstLine()).toBe(lineOf(0));

  journal.set('newest', 'killed');
  cache.close();
  expect(firstLine()).toBe(lineOf(20_002));

  const next = openCache(root, results).journal();
  expect(['0', '20001', '20002', 'newest'].map((key) => next.get(key))).toEqual([
    'killed',
    undefined,
    'killed',
    'killed',
  ]);
});
