import type { TestFileRef, TestSetup } from '../../model/project.js';
import { REDACTED, shellWord } from '../../model/shell.js';
import type { Reproduction, RunConventions } from '../conventions.js';
import { VITEST_SUGGEST } from './suggest-support.js';

/** Beyond this many tests, naming them is no shorter than running the file. */
const MOST_NAMED = 2;

export const VITEST: RunConventions = {
  name: 'vitest',
  title: 'Vitest',
  script: /\bvitest\b/,
  ownConfig: /^vitest\.(config|workspace)\./,
  packages: ['vitest'],
  configTools: ['vitest', 'vite'],
  modules: ['vitest', 'vite-plus/test', '@fast-check/vitest', '@effect/vitest'],
  mockObjects: ['vi', 'vitest'],
  awaitsForgottenAssertions: true,
  inSourceFlag: 'vitest',
  runCommand,
  reproduceCommand,
  bothOrdersCommand,
  suggest: VITEST_SUGGEST,
  advice: {
    spy: 'vi.fn()',
    fakeTimers: 'vi.useFakeTimers()',
    setTime: 'vi.setSystemTime()',
    realTimers: 'vi.useRealTimers()',
    restoreSpies: 'vi.restoreAllMocks()',
    restoreEnv: 'vi.unstubAllEnvs()',
    restoreGlobals: 'vi.unstubAllGlobals()',
    include: 'test.include',
    coverageProvider: '@vitest/coverage-v8',
  },
  loaders: ['vite-node', 'vitest/node'],
  browserPackages: ['vitest-browser-'],
  cacheFolders: ['.vite', '.vite-temp', '.vitest', '.vitest-cache', '.experimental-vitest-cache'],
  variables: ['VITEST', '__VITEST', 'TINYPOOL'],
};

function runCommand({ configFile, exec }: TestSetup, files: string[]): string {
  const words = [
    ...files.map((file) => (file.startsWith('-') ? `./${file}` : file)),
    ...(configFile ? ['--config', configFile] : []),
  ];
  return [`${exec} vitest run`, ...words.map(shellWord)].join(' ');
}

function reproduceCommand(setup: TestSetup, { file, titles, tests, shuffleSeed }: Reproduction): string {
  const named = tests && tests.length <= MOST_NAMED ? tests.filter((index) => titles[index]) : [];
  const patterns = new Set(named.map((index) => namePattern(titles, index)));
  return [
    runInProjects(setup, [file]),
    ...(patterns.size > 0 ? ['-t', shellWord([...patterns].join('|'))] : []),
    ...(shuffleSeed === undefined ? [] : ['--sequence.shuffle.tests', `--sequence.seed=${shuffleSeed}`]),
  ].join(' ');
}

/** Vitest cannot be told the order of files. Of these two seeds, one swaps a pair and the other does not. */
function bothOrdersCommand(setup: TestSetup, files: TestFileRef[]): string {
  const run = `${runInProjects(setup, files)} --no-file-parallelism --sequence.shuffle.files`;
  return `${run} --sequence.seed=1 && ${run} --sequence.seed=3`;
}

function runInProjects(setup: TestSetup, files: TestFileRef[]): string {
  const paths = files.map(({ file }) => file);
  const projects = [...new Set(files.map(({ project }) => project))].filter(Boolean);
  return [runCommand(setup, paths), ...projects.map((project) => shellWord(`--project=${project}`))].join(' ');
}

/** Vitest versions join the titles of a test's path differently, so the pattern leaves that open. */
function namePattern(titles: string[][], index: number): string {
  const path = titles[index]!;
  const title = path.at(-1) ?? '';
  const isUnique = titles.every((other, position) => position === index || !other.join(' ').endsWith(title));
  const escaped = (isUnique ? [title] : path).map((part) =>
    part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\p{Cc}/gu, '[^]'),
  );
  return `${isUnique ? '' : '^ ?'}${escaped.join('[ >]+').replaceAll(REDACTED, '.*')}$`.replace(/^-/, '[-]');
}
