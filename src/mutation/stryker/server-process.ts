/** The child process that runs Stryker's mutation server in a scratch folder, which is its one argument. */
import { rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { StrykerCli } from '@stryker-mutator/core';

const scratch = process.argv[2]!;

// Input ends when the parent does, even after `kill -9`. Stryker by itself would stay on.
process.stdin.once('end', () => {
  process.chdir(tmpdir());
  rmSync(scratch, { recursive: true, force: true });
  process.exit(0);
});

new StrykerCli([process.execPath, 'stryker', 'serve', 'stdio']).run();
