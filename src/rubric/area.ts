import type { JudgedMutant } from '../model/mutant.js';
import type { Site, SourceFunction } from '../model/source.js';
import { isIneffective, isKnown, type ObservedTest, type Observations } from '../rules/evidence/observations.js';
import { scoredMutants } from './sample.js';

/** What one score and decision are about: the whole project or one package, narrowed to the change under `--since`. */
export interface Area {
  observed: Observations;
  holds(file: string): boolean;
  /** Without type tests, unproven tests and skipped tests. */
  tests: ObservedTest[];
  /** Places of tests that ran but that the source does not show. They are taken to be effective. */
  unreadTests: string[];
  publicFunctions: SourceFunction[];
  sites: Site[];
  mutants: JudgedMutant[];
  /** For the decision under a baseline of scoring version 1, which must not turn on what version 2 added. */
  isSpared?: boolean;
}

export function areaOf(observed: Observations, holds: (file: string) => boolean): Area {
  const { evidence, scope } = observed;
  const unread = (evidence.run?.files ?? [])
    .flatMap((file) => file.tests)
    .filter((test) => test.testId === null && test.state !== 'skipped' && holds(test.file) && scope.hasLine(test));
  return {
    observed,
    holds,
    tests: [...observed.tests.values()].filter(
      (test) => (test.kind === 'effective' || isIneffective(test)) && holds(test.file) && scope.hasTest(test.id),
    ),
    unreadTests: [...new Set(unread.map(({ file, line }) => `${file}:${line}`))],
    publicFunctions: [...observed.functions.values()].filter(
      (fn) => fn.isPublic && holds(fn.file) && scope.hasFunction(fn.id),
    ),
    sites: [...observed.sites.values()].filter((site) => holds(site.file) && scope.hasLine(site)),
    mutants: scoredMutants(evidence).filter((mutant) => holds(mutant.file)),
  };
}

export function knownOf<T extends Site | SourceFunction>({ observed }: Area, items: T[]): T[] {
  return items.filter((item) => isKnown(observed, item));
}

/** Identical bodies count once. */
export function countTests(tests: ObservedTest[]): number {
  return new Set(tests.map((test) => test.bodyHash)).size;
}
