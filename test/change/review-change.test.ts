import { describe, expect, it } from 'vitest';
import { DEFAULT_CONFIG } from '../../src/project/config/defaults.js';
import { withLostKills } from '../../src/review/change/lost-kills.js';
import { makeProject } from '../support/project.js';
import { syntaxOf } from '../support/syntax.js';
import { PRICE_TESTS, REFUSAL_TEST } from './shop.js';

const FILE = 'test/price.test.js';
const WEAKENED = PRICE_TESTS.replace(REFUSAL_TEST, '');
const MEASURED = { run: { files: [] }, lostKills: [], leftOut: null, notices: ['Slow'] };

/** By default the project has no Vitest, so a base that is opened does not start. */
function outcomeOf(tests, { packages = [], ...request } = {}, gathered = MEASURED) {
  const diff = { files: [{ was: FILE, now: FILE }], baseOverlay: new Map([[FILE, PRICE_TESTS]]) };
  const runnable = {
    syntax: syntaxOf({ [FILE]: tests }),
    pool: { first: { setup: { effects: [] }, setupActs: () => [] } },
  };
  const root = makeProject({ [FILE]: tests }, { packages });
  return withLostKills(
    { gathered, repeatable: true },
    { root, config: DEFAULT_CONFIG, depth: 'quick', workers: 1, diff, ...request },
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

  it('adds a notice, and keeps the review out of the cache, when the base does not start', async () => {
    expect(await outcomeOf(WEAKENED)).toEqual({
      gathered: {
        ...MEASURED,
        notices: ['Slow', expect.stringMatching(/^Lost kills were not looked for, .*: Cannot find package 'vitest'/)],
      },
      repeatable: false,
    });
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
