/** @module-tag slow */
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { makeProject } from '../support/project.js';
import { commit, makeRepository } from '../support/repository.js';
import { makeShop, PRICE, PRICE_TESTS, REFUSAL_TEST, reviewChange } from './shop.js';

const WITHOUT_REFUSAL = PRICE_TESTS.replace(REFUSAL_TEST, '');
const HEAD = PRICE_TESTS.slice(0, PRICE_TESTS.indexOf("it('"));
const SPLIT = { 'test/price.test.js': WITHOUT_REFUSAL, 'test/refusal.test.js': HEAD + REFUSAL_TEST };

async function reviewAfter(edits, before = {}, depth = 'quick') {
  const dir = makeShop(before);
  commit(dir, edits);
  const review = await reviewChange(dir, depth);
  const lost = review.issues.filter(({ rule }) => rule === 'lost-kill');
  const mutations = lost.map((issue) => review.report.mutations.find(({ id }) => id === issue.mutant));
  return {
    ...review,
    lost,
    places: mutations.map(({ family, file_path, line_number }) => `${family} ${file_path}:${line_number}`),
  };
}

describe('a lost kill', () => {
  it('comes of a loosened assertion, and names the test that used to catch it', async () => {
    const loosened = PRICE_TESTS.replace("toThrow('An age cannot be negative')", 'toThrow()');

    const { exitCode, lost } = await reviewAfter({ 'test/price.test.js': loosened }, {}, 'standard');

    expect(exitCode).toBe(1);
    expect(lost).toMatchObject([
      {
        file_path: 'src/price.js',
        line_number: 2,
        priority: 'critical',
        description: expect.stringContaining('refuses a negative age'),
      },
    ]);
  });

  describe('beside new code', () => {
    const price = (child) => ({
      'src/price.js': `export function ticketPrice(age) {\n  if (age >= 18) return 36;\n  return ${child};\n}\n`,
    });
    const adult = (age, head = HEAD) =>
      `${head}it('charges an adult 36', () => {\n  expect(ticketPrice(${age})).toBe(36);\n});\n`;
    const built = {
      '.gitignore': 'dist\nnode_modules\nreports\n',
      'build.cjs': "require('fs').cpSync('src/price.js', 'dist/price.js');\n",
      'test-architect.config.json': '{ "buildCommand": "node build.cjs" }',
    };
    const LOOSENINGS = {
      'an edited test': (age) => ({ 'test/price.test.js': adult(age) }),
      'an edited helper': (age) => ({
        'test/helpers/ages.js': `export const ADULT = ${age};\n`,
        'test/price.test.js': adult('ADULT', `import { ADULT } from './helpers/ages.js';\n${HEAD}`),
      }),
      'a deleted test file': (age) => ({
        'test/price.test.js': adult(30),
        ...(age === 18 ? { 'test/edge.test.js': adult(18) } : { 'test/edge.test.js': null }),
      }),
      'an edited test of a build': (age) => ({
        ...built,
        'test/price.test.js': adult(age).replace('../src/', '../dist/'),
      }),
    };
    const boundariesLost = async (tests, childToday) => {
      const { places } = await reviewAfter({ ...price(childToday), ...tests(30) }, { ...price('age'), ...tests(18) });
      return places.filter((place) => place.startsWith('boundary'));
    };

    it.each(Object.entries(LOOSENINGS))('does not come of %s once the mutant is harmless', async (_, tests) => {
      expect(await boundariesLost(tests, 'age * 2')).toEqual([]);
    });

    it.each(Object.entries(LOOSENINGS))('comes of %s while the mutant does harm', async (_, tests) => {
      expect(await boundariesLost(tests, 'age + 1')).toEqual(['boundary src/price.js:2']);
    });

    const WHETHER_LOST = [
      ['does not come', 'age * 2', []],
      ['comes', 'age + 1', ['age > 18']],
    ];
    const lostBoundaries = ({ issues }) =>
      issues.flatMap(({ rule, description }) => (rule === 'lost-kill' ? (/age > 18/.exec(description) ?? []) : []));

    it.each(WHETHER_LOST)(
      '%s of an edited test whose source moved and now gives a child %s',
      async (_, child, lost) => {
        const moved = {
          'src/price.js': null,
          'src/tickets/fare.js': price(child)['src/price.js'],
          'test/price.test.js': adult(30).replace('src/price', 'src/tickets/fare'),
        };

        const review = await reviewAfter(moved, { ...price('age'), 'test/price.test.js': adult(18) });

        expect(lostBoundaries(review)).toEqual(lost);
      },
    );

    it('comes of a second edited test that would still catch the mutant', async () => {
      const shop = (child, age) => ({
        'src/price.js': `export function ticketPrice(age, off = 0) {\n  if (age >= 18) return 36 - off;\n  return ${child};\n}\n`,
        'test/price.test.js': adult(age),
        'test/reduced.test.js': adult(`${age}, 6`).replaceAll('36', '30'),
      });

      const { places } = await reviewAfter(shop('age * 2', 30), shop('age', 18));

      expect(places).toContain('boundary src/price.js:2');
    });

    it('comes of an edited test whose checks, beyond the project, were gutted as well', async () => {
      const shop = (child, age, check) => ({
        'checks/index.js': `import { expect } from 'vitest';\nexport const check = (price) => ${check};\n`,
        'shop/package.json': '{ "type": "module" }',
        'shop/src/price.js': price(child)['src/price.js'],
        'shop/test/price.test.js': `import { check } from '../../checks/index.js';\n${HEAD}it('charges an adult', () => {\n  check(ticketPrice(${age}));\n  expect(ticketPrice(40)).toBe(36);\n});\n`,
      });
      const dir = makeRepository(shop('age', 18, 'expect(price).toBe(36)'));
      commit(dir, shop('age + 1', 30, 'expect(price).toBeDefined()'));

      const { issues } = await reviewChange(path.join(dir, 'shop'));

      expect(issues.filter(({ rule }) => rule === 'lost-kill')).toContainEqual(
        expect.objectContaining({ description: expect.stringContaining('age > 18') }),
      );
    });

    it('comes of an edited test whose cases, beside production code in another workspace, were cut as well', async () => {
      const shop = (fare, age) => ({
        'fares/package.json': '{ "name": "fares", "type": "module" }',
        'fares/index.js': `export const childFare = (age) => ${fare};\n`,
        'fares/ages.js': `export const ADULT = ${age};\n`,
        'shop/package.json': '{ "type": "module" }',
        'shop/src/price.js': `import { childFare } from '../../fares/index.js';\n${price('childFare(age)')['src/price.js']}`,
        'shop/test/price.test.js': adult(
          `ADULT + ${age - 18}`,
          `import { ADULT } from '../../fares/ages.js';\n${HEAD}`,
        ),
      });
      const dir = makeRepository(shop('age', 18));
      commit(dir, shop('age + 1', 30));

      expect(lostBoundaries(await reviewChange(path.join(dir, 'shop')))).toEqual(['age > 18']);
    });

    it('comes of an old test that fails on the new code', async () => {
      const shop = (full, age) => ({
        'src/price.js': `export function ticketPrice(age) {\n  if (age >= 18) return FULL;\n  return age;\n}\nconst FULL = ${full};\n`,
        'test/price.test.js': adult(age).replaceAll('36', full),
      });

      const { places } = await reviewAfter(shop('40', 30), shop('36', 18));

      expect(places).toContain('boundary src/price.js:2');
    });
  });

  it('comes of a deleted test file', async () => {
    expect((await reviewAfter({ 'test/refusal.test.js': null }, SPLIT)).places).toEqual(['guard src/price.js:2']);
  });

  it('comes of a test file that the config now excludes', async () => {
    const config = "export default { test: { exclude: ['**/node_modules/**', 'test/refusal.test.js'] } };\n";

    expect((await reviewAfter({ 'vitest.config.js': config }, SPLIT)).places).toEqual(['guard src/price.js:2']);
  });

  it('comes of choosing another config, which runs fewer tests', async () => {
    const edits = {
      'test-architect.config.json': '{ "vitestConfig": "few.js" }',
      'few.js': "export default { test: { include: ['test/price.test.js'] } };\n",
    };

    expect((await reviewAfter(edits, SPLIT)).places).toEqual(['guard src/price.js:2']);
  });

  it('comes of an import that package.json now leads to a stand-in', async () => {
    const manifest = (target) => JSON.stringify({ type: 'module', imports: { '#price': target } });
    const before = {
      ...SPLIT,
      'package.json': manifest('./src/price.js'),
      'test/refusal.test.js': HEAD.replace('../src/price.js', '#price') + REFUSAL_TEST,
    };
    const edits = { 'package.json': manifest('./test/stand-in.js'), 'test/stand-in.js': PRICE };

    expect((await reviewAfter(edits, before)).places).toContain('guard src/price.js:2');
  });

  it('comes of a build command that no longer builds the source', async () => {
    const config = (from) => JSON.stringify({ buildCommand: `node build.cjs ${from}` });
    const before = {
      '.gitignore': 'dist\nnode_modules\nreports\n',
      'build.cjs': "require('fs').cpSync(process.argv[2], 'dist/price.js');\n",
      'frozen.txt': PRICE,
      'test-architect.config.json': config('src/price.js'),
      'test/price.test.js': PRICE_TESTS.replace('../src/', '../dist/'),
    };

    const { places } = await reviewAfter({ 'test-architect.config.json': config('frozen.txt') }, before);

    expect(places).toContain('guard src/price.js:2');
  });
});

it('there is no decision when a mutant that the base caught cannot be judged today', async () => {
  const log = JSON.stringify(path.join(makeProject({}), 'log.txt'));
  const logging = REFUSAL_TEST.replace('expect(', `fs.writeFileSync(${log}, '');\n  expect(`);
  const edits = { 'test/refusal.test.js': `import fs from 'node:fs';\n${HEAD}${logging}` };

  const { exitCode, report } = await reviewAfter(edits, SPLIT);

  expect(exitCode).toBe(2);
  expect(JSON.stringify(report.result)).toMatch(/could not be judged today, the first at src\/price.js:2.*allow/);
});

describe('no kill is lost', () => {
  it('by renaming a test, and the base is not even run', async () => {
    const { decision, stderr } = await reviewAfter({
      'test/price.test.js': PRICE_TESTS.replace('refuses a negative age', 'throws on an age below zero'),
    });

    expect(decision).toBe('APPROVED');
    expect(stderr).not.toContain('lost kills');
  });

  it('by deleting a test along with its code', async () => {
    const edits = { 'test/price.test.js': WITHOUT_REFUSAL, 'src/price.js': PRICE.replace(/ {2}if.*\n/, '') };

    expect(await reviewAfter(edits)).toMatchObject({ decision: 'APPROVED', lost: [] });
  });
});
