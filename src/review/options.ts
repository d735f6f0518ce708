import { inspect } from 'node:util';
import { z } from 'zod';
import { RUNNER_NAMES } from '../frameworks/conventions.js';
import { documented } from '../model/documented.js';
import type { OnProgress } from '../model/progress.js';
import { UserError } from '../model/user-error.js';
import { nearestName } from '../project/nearest-name.js';
import { isRecord } from '../project/user-files.js';

// These refuse only what would crash or be misread, such as `cache: 'false'`. The narrower ranges of the flags do not
// apply: a program may pass `seed: Date.now()` or `budgetMs: Infinity`.
const number = z.custom<number>((value) => typeof value === 'number' && !Number.isNaN(value));
const count = z.int().positive();
export const SWITCH = z
  .custom<boolean>((value) => typeof value !== 'string')
  .optional()
  .describe('true or false');

/** Each description completes the sentence "Give …". */
export const REVIEW_OPTIONS = documented({
  /** The project's folder. Defaults to the current one. */
  dir: z.string().optional().describe("the path of the project's folder"),
  /** Review only these sources, or what these tests reach. Paths start from the project's folder. */
  files: z.array(z.string()).optional().describe("a list of paths from the project's folder"),
  depth: z.enum(['quick', 'standard', 'full']).optional().describe("'quick', 'standard' or 'full'"),
  /** Review only what changed since the merge base with this git ref. */
  since: z.string().optional().describe("a git ref, such as 'origin/main'"),
  /** Read the tests and run nothing. */
  static: SWITCH,
  threshold: number.optional().describe('a score, such as 80'),
  strict: SWITCH,
  seed: number.optional().describe('a number'),
  workers: number.optional().describe('a number of test processes'),
  budgetMs: number.optional().describe('a number of milliseconds'),
  /** Defaults to true. */
  cache: SWITCH,
  /** `index` counts from 1. */
  shard: z
    .object({ index: count, total: count })
    .refine(({ index, total }) => index <= total)
    .optional()
    .describe('a shard and the number of shards, counting from 1, such as { index: 2, total: 3 }'),
  /** Names of the test framework's projects, or of workspace packages. */
  projects: z
    .array(z.string())
    .optional()
    .describe("a list of names of the test runner's projects or of workspace packages"),
  /** The one test runner to run, in place of the config's. */
  runner: z
    .enum(RUNNER_NAMES)
    .optional()
    .describe(`one of ${RUNNER_NAMES.join(', ')}`),
  /** Path of the test-architect config file. */
  config: z.string().optional().describe('the path of the config file'),
  /** Judge this one mutant, with its real edit. */
  mutant: z.string().optional().describe('the id of a mutant'),
  /** Judge Stryker's mutants with Stryker's own runner. */
  stockRunner: SWITCH,
  /** The report folder. `review` writes nothing there; it only keeps the folder out of the copy and the change. */
  out: z.string().optional().describe('the path of the report folder'),
  onProgress: z
    .custom<OnProgress>((value) => typeof value === 'function')
    .optional()
    .describe('a function'),
  signal: z
    .custom<AbortSignal>((value) => value instanceof AbortSignal)
    .optional()
    .describe('an AbortSignal'),
});

export type ReviewOptions = z.infer<typeof REVIEW_OPTIONS>;

/** For callers without types. Null counts as leaving an option out. */
export function checkOptions(options: unknown, schema: z.ZodObject): void {
  if (!isRecord(options))
    throw new UserError(
      `The options must be an object, not ${inspect(options)}.`,
      "Pass one such as { dir: 'packages/cart' }.",
    );
  for (const [name, option] of Object.entries<z.ZodType>(schema.shape)) {
    const value = options[name] ?? undefined;
    if (option.safeParse(value).success) continue;
    const fault = value === undefined ? 'is missing' : `cannot be ${inspect(value)}`;
    throw new UserError(`The option "${name}" ${fault}.`, `Give ${option.description}.`);
  }
}

/** Only a warning, since a program may pass an object that holds settings of its own. */
export function warnOfUnknownOptions(options: ReviewOptions): void {
  const known = Object.keys(REVIEW_OPTIONS.shape);
  for (const name of isRecord(options) ? Object.keys(options) : []) {
    if (!known.includes(name))
      process.emitWarning(
        `review() ignores the option ${JSON.stringify(name)}. Did you mean "${nearestName(name, known)}"?`,
        'TestArchitectWarning',
      );
  }
}
