import { groupBy } from '../model/collections.js';
import type { JudgedMutant, TestRef } from '../model/mutant.js';
import type { Mutation, Position, TestPlace } from '../model/review.js';
import { byText } from '../project/paths.js';
import { explainGap, isReasonUnsure } from '../rules/evidence/mutant-gap.js';
import type { Observations } from '../rules/evidence/observations.js';
import { isExcused, isUncaught } from '../rules/evidence/verdicts.js';

export function listMutations(observed: Observations): Mutation[] {
  const { mutants, lostKills, texts } = observed.evidence;
  const unique = new Map([...lostKills.map(({ mutant }) => mutant), ...mutants].map((mutant) => [mutant.id, mutant]));
  const own = new Set(mutants.map(({ id }) => id));
  const sorted = [...unique.values()].sort(
    (a, b) => byText(a.file, b.file) || a.span.start - b.span.start || byText(a.id, b.id),
  );
  return [...groupBy(sorted, (mutant) => mutant.file)].flatMap(([file, inFile]) => {
    const lineStarts = [0, ...[...(texts[file] ?? '').matchAll(/\n/g)].map((match) => match.index + 1)];
    return inFile.map((mutant) => ({
      ...describeMutant(observed, mutant, lineStarts),
      from_base: own.has(mutant.id) ? undefined : true,
    }));
  });
}

function describeMutant(observed: Observations, mutant: JudgedMutant, lineStarts: number[]): Mutation {
  const excuse = isExcused(mutant) ? 'both versions give the same when both sides are equal' : undefined;
  return {
    id: mutant.id,
    engine: mutant.engine,
    family: mutant.family,
    mutator: mutant.mutator,
    file_path: mutant.file,
    line_number: mutant.line,
    location: { start: positionOf(mutant.span.start, lineStarts), end: positionOf(mutant.span.end, lineStarts) },
    original: mutant.original,
    replacement: mutant.replacement,
    status: mutant.status,
    weight: mutant.weight,
    killed_by: placeOf(mutant.killedBy),
    how: mutant.how,
    credited: mutant.credited,
    equivalent: isExcused(mutant) || undefined,
    reason: excuse ? undefined : mutant.reason,
    reason_unsure: isReasonUnsure(mutant) || undefined,
    detail: isUncaught(mutant) ? explainGap(observed, mutant).detail : (mutant.ignoredBecause ?? excuse ?? mutant.note),
    nearest_test: placeOf(mutant.nearestTest && { ...mutant.nearestTest, ...mutant.nearestTest.writtenAt }),
    witness: mutant.witness,
    widened: mutant.widened,
    refused: mutant.refused,
  };
}

function positionOf(offset: number, lineStarts: number[]): Position {
  const index = lineStarts.findLastIndex((start) => start <= offset);
  return { line: index + 1, column: offset - (lineStarts[index] ?? 0) + 1 };
}

function placeOf(test: TestRef | undefined): TestPlace | undefined {
  return test && { file_path: test.file, line_number: test.line, test: test.name };
}
