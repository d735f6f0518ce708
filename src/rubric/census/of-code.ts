import type { Family } from '../../model/mutant.js';
import type { Site } from '../../model/source.js';
import { at, counted } from '../../rules/evidence/wording.js';
import { knownOf, type Part } from '../part.js';
import { isSpotCheck, judgedShare, marginOf, weightOf } from '../sample.js';
import { type Census, notMeasured, once } from './census.js';

export const NO_RUN = 'the tests did not run';

function unprobedNote(unprobed: number): string | undefined {
  return unprobed === 0
    ? undefined
    : `${unprobed} more are left out: tests that had to run without probes load their files`;
}

export function publicFunctions(part: Part): Census {
  const { evidence, credited } = part.observed;
  if (!evidence.run) return notMeasured(NO_RUN);
  const known = knownOf(part, part.publicFunctions);
  const ids = new Set(known.map((fn) => fn.id));
  const tested = new Set(known.map((fn) => fn.id).filter((id) => credited.functions.has(id)));
  const bodies = part.mutants.filter((mutant) => mutant.family === 'body' && tested.has(mutant.functionId ?? ''));
  const share = judgedShare(evidence, 'body');
  const isSample = (share < 1 || isSpotCheck(evidence)) && tested.size > 0;
  // The emptied bodies of a sample stand for all tested functions.
  const scale = isSample ? tested.size / weightOf(bodies) : 1;
  const weights = new Map(bodies.map((mutant) => [mutant.id, mutant.weight * scale]));
  const note = isSample
    ? `${bodies.length} of the ${tested.size} tested ones were emptied`
    : unprobedNote(part.publicFunctions.length - known.length);
  const untested = known.length - tested.size;
  return {
    measured: note ? 'estimated' : 'yes',
    total: known.length,
    note,
    charge({ subjectId: item, mutantId }) {
      const weight = mutantId === undefined ? 1 : weights.get(mutantId);
      return item !== undefined && ids.has(item) && weight !== undefined ? { item, weight } : null;
    },
    margin:
      share < 1 && bodies.length > 0
        ? (rate) =>
            (marginOf(Math.max(0, rate * known.length - untested) / tested.size, [...weights.values()], share) *
              tested.size) /
            known.length
        : undefined,
  };
}

export function sites(part: Part, kind: Site['kind']): Census {
  if (!part.observed.evidence.run) return notMeasured(NO_RUN);
  const all = part.sites.filter((site) => site.kind === kind);
  const known = knownOf(part, all);
  const note = unprobedNote(all.length - known.length);
  return { measured: note ? 'estimated' : 'yes', total: known.length, note, charge: (entry) => once(entry.subjectId) };
}

export function mutants(part: Part, family: Family): Census {
  const { evidence } = part.observed;
  if (!evidence.run) return notMeasured(NO_RUN);
  const judged = part.mutants.filter((mutant) => mutant.family === family);
  const unjudged = evidence.mutants.find(
    (mutant) =>
      mutant.family === family && mutant.status === 'not-measured' && !mutant.widened && part.holds(mutant.file),
  );
  if (judged.length === 0 && unjudged)
    return notMeasured(`no mutant could be judged, such as the one at ${at(unjudged)}`);

  const share = judgedShare(evidence, family);
  const weights = new Map(judged.map((mutant) => [mutant.id, mutant.weight]));
  const isSample = share < 1 && judged.length > 0;
  const sampleNote = isSample ? `from a sample of ${counted(judged.length, 'mutant')}` : undefined;
  const note = isSpotCheck(evidence) && judged.length > 0 ? 'in the most critical functions only' : sampleNote;
  return {
    measured: note ? 'estimated' : 'yes',
    total: weightOf(judged),
    note,
    charge({ mutantId: item = '' }) {
      const weight = weights.get(item);
      return weight === undefined ? null : { item, weight };
    },
    margin: isSample ? (rate) => marginOf(rate, [...weights.values()], share) : undefined,
  };
}
