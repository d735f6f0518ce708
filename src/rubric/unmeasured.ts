import path from 'node:path';
import { groupBy, sum } from '../model/collections.js';
import type { LeftOutTest } from '../model/project.js';
import { leftOutTestOf } from '../model/run.js';
import type { LogicKind } from '../model/source.js';
import { byPlace, byText } from '../project/paths.js';
import { isKnown, leftOutTestFor, type Observations } from '../rules/evidence/observations.js';
import { isJudged } from '../rules/evidence/verdicts.js';
import { at, counted, errorLine } from '../rules/evidence/wording.js';
import type { Area } from './area.js';
import type { Entry } from './entries.js';

const MOST_UNMEASURED = 1 / 5;
/** Besides those on a mutant, these say that no test notices an edit. */
const ON_AN_EDIT = ['lost-kill', 'unnoticed-change'];

/** A file in scope, and how many of its functions and sites could not be measured. */
interface BlindSpot {
  file: string;
  size: number;
  why: string;
  remedy: string;
}

/** How many functions or sites of this kind lie in files that could not be read. */
export function countUnread({ observed, holds }: Area, kind: LogicKind): number {
  return sum(observed.evidence.unmeasured, ({ file, logic }) =>
    holds(file) ? logic.filter((each) => each === kind).length : 0,
  );
}

function unreadFiles({ observed: { evidence }, holds }: Area): BlindSpot[] {
  return evidence.unmeasured
    .filter(({ file, logic }) => holds(file) && logic.length > 0)
    .map(({ file, why, logic }) => ({
      file,
      size: logic.length,
      why,
      remedy:
        file in evidence.texts
          ? `Mend the syntax, or add ${JSON.stringify(file)} to "exclude" in the config to review the rest.`
          : `To review the rest, add ${JSON.stringify(/\.(vue|svelte)$/.test(file) ? file : `**/*${path.posix.extname(file)}`)} to "exclude" in the config.`,
    }));
}

function functionsOf({ observed: { functions, scope }, holds }: Area) {
  return [...functions.values()].filter((fn) => holds(fn.file) && scope.hasFunction(fn.id));
}

/** Real edits stand in for the probes of a function and of its branches. */
function unprobedFiles(area: Area): BlindSpot[] {
  const { observed } = area;
  const { mutants, run, depth } = observed.evidence;
  const edited = new Set(mutants.filter(isJudged).map(({ functionId }) => functionId));
  const unknown = [
    ...functionsOf(area).filter(({ id }) => !edited.has(id)),
    ...area.sites.filter(({ kind, functionId }) => kind !== 'branch' || !edited.has(functionId)),
  ].filter((each) => !isKnown(observed, each) && !leftOutTestFor(observed, each));
  const unprobed = (run?.files ?? []).filter(({ tests }) =>
    tests.some(({ state, reach }) => state === 'passed' && reach === null),
  );
  return [...groupBy(unknown, ({ file }) => file)].map(([file, { length }]) => {
    const [test = 'a test file'] = unprobed
      .filter(({ loaded }) => loaded.includes(file))
      .map((each) => each.file)
      .sort(byText);
    return {
      file,
      size: length,
      why: `${test} loads it and had to run without probes`,
      remedy: `${depth === 'full' ? 'Add' : 'Try --depth full, which measures more by real edits, or add'} ${JSON.stringify(file)} to "exclude" in the config to review the rest.`,
    };
  });
}

/** Code that no effective test is seen to run, and that a test which we cannot run may cover. */
export function leftOutFiles(area: Area): BlindSpot[] {
  const { observed } = area;
  const unknown = [...functionsOf(area), ...area.sites].filter(
    (each) => leftOutTestFor(observed, each) && !isKnown(observed, each),
  );
  return [...groupBy(unknown, ({ file }) => file)].map(([file, code]) => {
    const test = leftOutTestFor(observed, code[0]!)!;
    return {
      file,
      size: code.length,
      why: `${test.file} may cover it, and runs ${test.how}`,
      remedy: `That is our limit, and no fault of the tests. Add ${JSON.stringify(file)} to "exclude" in the config to review the rest.`,
    };
  });
}

/** For a finding that no test notices an edit, a test that we cannot run and that may. */
export function mayBeCaughtUnseen({ evidence }: Observations, entry: Entry): LeftOutTest | undefined {
  const isOnAnEdit = entry.mutantId !== undefined || ON_AN_EDIT.includes(entry.rule);
  return isOnAnEdit ? leftOutTestOf(evidence.run, entry.file, null) : undefined;
}

function blindSpots(area: Area): BlindSpot[] {
  return [...unreadFiles(area), ...unprobedFiles(area), ...leftOutFiles(area)].sort(
    (a, b) => b.size - a.size || byText(a.file, b.file),
  );
}

/** The file that holds most of what could not be measured, why, and what to do about it. */
export function explainUnmeasured(area: Area): string {
  const [worst, ...others] = blindSpots(area);
  if (!worst) {
    const [mutant] = area.observed.evidence.mutants.filter(({ status }) => status === 'not-measured').sort(byPlace);
    return mutant ? `At ${at(mutant)}: ${errorLine(mutant.note ?? '')}` : '';
  }
  const more = others.length > 0 ? ` and ${counted(others.length, 'more file')}` : '';
  return `It lies in ${worst.file} (${worst.why})${more}. ${worst.remedy}`;
}

/** Null when enough of the logic in scope was measured to decide. */
export function tooMuchUnmeasured(area: Area): string | null {
  const unmeasured = sum(blindSpots(area), ({ size }) => size);
  const total = functionsOf(area).length + area.sites.length + sum(unreadFiles(area), ({ size }) => size);
  if (unmeasured <= total * MOST_UNMEASURED) return null;
  const logic = area.observed.evidence.change ? 'changed logic' : 'logic';
  return `Over a fifth of the ${logic} could not be measured: ${unmeasured} of ${total} functions and sites. ${explainUnmeasured(area)}`;
}
