import type { Family } from '../../model/mutant.js';
import { gapFinding } from './mutant-gap.js';
import type { Observations } from './observe.js';
import type { EvidenceFinding } from './rule.js';
import { isNewUnfiredGuard } from './untaken-sites.js';
import { isUncaught } from './verdicts.js';

export function uncaughtMutants(seen: Observations, family: Family, rule: string): EvidenceFinding[] {
  return seen.evidence.mutants
    .filter((mutant) => mutant.family === family && isUncaught(mutant))
    .map((mutant) => ({ ...gapFinding(seen, rule, mutant), blocksChange: isNewUnfiredGuard(seen, mutant) }));
}
