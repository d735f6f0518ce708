import { inspect } from 'node:util';
import { UserError } from '../model/user-error.js';
import { nearestName } from '../project/nearest-name.js';
import { isRecord } from '../project/user-json.js';
import type { ReviewOptions } from './options.js';

/** `wanted` completes the sentence "Give …". */
export type Demand = [wanted: string, isMet: (value: unknown) => boolean];

export const isText = (value: unknown): boolean => typeof value === 'string';
const isNumber = (value: unknown): boolean => typeof value === 'number' && !Number.isNaN(value);
const isCount = (value: unknown): value is number => Number.isInteger(value) && Number(value) > 0;
export const SWITCH: Demand = ['true or false', (value: unknown): boolean => typeof value !== 'string'];

export const REVIEW_DEMANDS: Record<keyof ReviewOptions, Demand> = {
  dir: ["the path of the project's folder", isText],
  depth: [
    "'quick', 'standard' or 'full'",
    (value: unknown): boolean => value === 'quick' || value === 'standard' || value === 'full',
  ],
  since: ["a git ref, such as 'origin/main'", isText],
  static: SWITCH,
  threshold: ['a score, such as 80', isNumber],
  strict: SWITCH,
  seed: ['a number', isNumber],
  workers: ['a number of test processes', isNumber],
  budgetMs: ['a number of milliseconds', isNumber],
  cache: SWITCH,
  shard: [
    'a shard and the number of shards, counting from 1, such as { index: 2, total: 3 }',
    (value: unknown): boolean =>
      isRecord(value) && isCount(value.index) && isCount(value.total) && value.index <= value.total,
  ],
  projects: [
    'a list of names of Vitest projects or workspace packages',
    (value: unknown): boolean => Array.isArray(value) && value.every(isText),
  ],
  config: ['the path of the config file', isText],
  mutant: ['the id of a mutant', isText],
  stockRunner: SWITCH,
  out: ['the path of the report folder', isText],
  onProgress: ['a function', (value: unknown): boolean => typeof value === 'function'],
  signal: ['an AbortSignal', (value: unknown): boolean => value instanceof AbortSignal],
};

/**
 * Refuses what a caller without types may pass, and what would crash or be misread, such as `cache: 'false'`.
 * The narrower ranges of the flags do not apply: a program may pass `seed: Date.now()`.
 */
export function checkOptions(options: unknown, demands: Record<string, Demand>): void {
  if (!isRecord(options))
    throw new UserError(
      `The options must be an object, not ${inspect(options)}.`,
      "Pass one such as { dir: 'packages/cart' }.",
    );
  for (const [name, [wanted, isMet]] of Object.entries(demands)) {
    const value = options[name];
    if (value !== undefined && value !== null && !isMet(value))
      throw new UserError(`The option "${name}" cannot be ${inspect(value)}.`, `Give ${wanted}.`);
  }
}

/** Only a warning, since a program may pass an object that holds settings of its own. */
export function warnOfUnknownOptions(options: ReviewOptions): void {
  const known = Object.keys(REVIEW_DEMANDS);
  for (const name of isRecord(options) ? Object.keys(options) : []) {
    if (!known.includes(name))
      process.emitWarning(
        `review() ignores the option ${JSON.stringify(name)}. Did you mean "${nearestName(name, known)}"?`,
        'TestArchitectWarning',
      );
  }
}
