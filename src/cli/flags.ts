import { existsSync, mkdtempSync, readdirSync, realpathSync, rmdirSync } from 'node:fs';
import path from 'node:path';
import { InvalidArgumentError, Option } from 'commander';
import { RUNNER_NAMES } from '../frameworks/conventions.js';
import { UserError } from '../model/user-error.js';
import { isCode } from '../project/layout/names.js';
import { foldersUpFrom, usualOut } from '../project/paths.js';
import { explainWriteFailure } from '../project/user-files.js';
import { FORMATS } from '../report/options.js';

const UNIT_MS: Record<string, number> = { h: 3_600_000, m: 60_000, s: 1000 };
const MAX_SHARDS = 1000;
/** Timers overflow after 24 days. */
const MAX_BUDGET_MS = 500 * 3_600_000;

/** The flags that more than one command takes. */
export const SHARED_FLAGS = {
  format: (): Option => new Option('--format <format>', 'what goes to stdout').choices(FORMATS).default('text'),
  out: (): Option =>
    new Option('--out <dir>', 'the report folder (default: reports/test-architect in the project)').argParser(
      parseText,
    ),
  history: (): Option =>
    new Option('--history <file>', 'the score history (default: history.jsonl in the report folder)').argParser(
      parseText,
    ),
  config: (): Option => new Option('--config <file>', 'the test-architect config file').argParser(parseText),
  runner: (): Option =>
    new Option('--runner <name>', 'the one test runner to run (default: found from the test script)').choices(
      RUNNER_NAMES,
    ),
  seed: (): Option =>
    new Option('--seed <n>', 'the seed of samples and shuffles').argParser(wholeNumber(0, 2 ** 32 - 1)),
  workers: (): Option =>
    new Option('--workers <n>', 'how many processors the tests may keep busy').argParser(wholeNumber(1, 256)),
  cache: (): Option => new Option('--no-cache', 'neither read nor write the cache'),
  depth: (description: string): Option =>
    new Option('--depth <depth>', description).choices(['quick', 'standard', 'full']).default('standard'),
  project: (description: string): Option =>
    new Option('--project <name>', `${description}; repeat it for more`).argParser((name, names: string[] = []) => [
      ...names,
      parseText(name),
    ]),
};

/** An unset variable in a CI script gives an empty value, and a forgotten value takes the next flag. */
export function parseText(value: string): string {
  if (value.trim() === '') throw new InvalidArgumentError('It is empty.');
  if (value.startsWith('--')) throw new InvalidArgumentError('That is a flag; the value is missing.');
  return value;
}

export function parseThreshold(value: string): number {
  if (!/^\d+(\.\d+)?$/.test(value) || Number(value) > 100)
    throw new InvalidArgumentError('Give a score from 0 to 100.');
  return Number(value);
}

export function parseBudget(value: string): number {
  const part = /(\d+(?:\.\d+)?) ?(h|m|s)(?:ours?|in(?:ute)?s?|ec(?:ond)?s?)? ?/gi;
  const ms = Array.from(value.matchAll(part)).reduce(
    (sum, [, amount, unit]) => sum + Number(amount) * UNIT_MS[unit!.toLowerCase()]!,
    0,
  );
  if (value.replace(part, '') !== '' || ms < 1 || ms > MAX_BUDGET_MS)
    throw new InvalidArgumentError('Give a time with its unit, such as 90s, 10m or 1h30m.');
  return Math.round(ms);
}

export function parseShard(value: string): { index: number; total: number } {
  const [index = 0, total = 0] = /^\d+\/\d+$/.test(value) ? value.split('/').map(Number) : [];
  if (index < 1 || index > total || total > MAX_SHARDS) {
    throw new InvalidArgumentError(
      `Give a shard and the number of shards (at most ${MAX_SHARDS}), counting from 1, such as 2/3.`,
    );
  }
  return { index, total };
}

function wholeNumber(min: number, max: number): (value: string) => number {
  return (value) => {
    if (!/^\d+$/.test(value) || Number(value) < min || Number(value) > max)
      throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
    return Number(value);
  };
}

/** The real path of the report folder, once it is known that reports can go there without harm. It creates nothing. */
export function checkOutFolder(root: string, flag: string | undefined): string {
  const wanted = flag === undefined ? usualOut(root) : path.resolve(flag);
  const existing = foldersUpFrom(wanted).find((dir) => existsSync(dir)) ?? wanted;
  try {
    rmdirSync(mkdtempSync(path.join(existing, '.test-architect-')));
  } catch (error) {
    throw explainWriteFailure(error, `reports to ${wanted}`);
  }
  const out = path.join(realpathSync.native(existing), path.relative(existing, wanted));
  const entries = existing === wanted ? readdirSync(out) : [];
  // The folder is left out of the review, and the scorecard is called index.html.
  const isUsers = (entry: string): boolean =>
    entry === 'index.html' || (out.startsWith(root + path.sep) && isCode(entry));
  const inTheWay = out === root ? 'the project' : !entries.includes('report.json') && entries.find(isUsers);
  if (inTheWay)
    throw new UserError(
      `${wanted} holds ${inTheWay}, so it cannot be the report folder.`,
      'Give --out a folder of its own.',
    );
  return out;
}
