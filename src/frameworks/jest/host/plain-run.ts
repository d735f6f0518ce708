// The entry of a process that runs files once with Jest's own runner: in a given order, for coverage, or for its verdict.
import fs from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { TestFileRef } from '../../../model/project.js';
import { servePlainRun } from '../../../runner/piped-workers.js';
import { hostOptions, type PlainRunRequest } from '../../../runner/protocol.js';
import type { FailedTest } from '../../../runner/trial.js';
import type { FileResult, JestTest } from '../internals.js';
import { runJest, testFileRefs } from './start-jest.js';

const options = hostOptions();

async function run({ files, coverage, isWhole }: PlainRunRequest): Promise<FailedTest[] | null> {
  let refs = new Map<JestTest, TestFileRef>();
  const failed: FailedTest[] = [];
  let isRed = false;
  let results: { success: boolean } | undefined;
  if (coverage) fs.rmSync(coverage.folder, { recursive: true, force: true });
  await runJest(options, {
    flags: [...(/^29\.[0-4]\./.test(options.install.version) ? [] : ['--randomize=false']), ...coverageFlags(coverage)],
    choose(tests) {
      refs = testFileRefs(tests, options.places.dir);
      const byKey = new Map([...refs].map(([test, { file, project }]) => [`${project}\0${file}`, test]));
      return files.flatMap(({ file, project }) => byKey.get(`${project}\0${file}`) ?? []);
    },
    keepsJudges: () => isWhole === true,
    reporter: {
      // Jest decides `success` afterwards, on the same object.
      onRunComplete: (_: unknown, all: typeof results) => void (results = all),
      onTestFileResult(test: JestTest, { testResults, testExecError }: FileResult) {
        isRed ||= testExecError !== undefined;
        testResults.forEach(({ status, failureMessages: [message = ''] }, index) => {
          const error = stripVTControlCharacters(message).replace(/\n +at [^]*/, '');
          if (status === 'failed') failed.push({ ...refs.get(test)!, index, error });
        });
      },
    },
  });
  isRed ||= results?.success === false && failed.length === 0;
  return isWhole && (isRed || process.exitCode) ? null : failed;
}

/** Jest matches the globs from each project's folder, so they are by name alone. The reader leaves out what was not asked for. */
function coverageFlags(coverage: PlainRunRequest['coverage']): string[] {
  if (!coverage) return ['--coverage=false'];
  const globs = new Set(coverage.include.map((file) => `**/${path.posix.basename(file)}`));
  return [
    ...[
      '--coverage',
      '--coverageReporters=json',
      '--coverageThreshold={"global":{}}',
      `--coverageDirectory=${coverage.folder}`,
    ],
    `--collectCoverageFrom=${JSON.stringify([...globs])}`,
  ];
}

await servePlainRun(run);
process.exit();
