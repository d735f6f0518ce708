import fs from 'node:fs';
import path from 'node:path';
import type { CliOptions, TestSpecification } from 'vitest/node';
import { projectPath } from '../../../project/paths.js';
import { hostOptions, type PlainRunRequest } from '../../../runner/protocol.js';
import { toTrialError } from '../../../runner/trial-error.js';
import type { FailedTest } from '../../../runner/trial.js';
import { addFailingReporters } from './run-hooks.js';
import { closeVitest, setUp, startVitest, tearDown } from './start-vitest.js';

/** The entry of a process that runs files once with Vitest's own runner: in a given order, under the coverage provider, or for its exit code. */

const options = hostOptions();
process.on('message', (request: PlainRunRequest | 'close') => {
  if (request === 'close') void tearDown();
  else
    run(request).then(
      (failed) => process.send?.(failed),
      () => process.send?.(null),
    );
});

async function run({ files, coverage, isWhole }: PlainRunRequest): Promise<FailedTest[] | null> {
  const { dir } = options.places;
  const position = ({ moduleId, project }: TestSpecification): number =>
    files.findIndex((file) => file.project === project.name && file.file === projectPath(dir, moduleId));
  const overrides: CliOptions = coverage
    ? {
        coverage: {
          enabled: true,
          provider: coverage.provider as 'v8',
          reportOnFailure: true,
          reportsDirectory: coverage.folder,
        },
      }
    : { fileParallelism: false, maxWorkers: 1 };
  const { vitest } = await startVitest(options, overrides);
  if (coverage) {
    fs.rmSync(coverage.folder, { recursive: true, force: true });
    // Set here because Vitest would join these lists to the project's own.
    Object.assign(vitest.config.coverage, {
      include: coverage.include,
      reporter: [['json', {}]],
      thresholds: undefined,
    });
  }
  vitest.config.sequence.sequencer = class {
    shard = async (specifications: TestSpecification[]): Promise<TestSpecification[]> => specifications;
    sort = async (specifications: TestSpecification[]): Promise<TestSpecification[]> =>
      specifications.toSorted((a, b) => position(a) - position(b));
  };
  if (isWhole) await addFailingReporters(vitest);
  await (vitest.standalone ?? vitest.init).call(vitest);
  const specifications = (await vitest.globTestSpecifications()).filter(
    (specification) => position(specification) >= 0,
  );
  await setUp(
    vitest,
    specifications.map(({ project }) => project),
  );
  const { testModules } = await vitest.runTestSpecifications(specifications, true);
  const failed = testModules.flatMap((module) =>
    [...module.children.allTests()].flatMap((test, index) => {
      const { state, errors } = test.result();
      const file = { file: projectPath(dir, path.resolve(module.moduleId)), project: module.project.name };
      // Vitest skips the tests under a hook that fails.
      const [error] =
        state === 'failed'
          ? errors
          : state === 'skipped' && test.options.mode === 'run'
            ? [...test.parent.errors(), ...module.errors()]
            : [];
      return error ? [{ ...file, index, error: toTrialError(error, false).message }] : [];
    }),
  );
  await closeVitest(vitest);
  return isWhole && process.exitCode ? null : failed;
}
