import { inspect } from 'node:util';
import { UserError } from '../model/user-error.js';
import { isRecord } from '../project/user-json.js';
import type { ReviewOptions } from './options.js';

type Name = keyof ReviewOptions;
/** `wanted` completes the sentence "Give …". */
type Demand = [wanted: string, isMet: (value: unknown) => boolean];

const MAX_WORKERS = 256;
const MAX_SHARDS = 1000;
const MAX_SEED = 2 ** 32 - 1;

const isText = (value: unknown): boolean => typeof value === 'string' && value.trim() !== '';
const isBetween = (value: unknown, min: number, max: number): boolean => typeof value === 'number' && min <= value && value <= max;
const isWhole = (value: unknown, min: number, max: number): boolean => Number.isInteger(value) && isBetween(value, min, max);
const SWITCH: Demand = ['true or false', (value) => typeof value === 'boolean'];

const DEMANDS: Record<Name, Demand> = {
  dir: ["the path of the project's folder", (value) => typeof value === 'string'],
  depth: ["'quick', 'standard' or 'full'", (value) => value === 'quick' || value === 'standard' || value === 'full'],
  since: ["a git ref, such as 'origin/main'", isText],
  static: SWITCH,
  threshold: ['a score from 0 to 100', (value) => isBetween(value, 0, 100)],
  strict: SWITCH,
  seed: [`a whole number from 0 to ${MAX_SEED}`, (value) => isWhole(value, 0, MAX_SEED)],
  workers: [`a whole number from 1 to ${MAX_WORKERS}`, (value) => isWhole(value, 1, MAX_WORKERS)],
  budgetMs: ['a number of milliseconds, 1 or more', (value) => isBetween(value, 1, Infinity)],
  cache: SWITCH,
  shard: [
    `a shard and the number of shards (at most ${MAX_SHARDS}), counting from 1, such as { index: 2, total: 3 }`,
    (value) => isRecord(value) && isWhole(value.total, 1, MAX_SHARDS) && isWhole(value.index, 1, Number(value.total)),
  ],
  projects: ['a list of names of Vitest projects or workspace packages', (value) => Array.isArray(value) && value.every(isText)],
  config: ['the path of the config file', isText],
  mutant: ['the id of a mutant', isText],
  stockRunner: SWITCH,
  out: ['the path of the report folder', isText],
  onProgress: ['a function', (value) => typeof value === 'function'],
  signal: ['an AbortSignal', (value) => value instanceof AbortSignal],
};

const CONFLICTS: [Name, Name][] = [['static', 'shard'], ['static', 'mutant'], ['static', 'stockRunner'], ['mutant', 'shard']];

/** Holds a caller of the library, who may have no types, to what the command line demands of its flags. */
export function checkOptions(options: ReviewOptions): void {
  if (!isRecord(options as unknown)) throw new UserError(`The options must be an object, not ${inspect(options)}.`, "Pass one such as { dir: 'packages/cart' }.");
  for (const [name, [wanted, isMet]] of Object.entries(DEMANDS)) {
    const value = options[name as Name];
    if (value !== undefined && !isMet(value)) throw new UserError(`The option "${name}" cannot be ${inspect(value)}.`, `Give ${wanted}.`);
  }
  const conflict = CONFLICTS.find((names) => names.every((name) => options[name]));
  if (conflict) throw new UserError(`The options "${conflict[0]}" and "${conflict[1]}" cannot be used together.`, 'Leave out one of them.');
}
