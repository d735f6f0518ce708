import fs from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { cacheFolder, openCache } from '../../src/review/cache/open-cache.js';
import { noResults, seal } from '../../src/review/cache/results-file.js';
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

describe('the journal of a reviewer that has read it before', () => {
  const SURVIVED = seal(['größe', { status: 'survived' }]);

  function readOnce(text = KILLED + SURVIVED) {
    const { root, folder } = cacheWith({ [JOURNAL]: text });
    const results = noResults();
    const journal = openCache(root, results).journal();
    const again = (keys, project = root) => {
      const cache = openCache(project, results);
      const next = cache.journal();
      return [...keys.map((key) => next.get(key)), ...cache.close()];
    };
    return { root, folder, journal, again };
  }

  test('has what it and other reviews have added since', () => {
    const { root, journal, again } = readOnce();
    journal.set('own', 1);
    openCache(root).journal().set('other', 2);
    expect(again(['shift', 'own', 'other'])).toEqual(['killed', 1, 2]);

    openCache(root).journal().set('other', 3);
    expect(again(['own', 'other'])).toEqual([1, 3]);
  });

  test('does not read the earlier lines again', () => {
    const { folder, again } = readOnce();
    writeFiles(folder, { [JOURNAL]: KILLED.replace('killed', '??????') + SURVIVED });

    expect(again(['shift'])).toEqual(['killed']);
  });

  test('gives a result as it was stored, whatever the last review did to it', () => {
    const { journal, again } = readOnce();
    journal.get('größe').status = 'killed';

    expect(again(['größe'])).toEqual([{ status: 'survived' }]);
  });

  test.each([
    ['was full', KILLED],
    ['was empty', ''],
  ])('is empty once the cache has been deleted, if that %s', (_, text) => {
    const { folder, journal, again } = readOnce(text);
    journal.set('own', 1);
    fs.rmSync(folder, { recursive: true });

    expect(again(['shift', 'own'])).toEqual([undefined, undefined]);
  });

  test.each([
    ['a shorter one', ''],
    ['a longer one', SURVIVED.repeat(3)],
  ])('is read anew once another review has put %s in its place', (_, more) => {
    const { folder, again } = readOnce();
    writeFiles(folder, { [JOURNAL]: seal(['boundary', 'killed']) + more });

    expect(again(['shift', 'boundary'])).toEqual([undefined, 'killed']);
  });

  test('is not that of another project', () => {
    const { again } = readOnce();
    const other = cacheWith({ [JOURNAL]: seal(['guard', 'killed']) + SURVIVED });

    expect(again(['shift', 'guard'], other.root)).toEqual([undefined, 'killed']);
  });

  test('loses only a line that was left unfinished since, and goes on from there', () => {
    const { root, folder, again } = readOnce();
    fs.appendFileSync(path.join(folder, JOURNAL), KILLED.slice(0, 9));
    expect([again(['shift']), read(folder, JOURNAL)]).toEqual([['killed'], KILLED + SURVIVED]);

    openCache(root).journal().set('other', 2);
    expect(again(['shift', 'other'])).toEqual(['killed', 2]);
  });

  test('is dropped when a line that was added since is damaged', () => {
    const { folder, again } = readOnce();
    fs.appendFileSync(path.join(folder, JOURNAL), KILLED.replace('killed', 'survived'));

    expect(again(['shift'])).toEqual([undefined, DAMAGED]);
  });
});
