import fs from 'node:fs';
import { PROBES_GLOBAL, type ProbeReadings } from '../../model/probes.js';
import { createProbes } from '../../runner/runtime/probes.js';
import { exportsUsedBy, fileOfExport, type Scenario } from '../scenario/scenario.js';
import { openExecutor, type Modules, type Run } from './execute.js';
import { aside, type Guard } from './guard.js';
import type { Job, Target, Touch } from './job.js';
import { ZONE } from './traps.js';

/** What the generated driver test lends the search: the framework's module loader, and the realm that tests run in. */
export interface Driver {
  global: typeof globalThis;
  guard: Guard;
  load(file: string): Promise<Record<string, unknown>>;
  forgetModules(): void;
}

/** Runs scenarios on the original code and on its mutants, all in this process. */
export interface Harness {
  /** Those of the last run. */
  readings: ProbeReadings;
  /** Why the job's own file cannot be used, when it cannot. */
  loadFailure?: Touch | 'error';
  canImport(scenario: Scenario): boolean;
  /** Whether the mutant acts while modules load, so that trying it means loading them again. */
  actsAtLoad(target: Target): boolean;
  original(scenario: Scenario, looks?: () => boolean): Promise<Run>;
  mutated(target: Target, scenario: Scenario): Promise<Run>;
  /** Whether only the call that used the local time zone need be given up, and not its function. */
  isZoneLocal(): boolean;
  /** Whether it uses the zone on modules that are loaded anew. In the search, a cache that an earlier call filled may hide that. */
  needsZone(scenario: Scenario): Promise<boolean>;
}

export async function openHarness(job: Job, driver: Driver, pause: () => Promise<void> | void): Promise<Harness> {
  const { traps } = driver.guard;
  const executor = openExecutor(driver.global, job.api, traps);
  const probes = createProbes({ layout: job.layout, mutant: -1, observe: true, onLoop: executor.onLoop });
  Object.defineProperty(driver.global, PROBES_GLOBAL, { value: probes, configurable: true });
  const runningFile = aside(traps, () => fs.openSync(job.runningFile, 'w'));
  let loadFailure: Harness['loadFailure'];

  const switchTo = (mutant: number): void => {
    probes.counts.fill(0);
    probes.closest.clear();
    if (mutant === probes.mutant) return;
    probes.switchTo(mutant);
    aside(traps, () => fs.writeSync(runningFile, String(mutant).padEnd(10), 0));
  };

  const loadAll = async (mutant: number, instead?: Job['oldModules'], isAgain = mutant !== -1): Promise<Modules> => {
    const modules: Modules = new Map();
    switchTo(mutant);
    if (!instead) driver.forgetModules();
    for (const file of job.modules) {
      Object.assign(traps, { mode: isAgain ? 'testing' : 'loading', touched: undefined });
      const loaded = await driver.load(instead?.[file] ?? file).catch(() => null);
      traps.mode = 'sealed';
      if (loaded && !traps.touched) modules.set(file, loaded);
      else if (file === job.file && !isAgain) loadFailure = traps.touched ?? 'error';
    }
    return modules;
  };

  const untouched = await loadAll(-1);
  const atLoad = new Set(
    job.targets.filter(
      ({ probes: { mayDiffer } }) => !job.oldModules && mayDiffer.some((probe) => probes.counts[probe]),
    ),
  );
  const other = job.oldModules ? await loadAll(-1, job.oldModules) : untouched;
  let reloaded: { target: Target; modules: Modules } | undefined;
  let hasUsedZone = false;
  const execute: typeof executor.execute = async (...args) => {
    const run = await executor.execute(...args);
    hasUsedZone ||= run.touched?.touches === ZONE;
    return run;
  };

  return {
    readings: probes,
    loadFailure,
    canImport: (scenario) =>
      exportsUsedBy(scenario)
        .map(fileOfExport)
        .every((file) => untouched.has(file) && other.has(file)),
    actsAtLoad: (target) => atLoad.has(target),
    async original(scenario, looks) {
      await pause();
      switchTo(-1);
      return execute(scenario, untouched, looks);
    },
    async mutated(target, scenario) {
      await pause();
      if (atLoad.has(target) && reloaded?.target !== target)
        reloaded = { target, modules: await loadAll(target.probes.switch!) };
      switchTo(target.probes.switch!);
      return execute(scenario, atLoad.has(target) ? reloaded!.modules : other);
    },
    isZoneLocal: () => !traps.isZoneKept,
    async needsZone(scenario) {
      if (!hasUsedZone) return false;
      await pause();
      const { touched, flaw } = await execute(scenario, await loadAll(-1, undefined, true));
      return touched !== undefined || flaw === 'malformed';
    },
  };
}
