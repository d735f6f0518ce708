// Which tests run the hunks and the added statements of a change.
import type { ts } from 'ts-morph';
import type { AddedStatement } from '../../../model/evidence.js';
import type { Instrumented } from '../../../model/probes.js';
import { isBlindTo, OUTSIDE_TESTS, type TestFile } from '../../../mutation/judge/attempt.js';
import type { FoundStatement } from './added-statements.js';
import type { FoundHunk } from './find-hunks.js';

export function marksOf(hunks: FoundHunk[], statements: FoundStatement[]): ts.Node[] {
  const ofHunks = hunks.flatMap(({ pieces }) => pieces.flatMap(({ marks }) => marks));
  return [...new Set([...ofHunks, ...statements.map(({ node }) => node)])];
}

export interface Reach {
  probesOf(hunk: FoundHunk): number[];
  /** The tests of the file that passed and ran the hunk. What runs on import or in a hook, they all do. */
  testsOf(hunk: FoundHunk, testFile: TestFile): number[];
  /** The file uses the hunk's source where probes cannot follow. */
  isBlind(hunk: FoundHunk, testFile: TestFile): boolean;
  /** The config or global setup runs the hunk. */
  isInSetup(hunk: FoundHunk): boolean;
  statements(found: FoundStatement[], testFiles: TestFile[]): AddedStatement[];
}

export function readReach(marks: ts.Node[], code: Instrumented, setupProbes: Set<number>): Reach {
  const probeOf = new Map(marks.map((node, index) => [node, code.marks[index]!]));
  const probesOf = ({ pieces }: FoundHunk): number[] =>
    pieces.flatMap((piece) => piece.marks.map((node) => probeOf.get(node)!));
  const testsAt = (probes: number[], { hits, outside, dryRun }: TestFile): number[] => {
    const hitting = new Set(probes.flatMap((probe) => hits.get(probe) ?? []));
    const isForAll = hitting.has(OUTSIDE_TESTS) || probes.some((probe) => outside.has(probe) || setupProbes.has(probe));
    return dryRun.result.tests.flatMap(({ index, state }) =>
      state === 'passed' && (isForAll || hitting.has(index)) ? index : [],
    );
  };
  return {
    probesOf,
    testsOf: (hunk, testFile) => testsAt(probesOf(hunk), testFile),
    isBlind: ({ facts, user }, testFile) => isBlindTo(user ?? facts.file, testFile, code, true),
    isInSetup: (hunk) => probesOf(hunk).some((probe) => setupProbes.has(probe)),
    statements(found, testFiles) {
      const credited = testFiles.filter(({ effective }) => effective.size > 0);
      return found.flatMap(({ facts, node }) => {
        const isRun = credited.some((each) =>
          testsAt([probeOf.get(node)!], each).some((test) => each.effective.has(test)),
        );
        return !isRun && credited.some((each) => isBlindTo(facts.file, each, code, true)) ? [] : { ...facts, isRun };
      });
    },
  };
}
