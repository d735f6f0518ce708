import type { TestFileRef, TestSetup } from '../../model/project.js';
import { REDACTED, shellWord } from '../../model/shell.js';
import type { Reproduction, RunConventions } from '../conventions.js';
import { launchCommand, scriptCommand, shareOut } from '../launch-command.js';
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
  variables: ['VITEST', 'VITEST_MODE', 'VITEST_POOL_ID', 'VITEST_VM_POOL', 'VITEST_WORKER_ID', 'TINYPOOL_WORKER_ID'],
  marker: 'VITEST',
  coverageMatchesAnywhere: (version) => version.startsWith('4.'),
  runsTests: (args) =>
    !/^(bench|list|init|doctor|complete)$/.test(args[0] ?? '') &&
    !args.some((arg) => /^(-[vh]|--(version|help|clear-?cache|list-?tags|merge-?reports(=.*)?))$/i.test(arg)),
};

function runCommand(setup: TestSetup, files: string[]): string {
  if (files.length === 0 && setup.script) return scriptCommand(setup.exec, setup.script);
  return runInProjects(
    setup,
    files.map((file) => ({ file })),
  );
}

function reproduceCommand(setup: TestSetup, { file, titles, tests, shuffleSeed }: Reproduction): string {
  const named = tests && tests.length <= MOST_NAMED ? tests.filter((index) => titles[index]) : [];
  const patterns = new Set(named.map((index) => namePattern(titles, index)));
  return runInProjects(
    setup,
    [file],
    [
      ...(patterns.size > 0 ? ['-t', shellWord([...patterns].join('|'))] : []),
      ...(shuffleSeed === undefined ? [] : ['--sequence.shuffle.tests', `--sequence.seed=${shuffleSeed}`]),
    ],
  );
}

/** Vitest cannot be told the order of files. Of these two seeds, one swaps a pair and the other does not. */
function bothOrdersCommand(setup: TestSetup, files: TestFileRef[]): string {
  const flags = ['--no-file-parallelism', '--sequence.shuffle.files'];
  return [1, 3].map((seed) => runInProjects(setup, files, [...flags, `--sequence.seed=${seed}`])).join(' && ');
}

function runInProjects(setup: TestSetup, all: { file: string; project?: string }[], flags: string[] = []): string {
  const commands = shareOut(setup, all).map(({ launch, files, projects }) => {
    const words = [
      ...files.map((file) => (file.startsWith('-') ? `./${file}` : file)),
      ...(setup.configFile ? ['--config', setup.configFile] : []),
      ...projects.map((project) => `--project=${project}`),
    ];
    const rest = [...words.map(shellWord), ...flags];
    return launchCommand(setup, launch, { direct: ['vitest', 'run'], byScript: ['--run'], rest });
  });
  return commands.join(' && ');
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
