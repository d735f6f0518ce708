/** Options that say how to watch, report or spread the files, and those that would pick a part of them or write. */
const NOT_ABOUT_THE_TESTS =
  /^--(test|watch\S*|inspect\S*|(experimental-)?test-(reporter\S*|coverage\S*|shard|concurrency|isolation|update-snapshots|rerun-failures|random\S*))(=|$)/;
const TAKES_VALUE =
  /^--(watch-path|(experimental-)?test-(reporter(-destination)?|coverage-\w+|shard|concurrency|isolation|rerun-failures|random-seed))$/;

export interface CommandLine {
  /** Those that bear on how a test file runs. */
  flags: string[];
  patterns: string[];
  globalSetup?: string;
}

export function readCommandLine(args: string[]): CommandLine {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  const flags = args
    .slice(0, end)
    .filter((word, at) => !NOT_ABOUT_THE_TESTS.test(word) && !TAKES_VALUE.test(args[at - 1] ?? ''));
  const globalSetup = /--test-global-setup[=\0]([^\0]+)/.exec(flags.join('\0'))?.[1];
  return { flags: withPlainTsx(flags), patterns: args.slice(end + 1), globalSetup };
}

/** tsx starts Node with two of its files by their paths. One would look for tsx's own process, and the other has a name. */
function withPlainTsx(flags: string[]): string[] {
  const isOf = (name: string, word = ''): boolean =>
    new RegExp(String.raw`[\\/]tsx[\\/]dist[\\/]${name}\.\w+$`).test(word);
  return flags
    .filter((word, at) => !isOf('preflight', word) && !isOf('preflight', flags[at + 1]))
    .map((word) => (isOf('loader', word) ? 'tsx' : word));
}
