import { once } from 'node:events';
import { describe, expect, test } from 'vitest';
import { UserError } from '../../src/model/user-error.js';
import { DEFAULT_CONFIG } from '../../src/project/config/defaults.js';
import { resolveRequest } from '../../src/review/request.js';
import { review } from '../../src/review/reviewer.js';
import { makeProject } from '../support/project.js';

const SCORE = 'a score, such as 80';
const TIME = 'a number of milliseconds';
const SHARD = 'a shard and the number of shards, counting from 1, such as { index: 2, total: 3 }';
const NAMES = "a list of names of the test runner's projects or of workspace packages";

const requestWith = (options) => resolveRequest({ dir: makeProject({}), ...options });

describe('the options of a review', () => {
  test.each([
    ['depth', 'quik', "'quik'", "'quick', 'standard' or 'full'"],
    ['threshold', NaN, 'NaN', SCORE],
    ['threshold', '80', "'80'", SCORE],
    ['workers', 'all', "'all'", 'a number of test processes'],
    ['seed', NaN, 'NaN', 'a number'],
    ['budgetMs', NaN, 'NaN', TIME],
    ['budgetMs', '10m', "'10m'", TIME],
    ['shard', { index: 3, total: 2 }, '{ index: 3, total: 2 }', SHARD],
    ['shard', { index: 0, total: 2 }, '{ index: 0, total: 2 }', SHARD],
    ['shard', { index: 1, total: 1.5 }, '{ index: 1, total: 1.5 }', SHARD],
    ['shard', '1/2', "'1/2'", SHARD],
    ['projects', 'cart', "'cart'", NAMES],
    ['projects', ['cart', 7], "[ 'cart', 7 ]", NAMES],
    ['since', true, 'true', "a git ref, such as 'origin/main'"],
    ['mutant', 7, '7', 'the id of a mutant'],
    ['cache', 'false', "'false'", 'true or false'],
    ['dir', ['cart'], "[ 'cart' ]", "the path of the project's folder"],
    ['onProgress', true, 'true', 'a function'],
    ['signal', {}, '{}', 'an AbortSignal'],
  ])('are refused when %s is %j', async (name, value, shown, wanted) => {
    await expect(requestWith({ [name]: value })).rejects.toEqual(
      new UserError(`The option "${name}" cannot be ${shown}.`, `Give ${wanted}.`),
    );
  });

  test.each([
    {
      depth: 'quick',
      threshold: 0,
      seed: 0,
      workers: 0,
      budgetMs: 0,
      shard: { index: 1, total: 1 },
      projects: [],
      static: true,
      stockRunner: true,
    },
    {
      depth: 'full',
      threshold: 101,
      seed: 1_798_000_000_000,
      workers: 1.5,
      budgetMs: Infinity,
      shard: { index: 2, total: 3 },
      projects: ['cart'],
    },
    {
      depth: 'standard',
      threshold: null,
      mutant: 'k3x9',
      shard: undefined,
      onProgress: () => {},
      signal: new AbortController().signal,
    },
  ])('may go past the ranges of the flags at $depth depth', async (options) => {
    expect(await requestWith(options)).toMatchObject(options);
  });

  test('may hold an unknown name, which gets a warning with the nearest known one', async () => {
    const dir = makeProject({ 'src/cart.js': 'export const total = (a, b) => a + b;' });
    const [[warning], { result }] = await Promise.all([
      once(process, 'warning'),
      review({ dir, static: true, treshold: 99 }),
    ]);

    expect(warning.message).toBe('review() ignores the option "treshold". Did you mean "threshold"?');
    expect(result.threshold).toBe(DEFAULT_CONFIG.threshold);
  });

  test('are refused when a path stands in their place', async () => {
    await expect(resolveRequest('cart')).rejects.toEqual(
      new UserError("The options must be an object, not 'cart'.", "Pass one such as { dir: 'packages/cart' }."),
    );
  });
});
