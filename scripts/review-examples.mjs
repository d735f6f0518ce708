// Reviews the bundled examples, and fails unless each gets the decision it is there to show.
import { spawnSync } from 'node:child_process';

const EXAMPLES = [
  { dir: 'examples/weak', decision: 'IMPROVE', exitCode: 1 },
  { dir: 'examples/strong', decision: 'APPROVED', exitCode: 0 },
];

for (const { dir, decision, exitCode } of EXAMPLES) {
  console.log(`\n$ test-architect ${dir}\n`);
  const { status } = spawnSync(process.execPath, ['dist/src/cli/main.js', dir], {
    cwd: new URL('..', import.meta.url),
    stdio: 'inherit',
  });
  if (status !== exitCode) {
    console.error(`${dir} should be ${decision} with exit code ${exitCode}, and ended with ${status}.`);
    process.exit(1);
  }
}
console.log('\nBoth suites test the same code. To review your own: node dist/src/cli/main.js path/to/project');
