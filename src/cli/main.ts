#!/usr/bin/env node
import { nodeProblem } from '../model/node-version.js';
import { NO_VERDICT } from './no-verdict.js';

const problem = nodeProblem(process.versions.node);
if (problem) {
  process.stderr.write(`${problem}\nInstall a newer Node.\n`);
  process.exitCode = NO_VERDICT;
} else {
  // An old Node would fail on these before it could be told why.
  const [{ runToExit }, { createProgram }] = await Promise.all([import('./exit.js'), import('./program.js')]);
  await runToExit(() => createProgram().parseAsync());
}
