import type { Config, TestSetup } from '../model/project.js';
import type { TestFramework } from '../runner/framework.js';
import { jest } from './jest/index.js';
import { mocha } from './mocha/index.js';
import { nodeTest } from './node/index.js';
import { vitest } from './vitest/index.js';

const FRAMEWORKS: TestFramework[] = [vitest, jest, mocha, nodeTest];

/**
 * The set-up's own first, and unless the user has chosen that one, the others that a script may start.
 * @public Loaded on demand, which knip does not follow.
 */
export function frameworksOf(
  { framework, configFile }: TestSetup,
  { runner }: Pick<Config, 'runner'>,
): TestFramework[] {
  const own = FRAMEWORKS.filter(({ conventions }) => conventions.name === framework);
  return runner !== null || configFile !== null ? own : [...new Set([...own, ...FRAMEWORKS])];
}
