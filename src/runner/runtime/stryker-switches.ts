import process from 'node:process';
import type { Probes } from './probes.js';

/**
 * Has code that Stryker instrumented report to our probes. Its mutant ids count from zero, so they serve as probe
 * numbers, and it counts the hits of the mutant that is on through `hitCount`.
 */
export function driveStrykerSwitches(global: object, probes: Probes): void {
  const activeMutant = String(probes.mutant);
  const namespace = {
    activeMutant,
    mutantCoverage: { static: probes.counts, perTest: {} },
    hitLimit: Number.POSITIVE_INFINITY,
    get hitCount(): number {
      return probes.counts[probes.mutant] ?? 0;
    },
    set hitCount(count: number) {
      probes.counts[probes.mutant] = count;
      probes.tick();
    },
  };
  Object.defineProperty(global, '__stryker__', { value: namespace, configurable: true, writable: true });
  // For child processes.
  process.env.__STRYKER_ACTIVE_MUTANT__ = activeMutant;
}
