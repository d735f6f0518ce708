import type { JudgedMutant } from '../../model/mutant.js';
import type { Site } from '../../model/source.js';
import { missingInput } from './mutant-gap.js';
import { isKnown, type Observations } from './observe.js';
import type { EvidenceFinding } from './rule.js';
import { capitalised, nameFunction, quote } from './wording.js';

type Wording = (site: Site) => { lack: string; fix: string };

/** A finding for each site of the kind that no effective test takes. */
export function untakenSites(
  seen: Observations,
  kind: Site['kind'],
  rule: string,
  word: Wording = byInput(seen),
): EvidenceFinding[] {
  if (!seen.evidence.run) return [];
  return [...seen.sites.values()]
    .filter((site) => site.kind === kind && !seen.credited.sites.has(site.id) && isKnown(seen, site))
    .filter((site) => seen.scope.hasLine(site) || seen.scope.hasFunction(site.functionId))
    .map((site) => {
      const owner = seen.functions.get(site.functionId ?? '');
      const { lack, fix } = word(site);
      const why = seen.byAny.sites.has(site.id)
        ? `only tests that fail or have no effective check have ${site.wanted}`
        : lack;
      return {
        rule,
        file: site.file,
        line: site.line,
        anchor: site.id,
        subjectId: site.id,
        description: owner ? `In ${nameFunction(owner)}, ${why}.` : `${capitalised(why)}.`,
        fix,
        inherited: !seen.scope.hasLine(site),
      };
    });
}

function byInput(seen: Observations): Wording {
  return (site) => ({
    lack: missingInput(seen, site),
    fix: `For ${quote(site.text)}, add a test with ${site.wanted}, and assert the result.`,
  });
}

/** A throwing guard whose own line the change wrote, and which no effective test fires. */
export function isNewUnfiredGuard(seen: Observations, mutant: JudgedMutant): boolean {
  if (
    !seen.evidence.change ||
    !mutant.throws ||
    mutant.widened ||
    mutant.status === 'ignored' ||
    !seen.scope.hasLine(mutant)
  )
    return false;
  const site = seen.sites.get(mutant.siteId ?? '');
  if (site && isKnown(seen, site)) return !seen.credited.sites.has(site.id);
  return mutant.status === 'no-coverage' || mutant.reason === 'never-differs';
}
