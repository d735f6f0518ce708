import { describe, expect, test } from 'vitest';
import { UserError } from '../../src/model/user-error.js';
import { resolveRequest } from '../../src/review/request.js';
import { withReviewer } from '../../src/review/reviewer.js';
import { findTests } from '../../src/suggest/find-tests.js';
import { suggest } from '../../src/suggest/suggest.js';
import { summaryOf } from '../../src/suggest/summary.js';
import { makeProject, read } from '../support/project.js';

const QUICK = { depth: 'quick', workers: 1, cache: false };
/** No search would come upon the code of a voucher: only the suite's own call leads past the check. */
const VOUCHER = {
  'src/voucher.js': `export function isFree(code, price) {
  return btoa(code) === 'U1BSSU5HLTdRWA==' && price <= 20;
}
`,
  'test/voucher.test.js': `import { expect, it } from 'vitest';
import { isFree } from '../src/voucher.js';

it('pays for a cheap order', () => expect(isFree('SPRING-7QX', 5)).toBe(true));
it('does not pay for a dear order', () => expect(isFree('SPRING-7QX', 50)).toBe(false));
it('does not pay with another code', () => expect(isFree('AUTUMN', 5)).toBe(false));
`,
};

describe('suggest', () => {
  test("writes the missing boundary test from the suite's own calls, in a copy that Vitest would not run", async () => {
    const dir = makeProject(VOUCHER);

    const { result } = await suggest({ dir, ...QUICK });

    expect(result).toMatchObject({
      suggestions: [
        {
          source: 'src/voucher.js',
          file_path: 'reports/test-architect/suggestions/test/voucher.suggested.test.js.txt',
          target_path: 'test/voucher.suggested.test.js',
          witness: { call: "isFree('SPRING-7QX', 20)", original: 'true', mutated: 'false' },
        },
      ],
      unsolved: [],
      notices: [expect.stringContaining("pin today's behaviour")],
    });
    expect(read(dir, result.suggestions[0].file_path)).toContain("expect(isFree('SPRING-7QX', 20)).toBe(true);");
  });

  test('gives a test as a row of the table that makes the same call', async () => {
    const dir = makeProject({
      'src/fee.js': 'export const isHeavy = (grams) => grams > 500;\n',
      'src/index.js': "export { isHeavy as needsVan } from './fee.js';\n",
      'test/fee.test.js': `import { expect, it } from 'vitest';
import { needsVan } from '../src/index.js';

it.each([
  { grams: 900, isVan: true },
  { grams: 20, isVan: false },
])('sends $grams grams by van: $isVan', ({ grams, isVan }) => expect(needsVan(grams)).toBe(isVan));
`,
    });

    const { result } = await suggest({ dir, ...QUICK });

    expect(summaryOf(result)).toContain('table that ends at test/fee.test.js:7:  { grams: 500, isVan: false },');
  });

  test('says when the config would not run a new file, and why a mutant has no test', async () => {
    const dir = makeProject({
      'vitest.config.js': "export default { test: { include: ['test/fee.test.js'] } };\n",
      'src/fee.js': 'export const isHeavy = (grams) => grams > 500;\n',
      'src/dice.js': 'export const roll = () => Math.random();\n',
      'test/fee.test.js': `import { expect, it } from 'vitest';
import { isHeavy } from '../src/fee.js';

it('tells a parcel from a letter', () => expect([isHeavy(900), isHeavy(20)]).toEqual([true, false]));
`,
    });

    const { result } = await suggest({ dir, ...QUICK });

    expect(result).toMatchObject({
      suggestions: [
        { source: 'src/fee.js', file_path: 'reports/test-architect/suggestions/test/fee.suggested.test.js' },
      ],
      unsolved: [
        { source: 'src/dice.js', status: 'no-coverage', why: 'Skipped: `roll` was seen to touch randomness.' },
      ],
      notices: [
        expect.any(String),
        'The tests in test/fee.suggested.test.js will not run until you add it to `test.include` in the Vitest config.',
      ],
    });
  });

  test('refuses a project whose suite does not run', async () => {
    const suggesting = suggest({ dir: makeProject(VOUCHER, { packages: [] }), ...QUICK });

    await expect(suggesting).rejects.toBeInstanceOf(UserError);
    await expect(suggesting).rejects.toThrow(
      "No test can be suggested without a suite that runs. Cannot find package 'vitest'",
    );
  });
});

describe('a search for tests that cannot begin', () => {
  const REASON = new Error('Enough');
  const SPENT = { signal: AbortSignal.abort(), leftMs: () => 0 };
  const AMPLE = { signal: new AbortController().signal, leftMs: () => 60_000 };
  const FILE = 'test/voucher.test.js';
  const EVIDENCE = {
    texts: VOUCHER,
    mutants: [{ id: 'shift', file: 'src/voucher.js', status: 'survived' }],
    run: { files: [{ file: FILE, project: '', tests: [{}], loaded: ['src/voucher.js'] }] },
  };

  async function search(given, packages) {
    const request = await resolveRequest({ dir: makeProject(VOUCHER, { packages }), ...QUICK });
    return withReviewer((reviewer) => findTests(reviewer, EVIDENCE, { ...request, ...given }, () => null));
  }

  test('finds nothing, without an error, when the budget is spent', async () => {
    expect(await search({ budget: SPENT })).toEqual({ files: [], reasons: new Map() });
  });

  test('rejects with the reason of an interruption, though the budget is spent too', async () => {
    await expect(search({ budget: SPENT, signal: AbortSignal.abort(REASON) })).rejects.toBe(REASON);
  });

  test.each([
    ['no budget', undefined],
    ['time left', AMPLE],
  ])('rejects when Vitest does not start and there is %s', async (_, budget) => {
    await expect(search({ budget }, [])).rejects.toMatchObject({ name: 'StartError' });
  });
});
