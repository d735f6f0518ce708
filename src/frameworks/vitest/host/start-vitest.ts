import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as VitestNode from 'vitest/node';
import type { TestProject, Vitest } from 'vitest/node';
import type { HostOptions } from '../../../runner/protocol.js';

/** Loads the project's own Vitest with the project's own config, minus what would watch, listen, report or write. */
export async function startVitest(
  { places, install, configFile }: HostOptions,
  overrides: VitestNode.CliOptions,
): Promise<VitestNode.Vitest> {
  // `vitest run` sets these and `createVitest` does not.
  Object.assign(process.env, { TEST: 'true', VITEST: 'true', NODE_ENV: process.env.NODE_ENV ?? 'test' });
  const entry = pathToFileURL(path.join(install.packageDir, 'dist', 'node.js')).href;
  const { createVitest } = (await import(entry)) as typeof VitestNode;
  // Vitest picks its own temp folder now. Tests get another, which is emptied between trials.
  setTempFolder(places.frameworkTemp);
  const instance = await createVitest(
    'test',
    {
      ...(configFile ? { config: configFile } : {}),
      run: true,
      watch: false,
      ui: false,
      api: false,
      update: false,
      cache: false,
      bail: 0,
      reporters: [{}],
      coverage: { enabled: false },
      ...overrides,
    },
    { server: { watch: null } },
  );
  setTempFolder(places.temp);
  // A bundler has read these in native code, where the cache does not see it.
  for (const { vite } of [instance.getRootProject(), ...instance.projects])
    for (const file of vite.config.configFileDependencies) fs.closeSync(fs.openSync(file, 'r'));
  for (const project of instance.projects) {
    // Packages are linked from the user's tree, which lies outside the folders that Vite would serve.
    project.vite.config.server.fs.strict = false;
    project.config.bail = 0;
  }
  return instance;
}

function setTempFolder(folder: string): void {
  Object.assign(process.env, { TMPDIR: folder, TEMP: folder, TMP: folder });
}

export function isNodeSpecification(specification: VitestNode.TestSpecification): boolean {
  return specification.pool !== 'browser' && specification.pool !== 'typescript';
}

type Project = TestProject & { _initializeGlobalSetup?(): Promise<void>; _teardownGlobalSetup?(): Promise<void> };

let running: { projects: Project[]; setup: Promise<void> } | undefined;
let closing: Promise<void> | undefined;

/** Runs the global setup of these projects now, so that `tearDown` knows what to wait for. */
export function setUp(vitest: Vitest, chosen: TestProject[]): Promise<void> {
  const projects: Project[] = [...new Set([vitest.getRootProject(), ...chosen])];
  const runAll = async (): Promise<void> => {
    for (const project of projects) await project._initializeGlobalSetup?.();
  };
  running = { projects, setup: runAll() };
  return running.setup;
}

/** Closes a Vitest whose tests have finished, which runs the teardown too. */
export function closeVitest(vitest: Vitest): Promise<void> {
  return (closing ??= vitest.close());
}

/** Ends the process, after the teardown of whatever has been set up. It may be asked for at any moment. */
export async function tearDown(): Promise<never> {
  await (closing ??= tearDownProjects()).catch(() => {});
  return process.exit();
}

/** Closing Vitest 5 would first wait for a test that may never end. */
async function tearDownProjects(): Promise<void> {
  // A setup that fails may come after others that did not.
  await running?.setup.catch(() => {});
  for (const project of running?.projects.toReversed() ?? []) {
    // Vite may still hold the text of a mutant.
    for (const { moduleGraph } of Object.values(project.vite.environments ?? { all: project.vite }))
      moduleGraph.invalidateAll();
    await project._teardownGlobalSetup?.().catch(() => {});
  }
}
