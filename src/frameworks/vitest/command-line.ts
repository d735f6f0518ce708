import path from 'node:path';
import type * as VitestNode from 'vitest/node';
import { flagsOf } from '../launch-command.js';

/** Options that say how to watch, report or debug, or that pick a part of the suite by chance or by git. */
const NOT_ABOUT_THE_TESTS = new Set(
  `-- watch w run ui open api update u reporter reporters outputFile changed related shard standalone mergeReports
  clearCache inspect inspectBrk bail`.split(/\s+/),
);
const NOT_REPEATED = /^(-[wu]|--(run|ui|(no-)?(watch|coverage)|update)|--(watch|coverage\S*|changed|shard)=.*)$/;

export interface CommandLine {
  options: VitestNode.CliOptions;
  /** Parts of the paths of the test files to run. */
  filters: string[];
  /** The words that a command needs to run any one file in the same way. */
  flags: string[];
}

/** Reads the arguments of the project's script with its own Vitest's parser. */
export function readCommandLine(args: string[], parse: typeof VitestNode.parseCLI): CommandLine {
  const { filter, options: all } = parse(['vitest', ...args]);
  const kept = Object.entries(all).filter(([name]) => !NOT_ABOUT_THE_TESTS.has(name));
  // The rest is what Vitest's binary does with them.
  const { exclude, ...options } = Object.fromEntries(kept) as VitestNode.CliOptions;
  if (exclude) Object.assign(options, { cliExclude: [exclude].flat() });
  if (typeof options.typecheck?.only === 'boolean') options.typecheck.enabled ??= true;
  const words = [...args];
  for (const word of [...filter, ...[all.related ?? []].flat()]) words.splice(words.lastIndexOf(word), 1);
  return {
    options,
    filters: filter.map((each) => path.posix.normalize(each.replaceAll('\\', '/')).replace(/:\d+$/, '')),
    flags: repeatedFlags(words),
  };
}

/** These mean the same in the API and on the command line. */
const ALSO_FLAGS =
  /^(root|config|dir|mode|project|environment|globals|pool|isolate|fileParallelism|(test|hook)Timeout|retry|testNamePattern|silent|passWithNoTests|allowOnly|maxWorkers|color)$/;

/** For `startVitest(mode, filters, options, viteOverrides)`, whose mode may be left out. */
export function argumentsOfCall(values: unknown[]): string[] | undefined {
  if (values[0] === 'benchmark') return ['bench'];
  const [filters, options, overrides] = (typeof values[0] === 'string' ? values.slice(1) : values) as [
    string[]?,
    object?,
    object?,
  ];
  const kept = Object.entries(options ?? {}).filter(([name]) => !NOT_ABOUT_THE_TESTS.has(name) && name !== 'coverage');
  const flags = kept.every(([name]) => ALSO_FLAGS.test(name)) ? flagsOf(kept) : undefined;
  return flags && Object.keys(overrides ?? {}).length === 0 ? ['run', ...(filters ?? []), ...flags] : undefined;
}

/** Without the command's name, and without what would watch, update snapshots or ask for the coverage of a whole suite. */
export function repeatedFlags(args: string[]): string[] {
  return args.filter((word, at) => !NOT_REPEATED.test(word) && !(at === 0 && /^(run|watch|dev|related)$/.test(word)));
}
