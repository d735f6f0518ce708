/** The child process in which Stryker runs with its own Vitest runner. Its one argument is Stryker's config file. */
import { Stryker } from '@stryker-mutator/core';

// What a mutant wrote past the guard can be seen only while this process lives, so it waits to be ended.
process.channel?.ref();
try {
  const plugins = [import.meta.resolve('@stryker-mutator/vitest-runner')];
  process.send!({ results: await new Stryker({ configFile: process.argv[2]!, plugins }).runMutationTest() });
} catch (error) {
  process.send!({ failure: error instanceof Error ? error.message : String(error) });
}
