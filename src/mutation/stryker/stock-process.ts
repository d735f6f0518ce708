/** The child process in which Stryker runs with its own runner. Its one argument is Stryker's config file. */
import { readFileSync } from 'node:fs';
import { Stryker } from '@stryker-mutator/core';

// What a mutant wrote past the guard can be seen only while this process lives, so it waits to be ended.
process.channel?.ref();
try {
  const configFile = process.argv[2]!;
  // The plugins are our own packages, which the project cannot resolve.
  const named = (JSON.parse(readFileSync(configFile, 'utf8')) as { plugins: string[] }).plugins;
  const plugins = named.map((name) => import.meta.resolve(name));
  process.send!({ results: await new Stryker({ configFile, plugins }).runMutationTest() });
} catch (error) {
  process.send!({ failure: error instanceof Error ? error.message : String(error) });
}
