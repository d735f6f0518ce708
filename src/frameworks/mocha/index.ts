import path from 'node:path';
import { builtModule } from '../../project/own-package.js';
import { findInstall, type TestFramework } from '../../runner/framework.js';
import { ignoringOthers, ONE_PLAIN_RUN, suiteArguments } from './command-line.js';
import { MOCHA } from './conventions.js';

type Reported = { file?: string; fullTitle: string }[];

export const mocha: TestFramework = {
  conventions: MOCHA,
  find: (root) => findInstall(root, MOCHA, 9),
  host: builtModule('frameworks/mocha/trial-host.js'),
  plainRun: builtModule('frameworks/mocha/plain-run.js'),
  needsShuffler: true,
  bareRun: {
    args: ({ packageDir }, args, _configFile, files) => [
      ...[path.join(packageDir, 'bin', 'mocha'), ...files, ...suiteArguments(args)],
      ...ignoringOthers(files.map((file) => path.basename(file))),
      ...[...ONE_PLAIN_RUN, '--exit', '--reporter=json'],
    ],
    read(output) {
      const report = /\{\n {2}"stats": [^]*?\n\}/.exec(output)?.[0] ?? '{}';
      const { passes = [], failures = [] } = JSON.parse(report) as Record<string, Reported | undefined>;
      const lines = (tests: Reported): string[] =>
        tests.map(({ file = '', fullTitle }) => `${file.replaceAll('\\', '/')} ${fullTitle}`);
      return { passed: lines(passes), failed: lines(failures) };
    },
  },
};
