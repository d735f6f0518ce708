import { createRequire } from 'node:module';
import path from 'node:path';
import type { TestSpecification, Vitest } from 'vitest/node';
import type { SuiteInfo } from '../../../model/project.js';
import { byText, projectPath } from '../../../project/paths.js';
import type { HostOptions } from '../../../runner/protocol.js';
import { projectFiles } from '../../../sandbox/project-terms.js';
import { isNodeSpecification } from './start-vitest.js';

interface Vitest3Pools {
  fileParallelism?: boolean;
  poolOptions?: Record<string, { isolate?: boolean; singleFork?: boolean; singleThread?: boolean } | undefined>;
}

export function describeVitest(
  vitest: Vitest,
  specifications: TestSpecification[],
  { places, install }: HostOptions,
): SuiteInfo {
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
  return {
    version: install.version,
    testFiles: specifications
      .filter(isNodeSpecification)
      .map((specification) => ({
        file: projectPath(places.dir, specification.moduleId),
        project: specification.project.name,
      }))
      .sort((a, b) => byText(a.file, b.file) || byText(a.project, b.project)),
    supportFiles: projectFiles(support, places.dir),
    aliases: [...new Map(aliases.map((alias) => [JSON.stringify(alias), alias])).values()],
    coverage: {
      provider: coverage.provider && hasProvider(coverage.provider, places.dir) ? coverage.provider : null,
      include: coverage.include ?? [],
      exclude: (coverage.exclude ?? []).filter((glob) => !path.isAbsolute(glob)),
    },
    browserProjects: [
      ...new Set(specifications.filter(({ pool }) => pool === 'browser').map(({ project }) => project.name)),
    ],
    fileParallelism:
      vitest.projects.every(
        ({ config }) => (config as Vitest3Pools).fileParallelism !== false && config.maxWorkers !== 1,
      ) && !pools.some((pool) => pool?.singleFork || pool?.singleThread),
    isolate:
      vitest.projects.every(({ config }) => config.isolate !== false || config.pool.startsWith('vm')) &&
      !pools.some((pool) => pool?.isolate === false),
  };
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
