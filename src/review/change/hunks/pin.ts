// The step of a review that gives each hunk its status.
import type { ts } from 'ts-morph';
import type { Change, Hunk } from '../../../model/evidence.js';
import type { JudgedMutant } from '../../../model/mutant.js';
import type { TestFile } from '../../../mutation/judge/attempt.js';
import { narrowestFirst } from '../../../mutation/judge/judge-mutants.js';
import { testRef } from '../../../runner/dry-run.js';
import { creditTests } from '../../judge.js';
import type { ParsedProject } from '../../load-project.js';
import type { ChangeRequest } from '../../request.js';
import type { SuiteDryRun } from '../../run-suite.js';
import type { Work } from '../../select-work.js';
import { addedStatements, type FoundStatement } from './added-statements.js';
import type { Comparison, FoundHunk } from './find-hunks.js';
import { askFiles, openInquiry, type Inquiry } from './inquiry.js';
import { baseProduction, failsByCheck } from './old-code.js';
import { marksOf, readReach } from './reach.js';

export interface Pinning {
  comparison: Comparison;
  /** Those of the comparison's hunks that are under review. */
  hunks: FoundHunk[];
  statements: FoundStatement[];
  /** The nodes that need probes for it. */
  marks: ts.Node[];
}

/** Undefined where this review leaves the hunks alone: the first shard takes them all. */
export function pinningOf(
  comparison: Comparison,
  { shard }: ChangeRequest,
  { waivers }: ParsedProject,
  { sources }: Work,
): Pinning | undefined {
  if (shard && shard.index > 1) return undefined;
  const files = new Set(sources.map(({ file }) => file));
  const hunks = comparison.hunks.filter(({ facts, user }) => files.has(user ?? facts.file));
  const statements = addedStatements(comparison, waivers).filter(({ facts }) => files.has(facts.file));
  return { comparison, hunks, statements, marks: marksOf(hunks, statements) };
}

/** Resolves to a function of the judged mutants, since they show which tests that compare a call with itself are effective. */
export async function pinHunks(
  suite: SuiteDryRun,
  { comparison, hunks, statements, marks }: Pinning,
  change: Change,
  request: ChangeRequest,
): Promise<(mutants: JudgedMutant[]) => Change> {
  const credit = creditTests(suite);
  const testFiles = narrowestFirst(credit.testFiles);
  for (const { testFile, indexes } of credit.comparisons) for (const index of indexes) testFile.effective.add(index);
  const reach = readReach(marks, suite.code, suite.setupProbes);
  const inquiry = openInquiry(suite, comparison, reach, change, request);
  const readable = hunks.filter(({ pieces }) => pieces.length > 0);
  const old = baseProduction(suite.runnable, request.diff);

  // Old tests seldom fail on old code, so they are asked only about what the new ones leave open.
  for (const files of [testFiles.filter(inquiry.isTouched), testFiles.filter((each) => !inquiry.isTouched(each))]) {
    if (readable.length > 0) request.onProgress?.({ step: 'hunks', done: inquiry.told.size, total: readable.length });
    const open = readable.filter((hunk) => !inquiry.told.has(hunk));
    await askFiles(files, open, old, inquiry);
  }
  return (mutants) => {
    const pins = [...inquiry.told].flatMap(([{ facts }, test]) => (facts.settledBy ? [] : test));
    const proven = new Set([...pins, ...mutants.flatMap(({ killedBy }) => killedBy ?? [])].map(({ id }) => id));
    for (const { testFile, indexes } of credit.comparisons)
      if (!indexes.some((index) => proven.has(testRef(testFile.dryRun, index).id)))
        for (const index of indexes) testFile.effective.delete(index);
    return {
      ...change,
      hunks: comparison.hunks.map((hunk) => (readable.includes(hunk) ? settled(hunk, testFiles, inquiry) : hunk.facts)),
      addedStatements: reach.statements(statements, testFiles),
      passingOnOldCode: passingOnOldCode(readable, inquiry),
    };
  };
}

function settled(hunk: FoundHunk, testFiles: TestFile[], { reach, told, doubts }: Inquiry): Hunk {
  const facts = { ...hunk.facts, note: undefined };
  const toldBy = told.get(hunk);
  if (toldBy) return { ...facts, status: facts.settledBy ? 'unpinned' : 'pinned', toldBy };
  const isRun = testFiles.some((each) => reach.testsOf(hunk, each).some((test) => each.effective.has(test)));
  const isBlind = testFiles.some((each) => each.effective.size > 0 && reach.isBlind(hunk, each));
  if (!isRun && !isBlind) return { ...facts, status: 'not-run' };
  const note =
    doubts.get(hunk) ??
    (reach.isInSetup(hunk) ? 'Global setup runs it, and is not run again with it undone.' : undefined) ??
    (isRun ? undefined : 'No test fails on the old code, and probes cannot show whether one runs it.');
  return { ...facts, status: note ? 'not-measured' : 'unpinned', note };
}

function passingOnOldCode(
  hunks: FoundHunk[],
  { suite, reach, oldRuns, isChanged, isTouched, addedNames }: Inquiry,
): string[] {
  const runs = [...oldRuns];
  const showsTheChange = runs.some(([testFile, { failed }]) =>
    [...failed].some(
      ([test, error]) => isTouched(testFile) && testFile.effective.has(test) && failsByCheck(error, addedNames, error),
    ),
  );
  if (showsTheChange) return [];
  const rows = runs.flatMap(([testFile, { passed }]) => {
    const reaching = new Set(hunks.flatMap((hunk) => reach.testsOf(hunk, testFile)));
    return testFile.dryRun.result.tests
      .filter(({ index, state }) => state === 'passed' && isChanged(testFile, index))
      .map(({ index }) => ({
        id: suite.factsOf(testFile.dryRun, index)!.id,
        passes: passed.has(index),
        reaches: reaching.has(index),
      }));
  });
  // A table passes when all of its rows do.
  const failing = new Set(rows.filter(({ passes }) => !passes).map(({ id }) => id));
  return [...new Set(rows.filter(({ id, reaches }) => reaches && !failing.has(id)).map(({ id }) => id))].sort();
}
