import type { StrykerOptions } from '@stryker-mutator/api/core';
import type { Logger } from '@stryker-mutator/api/logging';
import { commonTokens, declareFactoryPlugin, PluginKind, tokens } from '@stryker-mutator/api/plugin';
import type { TestRunner } from '@stryker-mutator/api/test-runner';
import { DEFAULT_FRAMEWORK } from '../frameworks/conventions.js';
import { createTestRunner } from './test-runner.js';

function testArchitectRunner(options: StrykerOptions, log: Logger): TestRunner {
  return createTestRunner(options, log);
}
testArchitectRunner.inject = tokens(commonTokens.options, commonTokens.logger);

/** What Stryker loads for `plugins: ['test-architect/stryker']`, to offer `testRunner: 'test-architect'`. */
export const strykerPlugins = [declareFactoryPlugin(PluginKind.TestRunner, 'test-architect', testArchitectRunner)];

/** Stryker's own runner has this setting, so a config that moves from it keeps working. */
export const strykerValidationSchema = {
  properties: { [DEFAULT_FRAMEWORK.name]: { type: 'object', properties: { configFile: { type: 'string' } } } },
};
