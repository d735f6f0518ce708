import type { Change } from '../../model/evidence.js';
import type { Mutant } from '../../model/mutant.js';
import type { SourceFacts } from '../../model/source.js';

const FEWEST_MUTANTS = 3;

function touches(change: Change, file: string, from: number, to: number): boolean {
  return change.lines[file]?.some(([first, last]) => first <= to && from <= last) ?? false;
}

/** A condition belongs to each of its lines. A block that is emptied or removed belongs to its first, or every edit would bring in its whole function. */
function isOnChangedLine(change: Change, { file, line, family, original }: Mutant): boolean {
  const extraLines = family === 'logic' || family === 'boundary' ? original.split('\n').length - 1 : 0;
  return touches(change, file, line, line + extraLines);
}

export function changedFunctionIds(change: Change, sources: SourceFacts[]): Set<string> {
  const touched = sources
    .flatMap(({ functions }) => functions)
    .filter(({ file, line, endLine }) => touches(change, file, line, endLine));
  return new Set([...change.changedFunctions, ...touched.map(({ id }) => id)]);
}

/** The mutants on changed lines and, when those are too few to tell anything, the rest of the functions around them. */
export function changedMutants(mutants: Mutant[], change: Change, functionIds: Set<string>): Mutant[] {
  const onLines = new Set(mutants.filter((mutant) => isOnChangedLine(change, mutant)));
  if ([...onLines].filter((mutant) => !mutant.ignoredBecause).length >= FEWEST_MUTANTS) return [...onLines];
  const around = mutants.filter(
    (mutant) => !onLines.has(mutant) && mutant.functionId !== null && functionIds.has(mutant.functionId),
  );
  return [...onLines, ...around.map((mutant) => ({ ...mutant, widened: true }))];
}
