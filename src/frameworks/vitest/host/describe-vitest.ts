import { createRequire } from 'node:module';
import path from 'node:path';
import type { TestSpecification, Vitest } from 'vitest/node';
import type { LeftOutTest, SuiteInfo } from '../../../model/project.js';
import { byText, isInside, projectPath } from '../../../project/paths.js';
import type { HostOptions } from '../../../runner/protocol.js';
import { projectFiles } from '../../../sandbox/project-terms.js';
import { resetsIn } from '../../conventions.js';
import { VITEST } from '../conventions.js';

const POOLS = ['forks', 'threads', 'vmForks', 'vmThreads'];

interface Vitest3Pools {
  fileParallelism?: boolean;
  poolOptions?: Record<string, { isolate?: boolean; singleFork?: boolean; singleThread?: boolean } | undefined>;
}

export function describeVitest(
  vitest: Vitest,
  found: TestSpecification[],
  { places, install }: HostOptions,
): SuiteInfo {
  // A config that replaces `exclude` finds the tests of installed packages, which the copy only links to. None is the project's.
  const specifications = found.filter(
    ({ moduleId }) => !/(^|\/)(node_modules|\.git)\//.test(projectPath(places.dir, moduleId)),
  );
  const projects = [...new Set([vitest.getRootProject(), ...vitest.projects])];
  const pools = vitest.projects.map(({ config }) => (config as Vitest3Pools).poolOptions?.[config.pool]);
  const support = projects.flatMap(({ config, vite }) =>
    [vite.config.configFile ?? [], config.setupFiles, config.globalSetup].flat(),
  );
  const aliases = projects
    .flatMap((project) => project.vite.config.resolve.alias)
    .filter(({ replacement }) => typeof replacement === 'string' && !/node_modules\/vite\//.test(replacement))
    .map(({ find, replacement }) => ({
      find: typeof find === 'string' ? find : find.source,
      isRegExp: typeof find !== 'string',
      replacement,
    }));
  const coverage = vitest.config.coverage as {
    provider?: 'v8' | 'istanbul' | 'custom';
    include?: string[];
    exclude?: string[];
  };
  // A config that sets it to `undefined` overwrites Vitest's default.
  const { provider = 'v8' } = coverage;
  const fromRoot = (globs: string[] = []): string[] =>
    globs.map((glob) =>
      path.isAbsolute(glob) && isInside(places.dir, glob) ? projectPath(vitest.config.root, glob) : glob,
    );
  return {
    runners: [{ name: VITEST.name, version: install.version }],
    testFiles: specifications
      .filter(({ pool }) => POOLS.includes(pool))
      .map((specification) => ({
        file: projectPath(places.dir, specification.moduleId),
        project: specification.project.name,
      }))
      .sort((a, b) => byText(a.file, b.file) || byText(a.project, b.project)),
    resets: Object.fromEntries(
      specifications.map(({ moduleId, project }) => [projectPath(places.dir, moduleId), resetsIn(project.config)]),
    ),
    supportFiles: projectFiles(support, places.dir),
    aliases: [...new Map(aliases.map((alias) => [JSON.stringify(alias), alias])).values()],
    coverage: {
      provider: hasProvider(provider, vitest.config.root) ? provider : null,
      globs: [
        {
          dir: projectPath(places.dir, vitest.config.root),
          include: fromRoot(coverage.include),
          exclude: fromRoot(coverage.exclude),
          matchAnywhere: VITEST.coverageMatchesAnywhere!(install.version),
        },
      ],
    },
    leftOut: specifications
      .filter(({ pool }) => !POOLS.includes(pool))
      .map(({ moduleId, pool }) => ({ file: projectPath(places.dir, moduleId), ...howItRuns(pool) })),
    fileParallelism:
      vitest.projects.every(
        ({ config }) => (config as Vitest3Pools).fileParallelism !== false && config.maxWorkers !== 1,
      ) && !pools.some((pool) => pool?.singleFork || pool?.singleThread),
    isolate:
      vitest.projects.every(({ config }) => config.isolate !== false || config.pool.startsWith('vm')) &&
      !pools.some((pool) => pool?.isolate === false),
  };
}

function howItRuns(pool: string): Omit<LeftOutTest, 'file'> {
  if (pool === 'typescript') return { how: 'in the type checker', checksTypes: true };
  // Vitest 3 knows a custom pool by its path.
  const name = /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(pool)?.[1] ?? path.basename(pool);
  return { how: pool === 'browser' ? 'in browser mode' : `in the custom pool ${name}` };
}

/** The files that Vitest has loaded for itself: imports of the config and of global setup. */
export function setupModules(vitest: Vitest, dir: string): string[] {
  const files = [vitest.getRootProject(), ...vitest.projects].flatMap(({ vite }) => [
    ...vite.config.configFileDependencies,
    ...Object.values(vite.environments ?? { all: vite }).flatMap(({ moduleGraph }) => [
      ...moduleGraph.fileToModulesMap.keys(),
    ]),
  ]);
  return projectFiles(files, dir);
}

function hasProvider(provider: string, dir: string): boolean {
  if (provider === 'custom') return true;
  try {
    createRequire(path.join(dir, 'package.json')).resolve(`@vitest/coverage-${provider}/package.json`);
    return true;
  } catch {
    return false;
  }
}

/** Gives every file a worker of its own, whatever the config says. Sharing a worker is tested apart. */
export function forceIsolation(vitest: Vitest): void {
  for (const { config } of [vitest.getRootProject(), ...vitest.projects]) {
    if (config.pool.startsWith('vm')) continue;
    config.isolate = true;
    for (const pool of Object.values((config as Vitest3Pools).poolOptions ?? {})) if (pool) pool.isolate = true;
  }
}
