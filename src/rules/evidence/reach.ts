import type { Evidence } from '../../model/evidence.js';
import type { TestRef } from '../../model/mutant.js';
import type { Reach, TestRun } from '../../model/run.js';
import type { TestJudgement } from '../../model/test-facts.js';
import { isCaught, isDetected } from './verdicts.js';

/** What some set of tests touched. */
export interface Touched {
  functions: Set<string>;
  sites: Set<string>;
  loaded: Set<string>;
  /** Source files loaded by tests that ran without probes: what they did there is unknown. */
  unseen: Set<string>;
}

export function testKey({ file, line, name }: TestRef): string {
  return `${file}\0${line}\0${name}`;
}

/** What all tests touched, and what those that earn credit touched: effective, passing and steady. */
export function gatherReach(
  evidence: Evidence,
  judgements: Map<string, TestJudgement>,
): { byAny: Touched; credited: Touched } {
  const unsteady = new Set(
    evidence.independence?.findings
      .filter(({ kind }) => kind === 'flaky' || kind === 'always-fails')
      .map(({ test }) => testKey(test)),
  );
  const earnsCredit = (test: TestRun): boolean =>
    test.state === 'passed' &&
    !unsteady.has(testKey(test)) &&
    (test.testId === null || judgements.get(test.testId)?.kind === 'effective');

  const byAny = touchedBy(evidence, (test) => test.state !== 'skipped');
  const credited = touchedBy(evidence, earnsCredit);
  // A kill proves that a test depends on the function even when it never enters it, as with a memo that another test filled.
  for (const mutant of evidence.mutants) {
    if (mutant.functionId === null) continue;
    if (isDetected(mutant)) byAny.functions.add(mutant.functionId);
    if (isCaught(mutant) && mutant.how === 'assertion') credited.functions.add(mutant.functionId);
  }
  return { byAny, credited };
}

function touchedBy(evidence: Evidence, counts: (test: TestRun) => boolean): Touched {
  const touched: Touched = { functions: new Set(), sites: new Set(), loaded: new Set(), unseen: new Set() };
  for (const file of evidence.run?.files ?? []) {
    const tests = file.tests.filter(counts);
    if (tests.length === 0) continue;
    const reaches: (Reach | null)[] = [file.reach, ...tests.map((test) => test.reach)];
    for (const source of file.loaded) {
      touched.loaded.add(source);
      if (reaches.includes(null)) touched.unseen.add(source);
    }
    for (const reach of reaches) {
      for (const id of reach?.functions ?? []) touched.functions.add(id);
      for (const id of reach?.sites ?? []) touched.sites.add(id);
    }
  }
  return touched;
}
