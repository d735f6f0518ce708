import { flagsOf } from '../launch-command.js';

/** Jest's options that take every word up to the next option, and those that take one. */
const LISTS =
  /^(\w+(Patterns|Paths|Projects|Reporters)|projects|reporters|roots|setupFiles\w*|module(Directories|FileExtensions)|snapshotSerializers|test(Match|Regex))$/;
const VALUES =
  /^([cwt]|env|config|filter|globals|haste|preset|resolver|rootDir|runner|seed|shard|transform|changedSince|collectCoverageFrom|moduleNameMapper|notifyMode|outputFile|prettierPath|\w+(Directory|Timeout)|coverage(Provider|Threshold)|global(Setup|Teardown)|max\w+|test(Environment\w*|FailureExitCode|\w+Pattern|ResultsProcessor|Runner|Sequencer)|workerIdleMemoryLimit)$/;

/** Options that say how to watch, report or debug, or that pick a part of the suite by chance or by git. */
const NOT_ABOUT_THE_TESTS =
  /^([bfouw]|bail|ci|color\w*|debug|json|notify\w*|outputFile|reporters|shard|verbose|watch\w*|coverage(Directory|Reporters|Threshold)?|collectCoverage|changed\w+|lastCommit|only\w+|updateSnapshot|cache\w*|detectOpenHandles|forceExit|logHeapUsage|maxWorkers|passWithNoTests|test(ResultsProcessor|Sequencer)|useStderr)$/;
const PICKS_FILES = /^(testPathPatterns?|findRelatedTests|runTestsByPath)$/;

interface Argument {
  /** Empty for a pattern of test files. */
  option: string;
  words: string[];
}

function split(args: string[]): Argument[] {
  const all: Argument[] = [];
  for (const word of args.filter((each) => each !== '--')) {
    const last = all.at(-1);
    const option = /^--?(?:no-)?([^=]+)/.exec(word)?.[1]!.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
    const isOpen = last?.words.length === 1 && !last.words[0]!.includes('=');
    const isValue =
      last && (LISTS.test(last.option) || (isOpen && (VALUES.test(last.option) || /^(true|false|\d+)$/.test(word))));
    if (option === undefined && last?.option && isValue) last.words.push(word);
    else all.push({ option: option ?? '', words: [word] });
  }
  return all;
}

/** The script's arguments that bear on which tests run and how. The patterns come first, where no list can take them. */
export function suiteArguments(args: string[]): string[] {
  const kept = split(args).filter(({ option }) => !NOT_ABOUT_THE_TESTS.test(option));
  return kept.sort((a, b) => Number(a.option !== '') - Number(b.option !== '')).flatMap(({ words }) => words);
}

/** For `run(args)`, and for `runCLI(options, projects)`. */
export function argumentsOfCall(entry: string, [first, projects]: unknown[], args: string[]): string[] | undefined {
  if (entry === 'run') return projects ? undefined : ((first as string[] | undefined) ?? args);
  const { _: patterns = [], ...options } = first as { _?: string[] };
  const named = Object.entries(options).filter(([name]) => name !== '$0' && !NOT_ABOUT_THE_TESTS.test(name));
  const flags = flagsOf('config' in options ? named : [...named, ['projects', projects]]);
  return flags && [...patterns, ...flags];
}

/** Those that a command needs to run any one file in the same way. */
export function repeatedFlags(args: string[]): string[] {
  return split(suiteArguments(args)).flatMap(({ option, words }) => (option && !PICKS_FILES.test(option) ? words : []));
}
