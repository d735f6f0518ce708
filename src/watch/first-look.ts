// What to judge first after a save, and with which test files.
import type { Evidence } from '../model/evidence.js';
import type { Mutant } from '../model/mutant.js';
import type { SourceFacts } from '../model/source.js';
import type { ParsedProject } from '../review/load-project.js';
import { isUncaught } from '../rules/evidence/verdicts.js';

function codeByFunction(sources: SourceFacts[], texts: Record<string, string>, files: string[]): Map<string, string> {
  const functions = sources.filter(({ file }) => files.includes(file)).flatMap((source) => source.functions);
  return new Map(functions.map(({ id, file, span }) => [id, texts[file]!.slice(span.start, span.end)]));
}

/** A saved test meets the mutants that were uncaught. The mutants of an edited function meet the tests that ran it. */
export function firstLook(
  last: Evidence,
  saved: string[],
  { project, sources }: ParsedProject,
  mutants: Mutant[],
): { mutants: Mutant[]; testFiles: string[] } {
  const old = codeByFunction(last.sources, last.texts, saved);
  const edited = new Set(
    [...codeByFunction(sources, project.texts, saved)].flatMap(([id, code]) => (old.get(id) === code ? [] : id)),
  );
  const runsEdited = (last.run?.files ?? []).filter(({ reach, tests }) =>
    [reach, ...tests.map((test) => test.reach)].some((each) => each?.functions.some((id) => edited.has(id))),
  );
  const savedTests = saved.filter((file) => project.tests.includes(file));
  const uncaught = new Set(savedTests.length > 0 ? last.mutants.filter(isUncaught).map(({ id }) => id) : []);
  return {
    mutants: mutants.filter(({ id, functionId }) => uncaught.has(id) || edited.has(functionId ?? '')),
    testFiles: [...savedTests, ...runsEdited.map(({ file }) => file)],
  };
}
