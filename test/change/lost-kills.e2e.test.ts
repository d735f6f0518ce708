import { describe, expect, it } from 'vitest';
import { commit } from '../support/repository.js';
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
  return { ...review, lost, places: mutations.map(({ family, file_path, line_number }) => `${family} ${file_path}:${line_number}`) };
}

describe('a lost kill', () => {
  it('comes of a loosened assertion, and names the test that used to catch it', async () => {
    const loosened = PRICE_TESTS.replace("toThrow('An age cannot be negative')", 'toThrow()');

    const { exitCode, lost } = await reviewAfter({ 'test/price.test.js': loosened }, {}, 'standard');

    expect(exitCode).toBe(1);
    expect(lost).toMatchObject([{ file_path: 'src/price.js', line_number: 2, priority: 'critical', description: expect.stringContaining('refuses a negative age') }]);
  });

  it("comes of a deleted test, and is placed in today's file after a move", async () => {
    const edits = { 'src/price.js': null, 'src/fare.js': `// Fares\n${PRICE}`, 'test/price.test.js': WITHOUT_REFUSAL.replace('price.js', 'fare.js') };

    expect((await reviewAfter(edits)).places).toEqual(['guard src/fare.js:3']);
  });

  it('comes of a deleted test file', async () => {
    expect((await reviewAfter({ 'test/refusal.test.js': null }, SPLIT)).places).toEqual(['guard src/price.js:2']);
  });

  it('comes of a test file that the config now excludes', async () => {
    const config = "export default { test: { exclude: ['**/node_modules/**', 'test/refusal.test.js'] } };\n";

    expect((await reviewAfter({ 'vitest.config.js': config }, SPLIT)).places).toEqual(['guard src/price.js:2']);
  });

  it('comes of a helper that no longer checks', async () => {
    const helper = (body) => `import { expect } from 'vitest';\nexport function expectRefusal(act) {\n  ${body}\n}\n`;
    const before = {
      'test/helper.js': helper('expect(act).toThrow(RangeError);'),
      'test/price.test.js': `import { expectRefusal } from './helper.js';\n${WITHOUT_REFUSAL}it('refuses a negative age', () => expectRefusal(() => ticketPrice(-1)));\n`,
    };

    expect((await reviewAfter({ 'test/helper.js': helper('expect(act).toBeDefined();') }, before)).places).toEqual(['guard src/price.js:2']);
  });
});

describe('no kill is lost', () => {
  it('by renaming a test, and the base is not even run', async () => {
    const { decision, stderr } = await reviewAfter({ 'test/price.test.js': PRICE_TESTS.replace('refuses a negative age', 'throws on an age below zero') });

    expect(decision).toBe('APPROVED');
    expect(stderr).not.toContain('lost kills');
  });

  it.each([
    ['by deleting a test along with its code', { 'test/price.test.js': WITHOUT_REFUSAL, 'src/price.js': PRICE.replace(/ {2}if.*\n/, '') }, {}],
    ['by deleting a test whose twin is in another file', { 'test/price.test.js': WITHOUT_REFUSAL }, { 'test/refusal.test.js': HEAD + REFUSAL_TEST }],
  ])('%s', async (_, edits, before) => {
    expect(await reviewAfter(edits, before)).toMatchObject({ decision: 'APPROVED', lost: [] });
  });
});
