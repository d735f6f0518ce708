import type * as VitestNode from 'vitest/node';
import type { HostOptions } from '../protocol.js';

/** Loads the project's own Vitest with the project's own config, minus what would watch, listen, report or write. */
export async function startVitest(
  { places, vitest, configFile }: HostOptions,
  overrides: VitestNode.CliOptions,
): Promise<VitestNode.Vitest> {
  // `vitest run` sets these and `createVitest` does not.
  Object.assign(process.env, { TEST: 'true', VITEST: 'true', NODE_ENV: process.env.NODE_ENV ?? 'test' });
  const { createVitest } = (await import(vitest.nodeEntry)) as typeof VitestNode;
  // Vitest picks its own temp folder now. Tests get another, which is emptied between trials.
  setTempFolder(`${places.temp}-vitest`);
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
