import type { Observations } from '../rules/evidence/observations.js';
import { isCreditedKill } from '../rules/evidence/verdicts.js';
import { EVIDENCE_RULES } from '../rules/index.js';
import { RULE } from './entries.js';
import { fileMark, issueId, readIssueId } from './issue-id.js';

const COVERAGE_RULES = ['untested-function', 'untested-edge-case', 'untested-error-path', 'untested-boundary'];

/** The baseline's findings that this review looked for and did not find. What it did not look for stays known debt. */
export function mendedInBaseline(
  observed: Observations,
  baseline: string[],
  found: Set<string>,
  holds: (file: string) => boolean,
): string[] {
  const { change, only, mode, run, depth, leftOut, mutants, testFiles } = observed.evidence;
  if (mode !== 'review' || !run || only?.mutant !== undefined) return [];
  const isWhole = !change && !only;
  const isExhaustive =
    isWhole && depth === 'full' && !leftOut && mutants.every((mutant) => mutant.status !== 'not-measured');
  const caught = new Set(
    mutants
      .filter(isCreditedKill)
      .flatMap(({ id, file, family }) =>
        EVIDENCE_RULES.filter((rule) => rule.family === family).map((rule) =>
          issueId({ rule: rule.id, file, anchor: id }),
        ),
      ),
  );
  const taken = new Set(
    [...observed.functions.values(), ...observed.sites.values()]
      .filter(({ id }) => observed.credited.functions.has(id) || observed.credited.sites.has(id))
      .flatMap(({ id, file }) => COVERAGE_RULES.map((rule) => issueId({ rule, file, anchor: id }))),
  );
  const ran = new Set(run.files.map(({ file }) => file));
  const reread = new Set(
    testFiles
      .filter(({ file }) => ran.has(file) && holds(file) && observed.scope.hasFile(file))
      .map(({ file }) => fileMark(file)),
  );
  const unprobed = new Set([...observed.credited.unprobed].map(fileMark));

  const wasLookedFor = (id: string): boolean => {
    const { rule, fileMark: mark } = readIssueId(id);
    if (caught.has(id) || taken.has(id)) return true;
    if (COVERAGE_RULES.includes(rule) && unprobed.has(mark)) return false;
    if (isExhaustive) return true;
    return !RULE.get(rule)?.sampled && (isWhole || (!RULE.get(rule)?.find && reread.has(mark)));
  };
  return baseline.filter((id) => !found.has(id) && wasLookedFor(id)).sort();
}
