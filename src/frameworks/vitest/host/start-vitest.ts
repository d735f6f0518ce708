import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as VitestNode from 'vitest/node';
import type { TestProject, Vitest } from 'vitest/node';
import type { HostOptions } from '../../../runner/protocol.js';
import { readCommandLine, type CommandLine } from '../command-line.js';

/** Loads the project's own Vitest with the project's own config and flags, minus what would watch, listen, report or write. */
export async function startVitest(
  { places, install, configFile, args }: HostOptions,
  overrides: VitestNode.CliOptions,
): Promise<{ vitest: Vitest } & CommandLine> {
  // `vitest run` sets these and `createVitest` does not.
  Object.assign(process.env, { TEST: 'true', VITEST: 'true', NODE_ENV: process.env.NODE_ENV ?? 'test' });
  const entry = pathToFileURL(path.join(install.packageDir, 'dist', 'node.js')).href;
  const { createVitest, parseCLI } = (await import(entry)) as typeof VitestNode;
  const commandLine = readCommandLine(args, parseCLI);
  const { coverage, ...asked } = commandLine.options;
  // Vitest picks its own temp folder now. Tests get another, which is emptied between trials.
  setTempFolder(places.frameworkTemp);
  const instance = await createVitest(
    'test',
    {
      ...asked,
      ...(configFile ? { config: configFile } : {}),
      run: true,
      watch: false,
      ui: false,
      api: false,
      update: false,
      cache: false,
      bail: 0,
      reporters: [{}],
      ...overrides,
      coverage: { ...(typeof coverage === 'object' && coverage), enabled: false, ...overrides.coverage },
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
  return { vitest: instance, ...commandLine };
}

function setTempFolder(folder: string): void {
  Object.assign(process.env, { TMPDIR: folder, TEMP: folder, TMP: folder });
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
