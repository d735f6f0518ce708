import { createRequire } from 'node:module';
import path from 'node:path';
import { UserError } from '../../model/user-error.js';
import { builtModule } from '../../project/own-package.js';
import { findInstall, type Install, type TestFramework } from '../../runner/framework.js';
import { repeatedFlags } from './command-line.js';
import { VITEST } from './conventions.js';

/** Warm workers lean on Vitest's internals, so they are used only where they have been checked. */
const TESTED_VERSIONS = /^(3\.2|4|5)\./;
const STOCK_RUNNER = '@stryker-mutator/vitest-runner';
const FIRST_STOCK_RUNNER_FOR_5 = '10.1.1';

export const vitest: TestFramework = {
  conventions: VITEST,
  find,
  host: builtModule('frameworks/vitest/host/trial-host.js'),
  plainRun: builtModule('frameworks/vitest/host/plain-run.js'),
  environmentOf: (text) => text.match(/@(vitest-|jest-environment|module-tag).*/g)?.join('\n') ?? '',
  bareRun: {
    args: ({ packageDir }, args, configFile, files) => [
      ...[path.join(packageDir, 'vitest.mjs'), 'run', ...files, '--reporter=verbose'],
      ...repeatedFlags(args),
      ...(configFile === null ? [] : ['--config', configFile]),
    ],
    read: (output) => ({
      passed: output.match(/(?<=^\s*✓ ).* > .*?(?=( \d+ms.*)?$)/gm) ?? [],
      failed: output.match(/(?<=(^|\s)FAIL {2}).*/gm) ?? [],
    }),
  },
  stockRunner: {
    plugin: STOCK_RUNNER,
    settings: (configFile) => ({ testRunner: 'vitest', vitest: configFile === null ? {} : { configFile } }),
    refuseUnfit: refuseUnfitStockRunner,
  },
};

function find(root: string): Install {
  const install = findInstall(root, VITEST, 3);
  return { ...install, canWarm: TESTED_VERSIONS.test(install.version) };
}

/** Older runners select no tests on Vitest 5, and so report survivors that are none. */
export function refuseUnfitStockRunner(version: string, runnerVersion = stockRunnerVersion()): void {
  const isFit = runnerVersion.localeCompare(FIRST_STOCK_RUNNER_FOR_5, 'en', { numeric: true }) >= 0;
  if (Number.parseInt(version, 10) < 5 || isFit) return;
  throw new UserError(
    `--stock-runner cannot judge this project: Stryker's Vitest runner ${runnerVersion} reports false survivors on Vitest ${version}.`,
    `Leave out --stock-runner, or on Node 22 or later override the @stryker-mutator packages to ${FIRST_STOCK_RUNNER_FOR_5} in your package.json.`,
  );
}

function stockRunnerVersion(): string {
  return (createRequire(import.meta.url)(`${STOCK_RUNNER}/package.json`) as { version: string }).version;
}
