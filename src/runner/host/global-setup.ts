import type { TestProject, Vitest } from 'vitest/node';

let running: { vitest: Vitest; setup: Promise<void> } | undefined;

/** Runs the global setup of these projects now, so that `tearDown` knows what to wait for. */
export function setUp(vitest: Vitest, projects: TestProject[]): Promise<void> {
  const runAll = async (): Promise<void> => {
    for (const project of new Set([vitest.getRootProject(), ...projects])) await (project as { _initializeGlobalSetup?(): Promise<void> })._initializeGlobalSetup?.();
  };
  running = { vitest, setup: runAll() };
  return running.setup;
}

/** Ends the process, after the teardown of whatever has been set up. It may be asked for at any moment. */
export async function tearDown(): Promise<never> {
  // A setup that fails may come after others that did not.
  await running?.setup.catch(() => {});
  // Vite may still hold the text of a mutant.
  for (const { vite } of running ? [running.vitest.getRootProject(), ...running.vitest.projects] : []) {
    for (const { moduleGraph } of Object.values(vite.environments ?? { all: vite })) moduleGraph.invalidateAll();
  }
  await running?.vitest.close().catch(() => {});
  return process.exit();
}
