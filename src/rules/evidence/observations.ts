import path from 'node:path';
import type { Evidence, WorkspacePackage, Change } from '../../model/evidence.js';
import type { TestRef } from '../../model/mutant.js';
import type { LeftOutTest } from '../../model/project.js';
import { leftOutTestOf, type Reach, type TestRun } from '../../model/run.js';
import type { Site, SourceFacts, SourceFunction, Place } from '../../model/source.js';
import type { TestFacts, TestJudgement } from '../../model/test-facts.js';
import type { ComparisonTrials } from '../tests/effectiveness.js';
import { judgeTests } from '../tests/index.js';
import { isCreditedKill, isDetected, isJudged, isUncaught } from './verdicts.js';

export type ObservedTest = TestFacts & TestJudgement;

/** The evidence, indexed once for every rule and criterion. */
export interface Observations {
  evidence: Evidence;
  scope: ChangeScope;
  /** Without generated and vendored files. */
  sources: SourceFacts[];
  functions: Map<string, SourceFunction>;
  sites: Map<string, Site>;
  tests: Map<string, ObservedTest>;
  byAny: Touched;
  credited: Touched;
  /** Functions and sites that probes could not watch, and that a real edit changes with no effective test failing. */
  unnoticed: Set<string>;
  /** The innermost workspace package that holds the file. */
  packageOf(file: string): WorkspacePackage | undefined;
}

export function observe(evidence: Evidence): Observations {
  const judgements = judgeTests(evidence.testFiles, evidence.run?.files ?? null, comparisonTrials(evidence));
  const sources = evidence.sources.filter((source) => source.ignoredBecause === undefined);
  const tests = evidence.testFiles
    .flatMap((file) => file.tests)
    .flatMap((test) => {
      const judgement = judgements.get(test.id);
      return judgement ? [{ ...test, ...judgement }] : [];
    });
  const functions = byId(sources.flatMap((source) => source.functions));
  return {
    evidence,
    scope: scopeOfChange(evidence.change),
    sources,
    functions,
    sites: byId(sources.flatMap((source) => source.sites)),
    tests: byId(tests),
    ...gatherReach(evidence, judgements, functions),
    packageOf: packageFinder(evidence.packages),
  };
}

/** Undefined when the tests did not run. */
export function comparisonTrials({
  run,
  mutants,
  depth,
  change,
  only,
  shard,
  leftOut,
}: Evidence): ComparisonTrials | undefined {
  if (!run) return undefined;
  const isSample = depth === 'quick' || mutants.some(({ weight, status }) => weight > 1 || status === 'not-measured');
  return {
    failed: new Set(mutants.flatMap(({ failedComparisons = [] }) => failedComparisons)),
    isPartial: isSample || !mutants.some(isJudged) || [change, only, shard, leftOut].some(Boolean),
  };
}

export function isIneffective(test: TestJudgement | undefined): boolean {
  return test?.kind === 'hollow' || test?.kind === 'weak';
}

/** Whether the run shows one way or the other that an effective test enters the function or takes the site. */
export function isKnown(observed: Observations, code: SourceFunction | Site): boolean {
  const { credited, unnoticed } = observed;
  if (credited.functions.has(code.id) || credited.sites.has(code.id)) return true;
  return !leftOutTestFor(observed, code) && (unnoticed.has(code.id) || !credited.unprobed.has(code.file));
}

/** A test that we cannot run, and that may cover the function or the site. */
export function leftOutTestFor({ evidence }: Observations, code: SourceFunction | Site): LeftOutTest | undefined {
  return leftOutTestOf(evidence.run, code.file, 'functionId' in code ? code.functionId : code.id);
}

function packageFinder(packages: WorkspacePackage[]): Observations['packageOf'] {
  const byFolder = new Map(packages.map((workspace) => [workspace.dir || '.', workspace]));
  return function packageAbove(file: string): WorkspacePackage | undefined {
    const folder = path.posix.dirname(file);
    return folder === file ? undefined : (byFolder.get(folder) ?? packageAbove(folder));
  };
}

function byId<T extends { id: string }>(items: T[]): Map<string, T> {
  return new Map(items.map((item) => [item.id, item]));
}

/** What a review is about. Without `--since` that is everything. */
export interface ChangeScope {
  hasFile(file: string): boolean;
  hasLine(place: Place): boolean;
  hasFunction(id: string | null): boolean;
  hasTest(id: string | null): boolean;
  isNewFunction(id: string): boolean;
}

const always = (): boolean => true;

function scopeOfChange(change: Change | null): ChangeScope {
  if (!change) return { hasFile: always, hasLine: always, hasFunction: always, hasTest: always, isNewFunction: always };
  const lines = new Map(Object.entries(change.lines));
  const functions = new Set<string | null>([...change.changedFunctions, ...change.addedFunctions]);
  const added = new Set(change.addedFunctions);
  const tests = new Set<string | null>(change.changedTests);
  return {
    hasFile: (file) => lines.has(file),
    hasLine: ({ file, line }) => lines.get(file)?.some(([first, last]) => first <= line && line <= last) ?? false,
    hasFunction: (id) => functions.has(id),
    hasTest: (id) => tests.has(id),
    isNewFunction: (id) => added.has(id),
  };
}

/** What some set of tests touched. */
export interface Touched {
  functions: Set<string>;
  sites: Set<string>;
  loaded: Set<string>;
  /** Source files loaded by tests that ran without probes: what they did there is unknown. */
  unprobed: Set<string>;
  /** Source files loaded by tests that ran with probes. A file may be in both. */
  probed: Set<string>;
}

export function testKey({ file, line, name }: TestRef): string {
  return `${file}\0${line}\0${name}`;
}

/** What all tests touched, and what those that earn credit touched: effective, passing and steady. */
function gatherReach(
  evidence: Evidence,
  judgements: Map<string, TestJudgement>,
  functions: Observations['functions'],
): Pick<Observations, 'byAny' | 'credited' | 'unnoticed'> {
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
    if (isCreditedKill(mutant) && mutant.how === 'assertion') credited.functions.add(mutant.functionId);
  }
  // Where probes could not watch, real edits tell.
  const unnoticed = new Set<string>();
  for (const mutant of evidence.mutants.filter(({ file }) => credited.unprobed.has(file))) {
    const { family, functionId, siteId } = mutant;
    const subject = family === 'body' ? functionId : siteId;
    if (subject && isUncaught(mutant)) unnoticed.add(subject);
    if (!isCreditedKill(mutant)) continue;
    for (const touched of [byAny, credited]) {
      if (functionId) touched.functions.add(functionId);
      if (siteId) touched.sites.add(siteId);
    }
  }
  // A check on a bundle's size catches edits that make it longer, and runs nothing. Where the tests with probes never enter
  // a public function and nothing notices that it is emptied, such a kill does not make it tested.
  for (const { family, functionId, unprobed, file } of evidence.mutants)
    if (
      family === 'body' &&
      unprobed === true &&
      credited.probed.has(file) &&
      functions.get(functionId ?? '')?.isPublic
    )
      credited.functions.delete(functionId!);
  return { byAny, credited, unnoticed };
}

export function touchedBy(evidence: Evidence, counts: (test: TestRun) => boolean): Touched {
  const touched: Touched = {
    functions: new Set(),
    sites: new Set(),
    loaded: new Set(),
    unprobed: new Set(),
    probed: new Set(),
  };
  for (const file of evidence.run?.files ?? []) {
    const tests = file.tests.filter(counts);
    if (tests.length === 0) continue;
    const reaches: (Reach | null)[] = [file.reach, ...tests.map((test) => test.reach)];
    for (const source of file.loaded) {
      touched.loaded.add(source);
      touched[reaches.includes(null) ? 'unprobed' : 'probed'].add(source);
    }
    for (const reach of reaches) {
      for (const id of reach?.functions ?? []) touched.functions.add(id);
      for (const id of reach?.sites ?? []) touched.sites.add(id);
    }
  }
  return touched;
}
