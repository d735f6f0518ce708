import fs from 'node:fs';
import path from 'node:path';
import type { TestFileRef } from '../../../model/project.js';
import { projectPath } from '../../../project/paths.js';
import type { HostOptions } from '../../../runner/protocol.js';
import { suiteArguments } from '../command-line.js';
import { jestPackages, moduleFor, type GlobalConfig, type JestTest, type ProjectConfig } from '../internals.js';

interface Run {
  /** On top of the script's. */
  flags?: string[];
  /** Gets every test file of the suite before global setup, and returns those to run, in their order. */
  choose(tests: JestTest[]): JestTest[];
  /** The methods of the one reporter. */
  reporter?: object;
  /** Gets whether the project has a reporter or a processor of results that could fail the run, and says whether to run those. */
  keepsJudges(hasSome: boolean): boolean;
}

const CAN_FAIL = /\b(exitCode|throw|assert|getLastError|_setError)\b|\bprocess\.exit\(|\.success\s*=[^=]/;

/** Whether this is a file of the project's own whose code could fail a run. */
export function canFailRun(file: string | undefined): boolean {
  const isOwn = file !== undefined && path.isAbsolute(file) && !file.includes('node_modules');
  return isOwn && CAN_FAIL.test(fs.readFileSync(file, 'utf8'));
}

/** Runs the project's own Jest by its command line, minus what would watch, report or write. It exits on a bad config. */
export async function runJest(
  { places, install, configFile, args }: HostOptions,
  { flags = [], choose, reporter, keepsJudges }: Run,
): Promise<void> {
  // Jest's binary does this.
  process.env.NODE_ENV ??= 'test';
  const load = jestPackages(install);
  crawlInNode(load('jest-runtime'));
  addJudges(load('jest-config'), keepsJudges);
  const own = (name: string, members: object): string =>
    moduleFor(places.frameworkTemp, name, function () {
      return members;
    });
  // Jest picks its cache folder now. Tests get another temp folder, which is emptied between trials.
  setTempFolder(places.frameworkTemp);
  const sort = (tests: JestTest[]): JestTest[] => (setTempFolder(places.temp), choose(tests));
  await load<{ run(args: string[]): Promise<void> }>('jest-cli').run([
    ...suiteArguments(args),
    ...(configFile === null ? [] : ['--config', configFile]),
    ...['--ci', '--watch=false', '--watchAll=false', '--watchman=false', '--bail=0', '--notify=false'],
    ...['--forceExit=false', '--detectOpenHandles=false', '--passWithNoTests', '--runInBand'],
    `--cacheDirectory=${path.join(places.frameworkTemp, 'jest')}`,
    `--testSequencer=${own('sequencer', { sort, cacheResults() {} })}`,
    `--reporters=${own('reporter', { ...reporter })}`,
    `--testResultsProcessor=${moduleFor(places.frameworkTemp, 'results', (results: unknown) => results)}`,
    ...flags,
  ]);
}

/** A project without a display name is known by its folder or its number, behind a `#`, unless it is the only one. */
export function testFileRefs(tests: JestTest[], dir: string): Map<JestTest, TestFileRef> {
  const configs = [...new Set(tests.map(({ context }) => context.config))];
  const nameOf = (config: ProjectConfig): string => {
    const { displayName, rootDir } = config;
    const twins = configs.filter((other) =>
      displayName ? other.displayName?.name === displayName.name : other.rootDir === rootDir,
    );
    const number = twins.length > 1 ? ` ${twins.indexOf(config) + 1}` : '';
    if (displayName && !number) return displayName.name;
    return configs.length === 1 ? '' : `#${displayName?.name ?? projectPath(dir, rootDir)}${number}`;
  };
  const names = new Map(configs.map((config) => [config, nameOf(config)]));
  return new Map(
    tests.map((test) => [test, { file: projectPath(dir, test.path), project: names.get(test.context.config)! }]),
  );
}

function setTempFolder(folder: string): void {
  Object.assign(process.env, { TMPDIR: folder, TEMP: folder, TMP: folder });
}

type ReadConfigs = (
  options: { reporters?: string[]; testResultsProcessor?: string },
  ...rest: unknown[]
) => Promise<{ globalConfig: GlobalConfig }>;

/** Our flags take the place of the config's reporters, which publish what they see. This looks at the config's first. */
function addJudges(configs: { readConfigs: ReadConfigs }, keepsJudges: Run['keepsJudges']): void {
  const { readConfigs } = configs;
  configs.readConfigs = async ({ reporters = [], testResultsProcessor, ...options }, ...rest) => {
    const { globalConfig: own, ...read } = await readConfigs(options, ...rest);
    const judges = (own.reporters ?? []).filter(([file]) => canFailRun(file));
    const processor = canFailRun(own.testResultsProcessor) ? own.testResultsProcessor : undefined;
    const isKept = keepsJudges(judges.length > 0 || processor !== undefined);
    const globalConfig: GlobalConfig = {
      ...own,
      reporters: [...reporters.map((file): [string, object] => [file, {}]), ...(isKept ? judges : [])],
      testResultsProcessor: (isKept && processor) || testResultsProcessor,
    };
    return { ...read, globalConfig };
  };
}

/** Jest would list the files with `find`, and the cache cannot tell what another program has read. */
function crawlInNode({
  default: Runtime,
}: {
  default: { createHasteMap(config: ProjectConfig, options: unknown): unknown };
}): void {
  const { createHasteMap } = Runtime;
  Runtime.createHasteMap = (config, options) =>
    createHasteMap({ ...config, haste: { ...config.haste, forceNodeFilesystemAPI: true } }, options);
}
