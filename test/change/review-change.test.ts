import { describe, expect, it } from 'vitest';
import { DEFAULT_CONFIG } from '../../src/project/config/defaults.js';
import { readDiff } from '../../src/review/change/diff.js';
import { withLostKills } from '../../src/review/change/lost-kills.js';
import { edit, makeRepository } from '../support/repository.js';
import { syntaxOf } from '../support/syntax.js';
import { PRICE_TESTS, REFUSAL_TEST } from './shop.js';

const FILE = 'test/price.test.js';
const WEAKENED = PRICE_TESTS.replace(REFUSAL_TEST, '');
const MEASURED = { run: { files: [] }, lostKills: [], leftOut: null, notices: ['Slow'] };

/** By default the project has no Vitest, so a base that is opened does not start. */
async function outcomeOf(tests, { packages = [], ...request } = {}, gathered = MEASURED) {
  const root = makeRepository({ [FILE]: PRICE_TESTS }, { packages });
  edit(root, { [FILE]: tests });
  const diff = await readDiff({ root, ref: 'main' });
  const runnable = {
    syntax: syntaxOf({ [FILE]: tests }),
    pool: { first: { info: { supportFiles: [] }, setup: { effects: [] }, setupActs: () => [] } },
  };
  return withLostKills(
    { gathered, repeatable: true },
    {
      root,
      config: DEFAULT_CONFIG,
      depth: 'quick',
      workers: 1,
      diff,
      base: { diff, config: DEFAULT_CONFIG },
      ...request,
    },
    runnable,
    [],
  );
}

describe('withLostKills', () => {
  it.each([
    ['only renames a test', PRICE_TESTS.replace('refuses', 'rejects'), MEASURED],
    ['leaves a suite that does not run', WEAKENED, { ...MEASURED, run: null }],
  ])('runs and adds nothing for a change that %s', async (_, tests, gathered) => {
    expect(await outcomeOf(tests, {}, gathered)).toEqual({ gathered, repeatable: true });
  });

  it('leaves lost kills unknown, and keeps the review out of the cache, when the base does not start', async () => {
    expect(await outcomeOf(WEAKENED)).toEqual({
      gathered: {
        ...MEASURED,
        lostKillsUnknown: expect.stringMatching(/^Lost kills are unknown, .* Cannot find package 'vitest'/),
      },
      repeatable: false,
    });
  });

  it.each([
    ['off', ['Slow']],
    ['low', ['Slow', expect.stringMatching(/^Lost kills are unknown/)]],
  ])('holds up no decision when the rule is %s', async (setting, notices) => {
    const { gathered } = await outcomeOf(WEAKENED, { config: { ...DEFAULT_CONFIG, rules: { 'lost-kill': setting } } });

    expect(gathered).toEqual({ ...MEASURED, notices });
  });

  it('adds to what was left out, and starts nothing, when the budget has ended', async () => {
    const leftOut = { mutants: 12, independenceFiles: 1 };
    const steps = [];

    const outcome = await outcomeOf(
      WEAKENED,
      { budget: { signal: AbortSignal.abort() }, onProgress: ({ step }) => steps.push(step) },
      { ...MEASURED, leftOut },
    );

    expect({ ...outcome, steps }).toEqual({
      gathered: { ...MEASURED, leftOut: { ...leftOut, lostKills: true } },
      repeatable: false,
      steps: [],
    });
  });

  it('says that lost kills were left out when the budget ends on the way', async () => {
    const ending = new AbortController();

    const { gathered } = await outcomeOf(WEAKENED, {
      signal: ending.signal,
      budget: ending,
      onProgress: () => ending.abort(),
    });

    expect(gathered).toEqual({ ...MEASURED, leftOut: { mutants: 0, independenceFiles: 0, lostKills: true } });
  });

  it('rejects with the reason of an interruption', async () => {
    const reason = new Error('Enough');

    await expect(outcomeOf(WEAKENED, { packages: ['vitest'], signal: AbortSignal.abort(reason) })).rejects.toBe(reason);
  });
});
