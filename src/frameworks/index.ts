import type { TestSetup } from '../model/project.js';
import type { TestFramework } from '../runner/framework.js';
import { conventionsOf } from './conventions.js';
import { vitest } from './vitest/index.js';

const FRAMEWORKS: TestFramework[] = [vitest];

/** @public Loaded on demand, which knip does not follow. */
export function frameworkOf(setup: Pick<TestSetup, 'framework'>): TestFramework {
  return FRAMEWORKS.find(({ conventions }) => conventions === conventionsOf(setup))!;
}
