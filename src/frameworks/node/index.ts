import { builtModule } from '../../project/own-package.js';
import type { TestFramework } from '../../runner/framework.js';
import { readCommandLine } from './command-line.js';
import { NODE_TEST } from './conventions.js';

export const nodeTest: TestFramework = {
  conventions: NODE_TEST,
  find: () => ({ version: process.versions.node, packageDir: '' }),
  host: builtModule('frameworks/node/trial-host.js'),
  plainRun: builtModule('frameworks/node/plain-run.js'),
  needsShuffler: true,
  bareRun: {
    args(_install, args, _configFile, files) {
      const { flags, patterns } = readCommandLine(args);
      return [...flags, '--test', '--test-reporter=tap', ...(files.length > 0 ? files : patterns)];
    },
    // Its report does not say which file a test is in.
    read: (output) => ({ passed: output.match(/(?<=^ *ok \d+ - ).*/gm) ?? [], failed: [] }),
  },
};
