import { describe, expect, test } from 'vitest';
import { UserError } from '../../src/model/user-error.js';
import { resolveRequest } from '../../src/review/request.js';
import { makeProject } from '../support/project.js';

const SCORE = 'a score from 0 to 100';
const WORKERS = 'a whole number from 1 to 256';
const SEED = 'a whole number from 0 to 4294967295';
const TIME = 'a number of milliseconds, 1 or more';
const SHARD = 'a shard and the number of shards (at most 1000), counting from 1, such as { index: 2, total: 3 }';
const NAMES = 'a list of names of Vitest projects or workspace packages';

const requestWith = (options) => resolveRequest({ dir: makeProject({}), ...options });

describe('the options of a review', () => {
  test.each([
    ['depth', 'quik', "'quik'", "'quick', 'standard' or 'full'"],
    ['threshold', 200, '200', SCORE],
    ['threshold', -1, '-1', SCORE],
    ['threshold', NaN, 'NaN', SCORE],
    ['threshold', '80', "'80'", SCORE],
    ['workers', 0, '0', WORKERS],
    ['workers', 1.5, '1.5', WORKERS],
    ['workers', 257, '257', WORKERS],
    ['seed', -1, '-1', SEED],
    ['seed', NaN, 'NaN', SEED],
    ['budgetMs', 0, '0', TIME],
    ['budgetMs', NaN, 'NaN', TIME],
    ['budgetMs', '10m', "'10m'", TIME],
    ['shard', { index: 3, total: 2 }, '{ index: 3, total: 2 }', SHARD],
    ['shard', { index: 0, total: 2 }, '{ index: 0, total: 2 }', SHARD],
    ['shard', { index: 1, total: 1001 }, '{ index: 1, total: 1001 }', SHARD],
    ['shard', null, 'null', SHARD],
    ['projects', 'cart', "'cart'", NAMES],
    ['projects', ['cart', ''], "[ 'cart', '' ]", NAMES],
    ['since', ' ', "' '", "a git ref, such as 'origin/main'"],
    ['mutant', 7, '7', 'the id of a mutant'],
    ['cache', 'false', "'false'", 'true or false'],
    ['dir', ['cart'], "[ 'cart' ]", "the path of the project's folder"],
    ['onProgress', true, 'true', 'a function'],
    ['signal', {}, '{}', 'an AbortSignal'],
  ])('are refused when %s is %j', async (name, value, shown, wanted) => {
    await expect(requestWith({ [name]: value })).rejects.toEqual(new UserError(`The option "${name}" cannot be ${shown}.`, `Give ${wanted}.`));
  });

  test.each([
    { depth: 'quick', threshold: 0, seed: 0, workers: 1, budgetMs: 1, shard: { index: 1, total: 1 }, projects: [], static: false },
    { depth: 'full', threshold: 100, seed: 2 ** 32 - 1, workers: 256, budgetMs: Infinity, shard: { index: 1000, total: 1000 }, projects: ['cart'] },
    { depth: 'standard', threshold: 72.5, mutant: 'k3x9', shard: undefined, onProgress: () => {}, signal: new AbortController().signal },
  ])('may reach the ends of their ranges at $depth depth', async (options) => {
    expect(await requestWith(options)).toMatchObject(options);
  });

  test.each([
    { static: true, shard: { index: 1, total: 2 } },
    { static: true, mutant: 'k3x9' },
    { static: true, stockRunner: true },
    { mutant: 'k3x9', shard: { index: 1, total: 2 } },
  ])('may not combine %j', async (options) => {
    const [first, second] = Object.keys(options);

    await expect(requestWith(options)).rejects.toEqual(new UserError(`The options "${first}" and "${second}" cannot be used together.`, 'Leave out one of them.'));
  });

  test('are refused when a path stands in their place', async () => {
    await expect(resolveRequest('cart')).rejects.toEqual(new UserError("The options must be an object, not 'cart'.", "Pass one such as { dir: 'packages/cart' }."));
  });
});
