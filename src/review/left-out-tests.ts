// Code that only left-out tests may run is unmeasured, and not untested.
import type { Change } from '../model/evidence.js';
import type { JudgedMutant } from '../model/mutant.js';
import type { Project } from '../model/project.js';
import { leftOutTestOf, type SuiteRun, type TestFileRun } from '../model/run.js';
import type { SourceFacts } from '../model/source.js';

/** A test of types runs nothing, so it stands only for the functions that it names and no other test enters. */
export function describeLeftOut(
  { leftOutTests }: Project,
  sources: SourceFacts[],
  files: TestFileRun[],
): Pick<SuiteRun, 'leftOut'> {
  if (leftOutTests.length === 0) return {};
  const entered = new Set(
    files.flatMap((file) => [file, ...file.tests]).flatMap(({ reach }) => reach?.functions ?? []),
  );
  const functionsOf = new Map(sources.map(({ file, functions }) => [file, functions]));
  const reach: Record<string, number> = {};
  for (const [index, { sources: files, names }] of leftOutTests.entries()) {
    const named = (file: string): string[] =>
      (functionsOf.get(file) ?? [])
        .filter(({ id, name }) => !entered.has(id) && names?.includes(name.split('.').at(-1)!))
        .map(({ id }) => id);
    for (const key of names ? files.flatMap(named) : files) reach[key] ??= index;
  }
  return { leftOut: { tests: leftOutTests.map(({ file, how }) => ({ file, how })), reach } };
}

export function sparingMutants(mutants: JudgedMutant[], run: SuiteRun): JudgedMutant[] {
  return mutants.map((mutant) => {
    const note = mutant.status === 'no-coverage' && noteOn(mutant, run);
    return note ? { ...mutant, status: 'not-measured', note } : mutant;
  });
}

export function sparingChange(change: Change, run: SuiteRun): Change {
  return {
    ...change,
    hunks: change.hunks.map((hunk) => {
      const note = hunk.status === 'not-run' && noteOn(hunk, run);
      return note ? { ...hunk, status: 'not-measured', note } : hunk;
    }),
    addedStatements: change.addedStatements.filter((statement) => statement.isRun || !noteOn(statement, run)),
  };
}

function noteOn(code: { file: string; functionId: string | null }, run: SuiteRun): string | undefined {
  const test = leftOutTestOf(run, code.file, code.functionId);
  return test && `${test.file} may cover it, but runs ${test.how} and was left out.`;
}
