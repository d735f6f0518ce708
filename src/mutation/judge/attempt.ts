import path from 'node:path';
import { isCaught, type Mutant } from '../../model/mutant.js';
import type { Instrumented, MutantProbes } from '../../model/probes.js';
import { probesIn, type DryRun } from '../../runner/dry-run.js';
import type { TrialResult } from '../../runner/trial.js';
import type { Act } from '../../sandbox/acts.js';
import { barringActs } from './read-trial.js';

/** A test file as a judge of mutants. */
export interface TestFile {
  dryRun: DryRun;
  /** The file's name up to its first dot. */
  stem: string;
  /** Indexes of the tests whose failure earns points. */
  effective: Set<number>;
  /** For each probe, the tests that hit it; `OUTSIDE_TESTS` stands for imports and hooks. */
  hits: Map<number, number[]>;
  /** Probes hit in a child process, where nothing finer is known. */
  outside: Set<number>;
  /** What its unmutated runs do that no mutant may. With any, it judges none. */
  barredBy: Act[];
}

export const OUTSIDE_TESTS = -1;

export interface Outcome {
  status: 'survived' | 'killed' | 'timeout' | 'not-measured' | 'ignored';
  /** The index of the test that failed. */
  test?: number;
  how?: 'assertion' | 'crash';
  credited?: boolean;
  note?: string;
  /** It does not count until a new process has shown the same. */
  inDoubt?: true;
  /** A new process gave it, with the mutant's switch on in place of its edit. */
  bySwitch?: true;
}

/** One mutant before one test file. */
export interface Attempt {
  mutant: Mutant;
  probes: MutantProbes | undefined;
  testFile: TestFile;
  /** `edit` is the reference: the real edit in a new process. `none` is for a mutant that provably changes nothing there. */
  way: 'warm' | 'edit' | 'none';
  /** The tests during which the mutant may make a difference. */
  tests: number[];
  /** The file only loads the source, whose imports the mutant changes. */
  isUnreached?: true;
  /** Set where it matters only after other files have run: whether it was then seen to take another path. */
  differsInCompany?: boolean;
  /** The edit is to be written even where that means a new build. */
  isExact?: boolean;
  /** Its real edit may run in a worker that is as good as new. */
  mayShareWorker?: boolean;
  /** It stands for the first of the two runs that a timeout takes. */
  warmHang?: TrialResult;
  outcome?: Outcome;
}

export function testFileOf(
  dryRun: DryRun,
  effective: Set<number>,
  mayJudge: (test: number) => boolean = () => true,
): TestFile {
  const hits = new Map<number, number[]>();
  const add = (probes: number[], test: number): void => {
    for (const probe of probes) (hits.get(probe) ?? hits.set(probe, []).get(probe))?.push(test);
  };
  add(probesIn(dryRun.result.counts), OUTSIDE_TESTS);
  for (const { counts, index } of dryRun.result.tests) if (mayJudge(index)) add(probesIn(counts), index);
  return {
    dryRun,
    stem: stemOf(dryRun.file.file),
    effective,
    hits,
    outside: new Set(dryRun.result.outside),
    barredBy: barringActs(dryRun),
  };
}

/** Null when the file never reaches the mutant. */
export function planAttempt(
  mutant: Mutant,
  testFile: TestFile,
  code: Instrumented,
  realEditsOnly: boolean,
): Attempt | null {
  const { dryRun, hits, outside } = testFile;
  const probes = code.mutants.get(mutant.id);
  const mayShareWorker = !realEditsOnly && dryRun.warm && dryRun.result.isAsNew;
  const attempt = { mutant, probes, testFile, tests: [], ...(realEditsOnly && { isExact: true }) };
  if (!dryRun.result.tests.some(({ state }) => state !== 'skipped')) return null;
  if (isBlindTo(mutant.file, testFile, code, probes !== undefined) || (probes && outside.has(probes.reach)))
    return { ...attempt, way: 'edit' };
  const reaching = probes && hits.get(probes.reach);
  if (!probes) return null;
  if (!reaching) {
    const loaded = code.sources.get(mutant.file)?.loaded ?? -1;
    if (!probes.dropsImports || !(hits.has(loaded) || outside.has(loaded)) || testFile.barredBy.length > 0) return null;
    return { ...attempt, isUnreached: true, way: realEditsOnly ? 'edit' : 'none', mayShareWorker };
  }

  const differing = dryRun.noisy ? reaching : probes.mayDiffer.flatMap((probe) => hits.get(probe) ?? []);
  const tests = [...new Set(differing)].sort((a, b) => a - b);
  const edit = { ...attempt, tests, way: 'edit', mayShareWorker } as const;
  if (realEditsOnly || probes.dropsImports || testFile.barredBy.length > 0) return edit;
  if (tests.length === 0) return { ...attempt, way: 'none', outcome: { status: 'survived' } };
  return dryRun.warm && probes.switch !== null ? { ...attempt, tests, way: 'warm' } : edit;
}

/** Whether the test file uses the source file in a way that probes cannot follow. */
export function isBlindTo(
  source: string,
  { dryRun, hits, outside }: TestFile,
  code: Instrumented,
  hasProbes: boolean,
): boolean {
  const { modules = [], readFiles = [], effects } = dryRun.result;
  const loadedProbe = code.sources.get(source)?.loaded ?? -1;
  const loaded = hits.has(loadedProbe) || outside.has(loadedProbe);
  // Text that is read and not loaded may be run in a context where there are no probes.
  if (dryRun.probed && hasProbes) return readFiles.includes(source) && !loaded;
  return loaded || modules.includes(source) || readFiles.includes(source) || effects.includes('spawns');
}

/** Whether the test file is named after the mutant's source file. */
export function isOwnTestFile({ stem }: TestFile, mutant: Mutant): boolean {
  return stem === stemOf(mutant.file);
}

function stemOf(file: string): string {
  return path.posix.basename(file).split('.')[0]!;
}

/** A mutant's attempts, in the order in which their results count. */
export type MutantPlan = Attempt[];

/** The attempts that can still change the verdict: none after a kill that earns credit. */
export function openAttempts(plan: MutantPlan): Attempt[] {
  const open: Attempt[] = [];
  let detected = false;
  for (const attempt of plan) {
    if (attempt.outcome?.credited) break;
    if (!attempt.outcome && !(detected && attempt.testFile.effective.size === 0)) open.push(attempt);
    detected ||= isCaught(attempt.outcome);
  }
  return open;
}

/** The attempt that killed the mutant, or all that it survived. */
export function decisiveAttempts(plan: MutantPlan): Attempt[] {
  const kill = plan.find(({ outcome }) => outcome?.credited) ?? plan.find(({ outcome }) => isCaught(outcome));
  return kill ? [kill] : plan;
}
