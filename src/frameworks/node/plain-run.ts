// The entry of a process that runs files once, one after another.
import path from 'node:path';
import { failedTests, runOnce, servePlainRun } from '../../runner/piped-workers.js';
import { hostOptions } from '../../runner/protocol.js';
import type { FailedTest } from '../../runner/trial.js';
import { setUp, workerCommand } from './commands.js';

const options = hostOptions();
await servePlainRun(async ({ files, isWhole }) => {
  const failed: FailedTest[] = [];
  const tearDown = await setUp(options);
  try {
    for (const file of files) {
      const result = await runOnce(
        options,
        workerCommand(options, file.file),
        path.join(options.places.dir, file.file),
      );
      if (!result || (isWhole && result.errors.length > 0)) return null;
      failed.push(...failedTests(file, result.tests));
    }
    return failed;
  } finally {
    await tearDown();
  }
});
process.exit();
