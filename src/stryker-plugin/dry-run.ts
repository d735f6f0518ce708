import fs from 'node:fs';
import path from 'node:path';
import type { MutantCoverage } from '@stryker-mutator/api/core';
import { TestStatus, type TestResult } from '@stryker-mutator/api/test-runner';
import { examineFiles, type ExaminationPlan } from '../independence/examine-file.js';
import type { TestFileRef } from '../model/project.js';
import { UserError } from '../model/user-error.js';
import { looseEntries, planCopy } from '../project/copy/plan-copy.js';
import { discoverProject, type DiscoverOptions } from '../project/discover.js';
import { projectPath } from '../project/paths.js';
import { testsDependingOn } from '../review/change/relevant-tests.js';
import { allProbesHit, NO_JOURNAL, testRef, type DryRun, type ProbedCode } from '../runner/dry-run.js';
import { watchLoops } from '../runner/loops/watch.js';
import type { Pool } from '../runner/pool.js';
import type { Counts } from '../runner/trial.js';
import type { StrykerMutant } from './judge.js';

/** Stryker does not tell a runner its mutants, so this reads their ids from its switches. */
export function findMutants(sandbox: string): { count: number; files: string[]; mutants: StrykerMutant[] } {
  const byId = new Map<number, string>();
  const files = new Set<string>();
  const plan = planCopy(sandbox, []);
  for (const entry of [...plan.entries, ...looseEntries(plan, [])]) {
    if (entry.kind !== 'file' || !/\.([cm]?[jt]sx?|vue|svelte|html)$/.test(entry.at)) continue;
    for (const [, id] of fs.readFileSync(entry.at, 'utf8').matchAll(/stryMutAct_\w+\(["'](\d+)["']\)/g)) {
      byId.set(Number(id), entry.at);
      files.add(projectPath(sandbox, entry.at));
    }
  }
  const sorted = [...byId].sort(([a], [b]) => a - b);
  const mutants = sorted.map(([id, file]) => ({ id: String(id), file }));
  return { count: (sorted.at(-1)?.[0] ?? -1) + 1, files: [...files], mutants };
}

/** Those of Stryker's instrumented files that have loops, with the loops watched. */
export function withWatchedLoops(sandbox: string, files: string[]): Map<string, string> {
  return new Map(
    files.flatMap((file) => {
      const text = fs.readFileSync(path.join(sandbox, file), 'utf8');
      const watched = watchLoops(file, text);
      return watched === text ? [] : [[file, watched]];
    }),
  );
}

/** The test files that cannot reach these. In a project that a review would refuse to read, any may. */
export async function testsApartFrom(files: string[], options: DiscoverOptions): Promise<string[]> {
  try {
    const project = await discoverProject(options);
    const related = new Set(testsDependingOn(files, project));
    return project.tests.filter((file) => !related.has(file));
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}

/** Runs each file once, and again if it reaches a mutant, to learn whether it may run warm. */
export async function takeDryRuns(pool: Pool, files: TestFileRef[], code: ProbedCode): Promise<DryRun[]> {
  const plan: ExaminationPlan = {
    ...{ depth: 'quick', seed: 1, testsAlone: 0, journal: NO_JOURNAL },
    needsRepeats: (result) => allProbesHit(result).size > 0,
    needsReordering: () => false,
    fingerprintOf: () => '',
  };
  return (await examineFiles(pool, files, code, { planOf: () => plan })).map(({ dryRun }) => dryRun);
}

/** A mutant that neither hangs nor loops may take this many runs of a file, and some of them start a process. */
const MOST_RUNS = 20;
const START_MS = 2000;

/**
 * Stryker gives a mutant the time that its covering tests took, and calls it a timeout after that. We run whole files, and
 * end hangs ourselves, so each test is said to take as long as judging with its file can, after as long a wait for its batch.
 */
export function testsOf(dryRun: DryRun, sandbox: string, mostMs = Infinity): TestResult[] {
  const timeSpentMs = Math.ceil(Math.min(mostMs, 2 * MOST_RUNS * (START_MS + dryRun.result.ms)));
  return dryRun.result.tests.map(({ index, path: titles, line, state, error }) => {
    const test = {
      id: testRef(dryRun, index).id,
      name: titles.join(' '),
      timeSpentMs,
      fileName: path.join(sandbox, dryRun.file.file),
      ...(line > 0 ? { startPosition: { line: line - 1, column: 0 } } : {}),
    };
    if (state === 'failed') return { ...test, status: TestStatus.Failed, failureMessage: error?.message ?? '' };
    return state === 'passed' ? { ...test, status: TestStatus.Success } : { ...test, status: TestStatus.Skipped };
  });
}

/** Stryker adds up the times of all tests for one timer, and a timer of over 2 ** 31 ms fires at once. */
export function mostMsPerTest(dryRuns: DryRun[], timeoutFactor: number): number {
  return 2 ** 30 / Math.max(1, timeoutFactor) / dryRuns.reduce((sum, { result }) => sum + result.tests.length, 1);
}

/** Undefined when a test starts processes: what those reach is unknown, and Stryker must not call it uncovered. */
export function coverageOf(dryRuns: DryRun[]): MutantCoverage | undefined {
  if (dryRuns.some(({ result }) => result.effects.includes('spawns'))) return undefined;
  const byId = (counts: Counts = []): Record<string, number> =>
    Object.fromEntries(counts.flatMap((id, position) => (position % 2 === 0 ? [[id, counts[position + 1] ?? 0]] : [])));
  return {
    static: byId(dryRuns.flatMap(({ result }) => result.counts ?? [])),
    perTest: Object.fromEntries(
      dryRuns.flatMap((dryRun) =>
        dryRun.result.tests.map(({ index, counts }) => [testRef(dryRun, index).id, byId(counts)]),
      ),
    ),
  };
}
