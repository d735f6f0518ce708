#!/usr/bin/env node
import { nodeProblem } from '../model/node-version.js';
import { noVerdict } from './no-verdict.js';

const problem = nodeProblem(process.versions.node);
if (problem) {
  process.stderr.write(`${problem}\nInstall a newer Node.\n`);
  process.exitCode = noVerdict();
} else {
  // An old Node would fail on these before it could be told why.
  const [{ runToExit }, { createProgram }] = await Promise.all([import('./exit.js'), import('./program.js')]);
  await runToExit(() => createProgram().parseAsync());
}
