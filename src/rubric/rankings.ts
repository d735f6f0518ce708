import { groupBy, rounded, sum } from '../model/collections.js';
import type { JudgedMutant } from '../model/mutant.js';
import type { FileRisk, FunctionRisk, Issue } from '../model/review.js';
import type { Site, SourceFunction } from '../model/source.js';
import { byText } from '../project/paths.js';
import { type Observations, isKnown } from '../rules/evidence/observations.js';
import { isUncaught } from '../rules/evidence/verdicts.js';
import type { Area } from './area.js';
import { percentOf } from './suite.js';

export function rankFiles({ observed, holds, mutants }: Area, issues: Issue[]): FileRisk[] {
  const { run } = observed.evidence;
  if (!run) return [];
  const mutantsIn = groupBy(mutants, (mutant) => mutant.file);
  const mutantsOf = groupBy(mutants, (mutant) => mutant.functionId);
  const sitesOf = groupBy(observed.sites.values(), (site) => site.functionId);
  const issuesIn = groupBy(issues, (issue) => issue.file_path);
  return observed.sources
    .filter(({ file }) => holds(file) && observed.scope.hasFile(file))
    .map(({ file, functions }) => {
      const risks = functions
        .filter((fn) => observed.scope.hasFunction(fn.id))
        .map((fn) => functionRisk(observed, fn, mutantsOf.get(fn.id) ?? [], sitesOf.get(fn.id) ?? []))
        .sort((a, b) => b.risk - a.risk || a.line_number - b.line_number || byText(a.name, b.name));
      return {
        file_path: file,
        line_coverage: percentOf(run.coverage.files[file]?.lines),
        mutants: mutantsIn.get(file)?.length ?? 0,
        uncaught: mutantsIn.get(file)?.filter(isUncaught).length ?? 0,
        issues: issuesIn.get(file)?.length ?? 0,
        risk: rounded(
          sum(risks, (fn) => fn.risk),
          1,
        ),
        functions: risks,
      };
    })
    .sort((a, b) => b.risk - a.risk || byText(a.file_path, b.file_path));
}

/** How critical the function is, times the share of its mutants and sites that the tests miss. */
function functionRisk(
  observed: Observations,
  fn: SourceFunction,
  mutants: JudgedMutant[],
  sites: Site[],
): FunctionRisk {
  const tested = observed.credited.functions.has(fn.id) || !isKnown(observed, fn);
  const uncaught = mutants.filter(isUncaught).length;
  const known = sites.filter((site) => isKnown(observed, site));
  const untaken = known.filter((site) => !observed.credited.sites.has(site.id)).length;
  const exposure = tested ? (uncaught + untaken) / Math.max(1, mutants.length + known.length) : 1;
  return {
    name: fn.name,
    line_number: fn.line,
    end_line: fn.endLine,
    is_public: fn.isPublic,
    tested,
    mutants: mutants.length,
    uncaught,
    risk: rounded(Math.max(1, fn.criticality) * exposure, 1),
  };
}
