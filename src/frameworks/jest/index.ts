import path from 'node:path';
import { builtModule } from '../../project/own-package.js';
import { findInstall, type BareRun, type TestFramework } from '../../runner/framework.js';
import { repeatedFlags, suiteArguments } from './command-line.js';
import { JEST } from './conventions.js';

interface JsonReport {
  testResults: { name: string; status: string; assertionResults: { fullName: string; status: string }[] }[];
}

export const jest: TestFramework = {
  conventions: JEST,
  find: (root) => ({ ...findInstall(root, JEST, 29), canWarm: true }),
  host: builtModule('frameworks/jest/host/trial-host.js'),
  plainRun: builtModule('frameworks/jest/host/plain-run.js'),
  bareRun: {
    args: ({ packageDir }, args, configFile, files) => [
      path.join(packageDir, 'bin', 'jest.js'),
      ...(files.length > 0 ? [...repeatedFlags(args), '--runTestsByPath', ...files] : suiteArguments(args)),
      ...(configFile === null ? [] : ['--config', configFile]),
      ...['--json', '--coverage=false', '--forceExit'],
    ],
    read,
  },
};

function read(output: string): ReturnType<BareRun['read']> {
  const report = /^\{"num\w+TestSuites".*\}$/m.exec(output)?.[0];
  const lines = (report ? (JSON.parse(report) as JsonReport).testResults : []).flatMap(
    ({ name, status, assertionResults }) =>
      [{ fullName: '', status: status === 'failed' ? status : '' }, ...assertionResults].map(
        ({ fullName, status }) => ({
          status,
          line: `${name.replaceAll('\\', '/')} ${fullName}`,
        }),
      ),
  );
  const having = (wanted: string): string[] => lines.flatMap(({ status, line }) => (status === wanted ? line : []));
  return { passed: having('passed'), failed: having('failed') };
}
