import type { TestFileRef } from '../model/project.js';
import type { ContainmentLayer } from '../model/run.js';
import { failedOutsideTests } from './dry-run.js';
import type { Company, Trial, TrialResult } from './trial.js';

/** Where the runners of a review have the operating system's layer. Files are named by their project paths. */
export interface Isolation {
  /** Unknown until a host has started once. */
  isOn?: boolean;
  /** Test files that fail in namespaces and pass outside them. */
  exempt: Set<string>;
  /** Test files that have been tried outside them. */
  tried: Set<string>;
  /** Test files that have judged mutants while the files outside could not all be sealed. */
  unsealed: Set<string>;
  /** Projects whose compiler reads the sources only as its host starts. */
  compilesOnce: Set<string>;
  /** Sources whose probes are lost even then. */
  neverCompiled: Set<string>;
  /** Test files that fail without the others in their process. */
  company: Map<string, { company: Company } & Pick<TrialResult, 'failsAlone'>>;
}

export const unknownIsolation = (): Isolation => ({
  exempt: new Set(),
  tried: new Set(),
  unsealed: new Set(),
  compilesOnce: new Set(),
  neverCompiled: new Set(),
  company: new Map(),
});

interface Switchable {
  run(trial: Trial): Promise<TrialResult>;
  useNamespaces(isOn: boolean): Promise<void>;
}

/**
 * In namespaces a test sees no other processes, and cannot use `sudo`. That is our doing, so a red file that reaches
 * beyond its process is tried outside them, and runs there from then on if it twice fails less there.
 */
export function sparingTests(
  { run, useNamespaces }: Switchable,
  isolation: Isolation,
  mayExempt: boolean,
): Switchable['run'] {
  const { tried } = isolation;
  const runIn = async (inNamespaces: boolean, trial: Trial): Promise<TrialResult> => {
    await useNamespaces(inNamespaces);
    return run(trial);
  };
  return async (trial) => {
    const inNamespaces = isIsolated(isolation, [trial.file]);
    const result = await runIn(inNamespaces, trial);
    const isFirstRed =
      inNamespaces &&
      mayExempt &&
      trial.permit === 'unmutated' &&
      failuresIn(result) > 0 &&
      !tried.has(trial.file.file);
    if (!isFirstRed || !(result.effects.includes('spawns') || result.seesProcesses)) return result;
    tried.add(trial.file.file);
    const again = { ...trial, warm: false, keepScratch: false };
    const failsLess = (other: TrialResult): boolean => failuresIn(other) < failuresIn(result);
    if (failsLess(await runIn(true, again)) || !failsLess(await runIn(false, again))) return result;
    const outside = await runIn(false, trial);
    if (!failsLess(outside)) return result;
    isolation.exempt.add(trial.file.file);
    return outside;
  };
}

/**
 * Where all files share a process, one may rest on a global or a hook of another, or on what another's tests leave behind.
 * A file that is red alone is tried with them, and keeps the least company in which it fails least.
 */
export function keepingCompany(
  run: Switchable['run'],
  { company: needs, tried }: Isolation,
  sharesProcess: (file: TestFileRef) => boolean,
): Switchable['run'] {
  return async (trial) => {
    if (!sharesProcess(trial.file) || trial.company) return run(trial);
    const { file } = trial.file;
    let best = await run({ ...trial, company: needs.get(file)?.company });
    const key = `${file}\0${trial.tests?.length}`;
    const isInOwnOrder = !trial.tests?.length && trial.shuffleSeed === undefined;
    if (trial.permit === 'unmutated' && isInOwnOrder && failuresIn(best) > 0 && !tried.has(key)) {
      tried.add(key);
      for (const company of ['loaded', 'run'] as const) {
        if (failuresIn(best) === 0 || needs.get(file)?.company === 'run') break;
        const result = await run({ ...trial, company });
        if (failuresIn(result) >= failuresIn(best)) continue;
        const failsAlone = best.tests.flatMap(({ index, error }) => (error ? { index, error: error.message } : []));
        needs.set(file, { company, ...(company === 'run' && { failsAlone }) });
        best = result;
      }
    }
    return { ...best, failsAlone: needs.get(file)?.failsAlone };
  };
}

export function layersOf({ isOn }: Isolation): ContainmentLayer[] {
  return isOn ? ['os', 'guard'] : ['guard'];
}

export function isIsolated({ isOn, exempt }: Isolation, files: TestFileRef[]): boolean {
  return isOn === true && !files.some(({ file }) => exempt.has(file));
}

function failuresIn(result: TrialResult): number {
  return (
    result.tests.filter(({ state }) => state === 'failed').length +
    (failedOutsideTests(result) ? result.tests.length + 1 : 0)
  );
}
