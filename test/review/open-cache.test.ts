import fs from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { cacheFolder, openCache, seal } from '../../src/review/cache/open-cache.js';
import { makeProject, read, scratchFolder, writeFiles } from '../support/project.js';

const DAMAGED = 'The cache was damaged and has been dropped. Everything was measured again.';
const JOURNAL = 'results.jsonl';
const KILLED = seal(['shift', 'killed']);
const EVIDENCE = { mode: 'review', notices: [] };

function cacheWith(files = {}) {
  const root = makeProject({});
  const folder = cacheFolder(root);
  writeFiles(folder, files);
  return { root, folder, cache: openCache(root) };
}

beforeEach(() => vi.stubEnv('TEST_ARCHITECT_CACHE_DIR', ''));
afterEach(() => vi.unstubAllEnvs());

describe('the folder of the cache', () => {
  test('lies in the nearest node_modules, one for each package, and git ignores it', () => {
    const top = makeProject({ 'cart/package.json': '{}' });
    const [own, inner] = [top, path.join(top, 'cart')].map(cacheFolder);
    const home = path.join(top, 'node_modules/.cache/test-architect');

    expect(fs.readdirSync(home).map((name) => path.join(home, name))).toEqual([own, inner].sort());
    expect(read(inner, '.gitignore')).toBe('*\n');
  });

  test('lies where the environment says', () => {
    const chosen = scratchFolder();
    vi.stubEnv('TEST_ARCHITECT_CACHE_DIR', chosen);

    expect(path.dirname(cacheFolder(makeProject({})))).toBe(chosen);
  });

  test.each([
    ['has no packages', {}, []],
    ['has a file in its place', { 'node_modules/.cache': '' }, ['vitest']],
  ])('is done without in a project that %s', (_, files, packages) => {
    expect(openCache(makeProject(files, { packages }))).toBe(null);
  });
});

describe('a kept review', () => {
  test('is found again under its own key alone', () => {
    const { root, cache } = cacheWith();
    cache.keepReview('monday', EVIDENCE);
    const next = openCache(root);

    expect([next.review('monday'), next.review('friday'), next.close()]).toEqual([EVIDENCE, undefined, []]);
  });

  test('pushes out the oldest of four', () => {
    const { folder, cache } = cacheWith({ [JOURNAL]: KILLED });
    for (const [day, key] of ['monday', 'tuesday', 'wednesday', 'thursday', 'friday'].entries()) {
      cache.keepReview(key, EVIDENCE);
      fs.utimesSync(path.join(folder, `review-${key}.json`), day, day);
    }

    expect(fs.readdirSync(folder).sort()).toEqual([
      '.gitignore',
      JOURNAL,
      'review-friday.json',
      'review-thursday.json',
      'review-tuesday.json',
      'review-wednesday.json',
    ]);
  });

  test('takes the whole cache with it when it is damaged', () => {
    const { folder, cache } = cacheWith({
      'review-monday.json': seal(EVIDENCE).replace('review', 'static'),
      [JOURNAL]: KILLED,
    });

    expect([cache.review('monday'), cache.close(), fs.readdirSync(folder)]).toEqual([
      undefined,
      [DAMAGED],
      ['.gitignore'],
    ]);
  });
});

describe('the journal', () => {
  test('gives a result to this run and to the next, though this one never closes', () => {
    const { root, cache } = cacheWith();
    const journal = cache.journal();
    journal.set('shift', 'killed');
    const next = openCache(root);

    expect([
      journal.get('shift'),
      journal.get('shift'),
      journal.get('guard'),
      next.journal().get('shift'),
      next.close(),
    ]).toEqual(['killed', 'killed', undefined, 'killed', []]);
  });

  test('loses only the line that a killed run left unfinished', () => {
    const { folder, cache } = cacheWith({ [JOURNAL]: KILLED + KILLED.slice(0, 9) });

    expect([cache.journal().get('shift'), cache.close(), read(folder, JOURNAL)]).toEqual(['killed', [], KILLED]);
  });

  test.each([
    ['a line was edited', KILLED + KILLED.replace('killed', 'survived')],
    ['no line is whole', 'shift'],
  ])('is dropped when %s', (_, text) => {
    const { cache } = cacheWith({ [JOURNAL]: text });

    expect([cache.journal().get('shift'), cache.close()]).toEqual([undefined, [DAMAGED]]);
  });

  test('costs a notice and no more when it cannot be read or written', () => {
    const { cache } = cacheWith({ [`${JOURNAL}/stray`]: '' });
    const journal = cache.journal();
    journal.set('shift', 'killed');

    expect([journal.get('shift'), cache.close()]).toEqual([
      'killed',
      ['The cache could not be used (EISDIR), so the next review starts cold.'],
    ]);
  });
});
