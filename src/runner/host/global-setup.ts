import type { TestProject, Vitest } from 'vitest/node';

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
