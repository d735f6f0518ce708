import fs from 'node:fs';
import path from 'node:path';
import type { MutantCoverage } from '@stryker-mutator/api/core';
import { TestStatus, type TestResult } from '@stryker-mutator/api/test-runner';
import { repeatFile } from '../independence/repeat.js';
import { subjectOf } from '../independence/subject.js';
import type { TestFileRef } from '../model/project.js';
import { planCopy } from '../project/copy/plan-copy.js';
import { allProbesHit, testRef, type Baseline, type ProbedCode } from '../runner/baseline.js';
import type { Pool } from '../runner/pool.js';
import type { Counts } from '../runner/runner.js';

/** Stryker does not tell a runner how many mutants there are, so this reads the highest id from its switches. */
export function countMutants(sandbox: string): number {
  let count = 0;
  for (const entry of planCopy(sandbox, []).entries) {
    if (entry.kind !== 'file' || !/\.([cm]?[jt]sx?|vue|svelte|html)$/.test(entry.at)) continue;
    for (const [, id] of fs.readFileSync(entry.at, 'utf8').matchAll(/stryMutAct_\w+\(["'](\d+)["']\)/g))
      count = Math.max(count, Number(id) + 1);
  }
  return count;
}

/** Runs each file once, and again if it reaches a mutant, to learn whether it may run warm. */
export async function takeBaselines(pool: Pool, files: TestFileRef[], code: ProbedCode): Promise<Baseline[]> {
  const baselines = new Map<TestFileRef, Baseline>();
  await pool.share(files, async (runner, file) => {
    const subject = subjectOf(runner, file, code);
    const first = await subject.probed({ warm: true, observe: true, keepScratch: true });
    const { result, trust } = await repeatFile(subject, first, allProbesHit(first).size > 0 ? 1 : 0);
    baselines.set(file, { ...trust, file, result, fingerprint: '' });
  });
  return files.flatMap((file) => baselines.get(file) ?? []);
}

/** Titles may repeat, so the position is part of the id. */
export function testId(baseline: Baseline, index: number): string {
  return [baseline.file.project, baseline.file.file, index, testRef(baseline, index).name].join('#');
}

export function testsOf(baseline: Baseline, sandbox: string): TestResult[] {
  return baseline.result.tests.map(({ index, path: titles, line, state, error, ms }) => {
    const test = {
      id: testId(baseline, index),
      name: titles.join(' '),
      timeSpentMs: ms,
      fileName: path.join(sandbox, baseline.file.file),
      ...(line > 0 ? { startPosition: { line: line - 1, column: 0 } } : {}),
    };
    if (state === 'failed') return { ...test, status: TestStatus.Failed, failureMessage: error?.message ?? '' };
    return state === 'passed' ? { ...test, status: TestStatus.Success } : { ...test, status: TestStatus.Skipped };
  });
}

/** Undefined when a test starts processes: what those reach is unknown, and Stryker must not call it uncovered. */
export function coverageOf(baselines: Baseline[]): MutantCoverage | undefined {
  if (baselines.some(({ result }) => result.effects.includes('spawns'))) return undefined;
  const byId = (counts: Counts = []): Record<string, number> =>
    Object.fromEntries(counts.flatMap((id, position) => (position % 2 === 0 ? [[id, counts[position + 1] ?? 0]] : [])));
  return {
    static: byId(baselines.flatMap(({ result }) => result.counts ?? [])),
    perTest: Object.fromEntries(
      baselines.flatMap((baseline) =>
        baseline.result.tests.map(({ index, counts }) => [testId(baseline, index), byId(counts)]),
      ),
    ),
  };
}
