import path from 'node:path';
import type { TestFileRef } from '../../../model/project.js';
import { projectPath } from '../../../project/paths.js';
import type { HostOptions } from '../../../runner/protocol.js';
import { suiteArguments } from '../command-line.js';
import { jestPackages, moduleFor, type JestTest, type ProjectConfig } from '../internals.js';

interface Run {
  /** On top of the script's. */
  flags?: string[];
  /** Gets every test file of the suite before global setup, and returns those to run, in their order. */
  choose(tests: JestTest[]): JestTest[];
  /** The methods of the one reporter. */
  reporter?: object;
}

/** Runs the project's own Jest by its command line, minus what would watch, report or write. It exits on a bad config. */
export async function runJest(
  { places, install, configFile, args }: HostOptions,
  { flags = [], choose, reporter }: Run,
): Promise<void> {
  // Jest's binary does this.
  process.env.NODE_ENV ??= 'test';
  const load = jestPackages(install);
  crawlInNode(load('jest-runtime'));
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
