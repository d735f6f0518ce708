/** The child process in which Stryker runs with its own Vitest runner. Its one argument is Stryker's config file. */
import { Stryker } from '@stryker-mutator/core';
import { endWithParent } from '../../runner/host/end-with-parent.js';

endWithParent();
try {
  const plugins = [import.meta.resolve('@stryker-mutator/vitest-runner')];
  process.send!({ results: await new Stryker({ configFile: process.argv[2]!, plugins }).runMutationTest() });
} catch (error) {
  process.send!({ failure: error instanceof Error ? error.message : String(error) });
}
