import path from 'node:path';
import type { CoverageGlobs, LeftOutTest, SuiteInfo, TestFileRef } from '../../../model/project.js';
import { byText, projectPath } from '../../../project/paths.js';
import type { HostOptions } from '../../../runner/protocol.js';
import { projectFiles } from '../../../sandbox/project-terms.js';
import { resetsIn } from '../../conventions.js';
import type { GlobalConfig, JestTest, ProjectConfig } from '../internals.js';

const asGlob = (file: string): string => file.replace(/[()[\]{}*?!+@]/g, '\\$&');

/** Completes "It runs …" for a project whose tests we cannot steer. */
export function howItRuns({ runner, testRunner }: ProjectConfig): string | undefined {
  const packageOf = (file: string): string =>
    /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file.replaceAll('\\', '/'))?.[1] ?? path.basename(file);
  if (packageOf(runner) !== 'jest-runner') return `in the custom runner ${packageOf(runner)}`;
  return packageOf(testRunner) === 'jest-circus' ? undefined : `in the custom test runner ${packageOf(testRunner)}`;
}

export function describeJest(
  refs: Map<JestTest, TestFileRef>,
  global: GlobalConfig | undefined,
  { places: { dir }, install }: HostOptions,
): SuiteInfo {
  const contexts = [...new Set([...refs.keys()].map(({ context }) => context))];
  const configs = contexts.map(({ config }) => config);
  const leftOut: LeftOutTest[] = [];
  const testFiles: TestFileRef[] = [];
  for (const [{ context }, ref] of refs) {
    const how = howItRuns(context.config);
    if (how) leftOut.push({ file: ref.file, how });
    else testFiles.push(ref);
  }
  const support = configs.flatMap((config) => [
    ...[config.setupFiles, config.setupFilesAfterEnv, config.snapshotSerializers, config.testEnvironment],
    ...[config.transform.map(([, module]) => module), config.resolver ?? []],
    ...[config, global].flatMap((each) => [each?.globalSetup ?? [], each?.globalTeardown ?? []]),
  ]);
  return {
    runners: [{ name: 'jest', version: install.version }],
    testFiles: testFiles.sort((a, b) => byText(a.file, b.file) || byText(a.project, b.project)),
    leftOut,
    resets: Object.fromEntries([...refs].map(([{ context }, { file }]) => [file, resetsIn(context.config)])),
    supportFiles: projectFiles(support.flat(), dir),
    aliases: [...new Map(configs.flatMap(aliasesOf).map((alias) => [JSON.stringify(alias), alias])).values()],
    coverage: {
      provider: global?.coverageProvider === 'v8' ? 'v8' : 'istanbul',
      globs: [coverageGlobs(contexts, global?.collectCoverageFrom ?? [], dir)],
    },
    fileParallelism: true,
    isolate: true,
  };
}

/** Jest replaces the whole name, not only the part that matched. Of `modulePaths`, the resolver tries one, before the name itself. */
function aliasesOf({ moduleNameMapper, modulePaths = [] }: ProjectConfig): SuiteInfo['aliases'] {
  return [
    ...moduleNameMapper.map(([find, target]) => [`^.*?(?:${find}).*$`, [target].flat()[0]!]),
    ...modulePaths.map((folder) => ['^([^./].*)$', path.join(folder, '$1')]),
  ].map(([find, replacement]) => ({ find: find!, isRegExp: true, replacement: replacement! }));
}

/** Jest's globs start from each project's own folder, and what it ignores is given by regular expressions. */
function coverageGlobs(contexts: JestTest['context'][], globs: string[], dir: string): CoverageGlobs {
  const here = process.cwd();
  const fromHere = (wanted: string[]): string[] => [
    ...new Set(
      contexts.flatMap(({ config }) =>
        wanted.map((glob) =>
          path.posix.join(asGlob(projectPath(here, config.rootDir)), glob.replace(/^!?(<rootDir>\/)?/, '')),
        ),
      ),
    ),
  ];
  const ignoredBy = ({ config, hasteFS }: JestTest['context']): string[] => {
    const patterns = config.coveragePathIgnorePatterns.map((pattern) => new RegExp(pattern));
    // A folder above the copy is ours, whatever its name.
    const isIgnored = (file: string): boolean =>
      patterns.some((pattern) => pattern.test(file) && !pattern.test(dir + path.sep));
    return hasteFS.getAllFiles().filter(isIgnored);
  };
  return {
    dir: projectPath(dir, here),
    include: fromHere(globs.filter((glob) => !glob.startsWith('!'))),
    exclude: [
      ...fromHere(globs.filter((glob) => glob.startsWith('!'))),
      ...projectFiles(contexts.flatMap(ignoredBy), here).map(asGlob),
    ],
    matchAnywhere: false,
  };
}
