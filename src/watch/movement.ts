// What a save did to the uncaught mutants, function by function.
import path from 'node:path';
import { groupBy } from '../model/collections.js';
import type { JudgedMutant } from '../model/mutant.js';
import { isCreditedKill, isUncaught } from '../rules/evidence/verdicts.js';
import { quote } from '../rules/evidence/wording.js';

function ownerOf({ functionId, file }: JudgedMutant): string {
  return functionId ?? `${file}#`;
}

/** A component, and the code outside any function, go by the name of their file. */
function nameOf(mutant: JudgedMutant): string {
  const name = ownerOf(mutant).slice(mutant.file.length + 1);
  return name === '' ? path.posix.basename(mutant.file) : quote(name.replace(/~\d+$/, ''));
}

/** A sentence for each function whose uncaught mutants differ: "4 more caught, 2 left in `discounted`". */
export function describeMovement(before: JudgedMutant[], after: JudgedMutant[]): string[] {
  const wasUncaught = new Set(before.filter(isUncaught).map(({ id }) => id));
  const uncaughtBefore = groupBy(before.filter(isUncaught), ownerOf);
  return [...groupBy(after, ownerOf)].flatMap(([owner, mutants]) => {
    const left = mutants.filter(isUncaught);
    const caught = mutants.filter((mutant) => isCreditedKill(mutant) && wasUncaught.has(mutant.id)).length;
    const lost = left.filter(({ id }) => !wasUncaught.has(id)).length;
    if (caught + lost === 0 && left.length === (uncaughtBefore.get(owner)?.length ?? 0)) return [];
    const parts = [caught > 0 && `${caught} more caught`, lost > 0 && `${lost} newly uncaught`];
    return [...parts, `${left.length || 'none'} left in ${nameOf(mutants[0])}`].filter(Boolean).join(', ');
  });
}
