// The entry of a process that runs files once in one Mocha: in a given order, or in its own for its verdict.
import path from 'node:path';
import { failedTests, runOnce, servePlainRun } from '../../runner/piped-workers.js';
import { hostOptions } from '../../runner/protocol.js';
import { readSuite, workerCommand } from './commands.js';

const options = hostOptions();
await servePlainRun(async ({ files, isWhole }) => {
  const suite = await readSuite(options);
  const load = suite.files.map(({ file }) => file);
  const asked = files.map(({ file }) => path.join(options.places.dir, file));
  const run = isWhole ? load.filter((file) => asked.includes(file)) : asked;
  const result = await runOnce(
    options,
    workerCommand(suite, { load, run, record: run, plain: { bails: isWhole === true } }),
    run[0]!,
  );
  if (!result || (isWhole && result.errors.length > 0)) return null;
  return files.flatMap((file, at) =>
    failedTests(
      file,
      result.tests.filter((test) => test.file === asked[at]),
    ),
  );
});
process.exit();
