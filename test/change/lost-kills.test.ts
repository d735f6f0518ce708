import fs from 'node:fs';
import os from 'node:os';
import { describe, expect, it } from 'vitest';
import { withReviewer } from '../../src/review/reviewer.js';
import { edit } from '../support/repository.js';
import { makeShop, PRICE, PRICE_TESTS, REFUSAL_TEST } from './shop.js';

const TEST_FILE = 'test/price.test.js';
const WITHOUT_REFUSAL = PRICE_TESTS.replace(REFUSAL_TEST, '');
const HEAD = PRICE_TESTS.slice(0, PRICE_TESTS.indexOf("it('"));

const ownCopies = () =>
  fs.readdirSync(os.tmpdir()).filter((name) => name.startsWith(`test-architect-copy-${process.pid}-`));

async function lostAfter(edits, before, onProgress) {
  const dir = makeShop(before);
  edit(dir, edits);
  const { lostKills, lostKillsUnknown, notices } = await withReviewer(({ gather }) =>
    gather({ dir, since: 'main', depth: 'quick', workers: 1, cache: false, onProgress }),
  );
  return {
    lost: lostKills.map(
      ({ mutant, caughtBy }) => `${mutant.family} ${mutant.file}:${mutant.line}, caught by "${caughtBy.name}"`,
    ),
    notices,
    unknown: lostKillsUnknown,
  };
}

describe('a lost kill', () => {
  it("comes of a deleted test, and is placed in today's file after a move", async () => {
    const edits = {
      'src/price.js': null,
      'src/fare.js': `// Fares\n${PRICE}`,
      [TEST_FILE]: WITHOUT_REFUSAL.replace('price.js', 'fare.js'),
    };

    expect(await lostAfter(edits)).toEqual({
      lost: ['guard src/fare.js:3, caught by "refuses a negative age"'],
      notices: [],
    });
  });

  it('comes of a helper that no longer checks', async () => {
    const helper = (body) => ({
      'test/helper.js': `import { expect } from 'vitest';\nexport function expectRefusal(act) {\n  ${body}\n}\n`,
    });
    const tests = `import { expectRefusal } from './helper.js';\n${WITHOUT_REFUSAL}it('refuses a negative age', () => expectRefusal(() => ticketPrice(-1)));\n`;

    const found = await lostAfter(helper('expect(act).toBeDefined();'), {
      ...helper('expect(act).toThrow(RangeError);'),
      [TEST_FILE]: tests,
    });

    expect(found).toEqual({ lost: ['guard src/price.js:2, caught by "refuses a negative age"'], notices: [] });
  });

  it('does not come of a deleted test whose twin is in another file', async () => {
    expect(await lostAfter({ [TEST_FILE]: WITHOUT_REFUSAL }, { 'test/refusal.test.js': HEAD + REFUSAL_TEST })).toEqual({
      lost: [],
      notices: [],
    });
  });

  it("is confirmed in today's copy of the project, without a third one", async () => {
    const copies = new Set();
    const noteCopies = () => ownCopies().forEach((name) => copies.add(name));

    const { lost } = await lostAfter({ [TEST_FILE]: WITHOUT_REFUSAL }, {}, noteCopies);

    expect({ lost, copies: copies.size }).toEqual({
      lost: ['guard src/price.js:2, caught by "refuses a negative age"'],
      // Today's, the base's, and the folder into which git checks out the files that differ.
      copies: 3,
    });
  });

  it('does not come of a deleted test whose code was deleted with it', async () => {
    const fee = { 'src/fee.js': PRICE, 'test/fee.test.js': PRICE_TESTS.replace('price.js', 'fee.js') };

    expect(await lostAfter({ 'src/fee.js': null, 'test/fee.test.js': null }, fee)).toEqual({ lost: [], notices: [] });
  });

  it('comes of skipping all that a file holds', async () => {
    const refusal = (text) => ({ 'test/refusal.test.js': HEAD + text });
    const other = {
      'src/fee.js': 'export const fee = 1;\n',
      'test/fee.test.js': "import { it } from 'vitest';\nit('runs', () => {});\n",
    };

    const found = await lostAfter(refusal(REFUSAL_TEST.replace('it(', 'it.skip(')), {
      ...other,
      ...refusal(REFUSAL_TEST),
      [TEST_FILE]: WITHOUT_REFUSAL,
    });

    expect(found).toEqual({ lost: ['guard src/price.js:2, caught by "refuses a negative age"'], notices: [] });
  });
});

describe('a base that cannot be run', () => {
  const BROKEN = { [TEST_FILE]: `throw new Error('No till');\n${PRICE_TESTS}` };
  const RED = { [TEST_FILE]: PRICE_TESTS.replace("toThrow('An age", "toThrow('No age") };
  const NO_START = { 'vitest.config.js': "throw new Error('No till');\n" };
  const STARTS = { 'vitest.config.js': 'export default {};\n' };
  const DROPS = { [TEST_FILE]: WITHOUT_REFUSAL };

  it.each([
    ['drops a test of a file that does not load', DROPS, BROKEN],
    ['drops a test and mends the config', { ...STARTS, ...DROPS }, NO_START],
    ['drops a failing test along with a package', { ...DROPS, 'yarn.lock': '' }, { ...RED, 'yarn.lock': 'till' }],
  ])('leaves lost kills unknown when the change %s', async (_, edits, before) => {
    expect((await lostAfter(edits, before)).unknown).toMatch(/^Lost kills are unknown, .*No (till|age)/);
  });

  it.each([
    ['mends a file that does not load', { [TEST_FILE]: PRICE_TESTS }, BROKEN],
    ['mends the config', STARTS, NO_START],
    [
      'mends a failing test along with a package',
      { [TEST_FILE]: PRICE_TESTS, 'yarn.lock': '' },
      { ...RED, 'yarn.lock': 'till' },
    ],
    ['drops a test that fails by its own fault', DROPS, RED],
  ])('is only a notice when the change %s', async (_, edits, before) => {
    expect(await lostAfter(edits, before)).toEqual({
      lost: [],
      notices: [expect.stringContaining('at the merge base')],
    });
  });
});
