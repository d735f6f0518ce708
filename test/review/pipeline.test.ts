import { describe, expect, test } from 'vitest';
import { UserError } from '../../src/model/user-error.js';
import { createMutantMaker } from '../../src/mutation/make/mutant-maker.js';
import { withReviewer } from '../../src/review/reviewer.js';
import { readSources } from '../../src/syntax/source/read-sources.js';
import { AGES, AGES_TEST } from '../engine/review-of.js';
import { makeProject } from '../support/project.js';
import { syntaxOf } from '../support/syntax.js';

const SOURCE = { 'src/ages.js': AGES };
const FILES = { ...SOURCE, 'test/ages.test.js': AGES_TEST };

const gather = (dir, options) =>
  withReviewer((reviewer) => reviewer.gather({ dir, depth: 'quick', workers: 1, cache: false, ...options }));

function ownMutants() {
  const syntax = syntaxOf(SOURCE);
  return createMutantMaker(syntax, []).tsMorph(readSources(syntax));
}

describe('a review that runs the suite', () => {
  test("gives a shard every second mutant, Stryker's among them, and only its own files to reorder", async () => {
    const shard = { index: 2, total: 2 };

    const gathered = await gather(makeProject(FILES), { shard, depth: 'standard' });

    const population = Object.values(gathered.population).reduce((sum, count) => sum + count);
    expect(gathered).toMatchObject({
      mode: 'shard',
      shard,
      independence: { filesChecked: [] },
      mutants: { length: Math.floor(population / 2) },
    });
    expect(gathered.mutants.map(({ engine }) => engine)).toContain('stryker');
  });

  test('asks for the boundary behind an equality unless the tests compare only other values than objects', async () => {
    const order = (name) => `export function ${name}(a, b) {\n  if (a === b) return 0;\n  return a < b ? -1 : 1;\n}\n`;
    const checks = `import { expect, test } from 'vitest';
import { byDay, bySize } from '../src/order.js';
test('puts the lesser first', () => {
  expect([bySize(1, 2), byDay(new Date(1), new Date(2))]).toEqual([-1, -1]);
});
`;
    const dir = makeProject({
      'src/order.js': ['bySize', 'byDay', 'byName'].map(order).join(''),
      'test/order.test.js': checks,
    });

    const { sources, mutants } = await gather(dir);

    const asked = mutants.filter(({ family, equivalent }) => family === 'boundary' && !equivalent);
    expect(asked).toMatchObject([
      { line: 7, status: 'survived' },
      { line: 11, status: 'no-coverage' },
    ]);
    expect(sources[0].sites.filter(({ kind }) => kind === 'boundary')).toMatchObject([{ line: 7 }, { line: 11 }]);
  });

  test('rechecks one mutant and reorders nothing', async () => {
    const { id } = ownMutants().find(({ family }) => family === 'boundary');

    const gathered = await gather(makeProject(FILES), { mutant: id });

    expect(gathered).toMatchObject({
      mode: 'review',
      shard: null,
      mutants: [{ id, status: 'killed', credited: true }],
      independence: { filesChecked: [] },
    });
  });

  test.each([
    ['Vitest finds no test', SOURCE, ['vitest'], 'no-tests'],
    ['there is neither a test nor Vitest', SOURCE, [], 'no-tests'],
    ['there are tests and no Vitest', FILES, [], 'will-not-run'],
  ])('still reads the sources when %s', async (_, files, packages, kind) => {
    expect(await gather(makeProject(files, { packages }))).toMatchObject({
      mode: 'review',
      failure: { kind },
      sources: [{ file: 'src/ages.js' }],
    });
  });

  test('refuses a project whose tests all run in a browser', async () => {
    const dir = makeProject({ ...FILES, 'vitest.config.js': "export default { test: { pool: 'browser' } };" });

    await expect(gather(dir)).rejects.toThrow(/can run none of .* runs in browser mode.*\n.*--static/);
  });

  test('gives no decision when the budget ends before the suite has run', async () => {
    await expect(gather(makeProject(FILES), { budgetMs: 1 })).rejects.toEqual(
      new UserError(
        'The budget ended before the mutants had their turn, so there is no decision.',
        'Give it a larger --budget.',
      ),
    );
  });

  test('rejects with the reason of an interruption', async () => {
    const controller = new AbortController();
    const reason = new Error('Enough');

    await expect(
      gather(makeProject(FILES), { signal: controller.signal, onProgress: () => controller.abort(reason) }),
    ).rejects.toBe(reason);
  });

  test('passes on a fault in the config that shows only once Vitest has started', async () => {
    const dir = makeProject({ ...FILES, 'test-architect.config.json': '{ "sources": ["lib/**"] }' });

    await expect(gather(dir)).rejects.toThrow('lib/**');
  });
});
