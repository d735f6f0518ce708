import type { LineRange } from '../../model/evidence.js';
import type { Mutant, TestRef } from '../../model/mutant.js';
import type { Project } from '../../model/project.js';
import type { SuiteRun, TestFileRun } from '../../model/run.js';
import { importsOf } from '../../project/imports/graph.js';
import { pathToday, type Diff } from './diff.js';
import { testsDependingOn } from './relevant-tests.js';
import { WHOLE_FILE, type Touched } from './touched-tests.js';

/** The tests of the base that may catch less today. */
export interface Suspects {
  /** By file, the lines of those that are gone, edited or no longer run. */
  direct: Map<string, LineRange[]>;
  /** Files that depend on a changed helper, fixture or config. */
  indirect: Set<string>;
}

export function findSuspects(diff: Diff, touched: Touched, base: Project, today: Project): Suspects {
  const stillRun = new Set(today.tests);
  const direct = base.tests.flatMap((file): [string, LineRange[]][] => {
    const lines = stillRun.has(pathToday(diff, file) ?? '') ? touched.tests.get(file) : WHOLE_FILE;
    return lines ? [[file, lines]] : [];
  });
  return {
    direct: new Map(direct),
    indirect: new Set(touched.bearsOnAll ? base.tests : testsDependingOn(touched.supports, base)),
  };
}

/** A name filter in the config, or a flag in a helper, switches a test off without an edit to its file. */
export function addSilenced({ direct, indirect }: Suspects, baseRun: SuiteRun, todayRun: SuiteRun): void {
  const skipped = new Set(
    todayRun.files
      .flatMap(({ tests }) => tests)
      .filter(({ state }) => state === 'skipped')
      .map(nameOf),
  );
  for (const test of baseRun.files.filter(({ file }) => indirect.has(file)).flatMap(({ tests }) => tests)) {
    if (test.state === 'passed' && skipped.has(nameOf(test)))
      direct.set(test.file, [...(direct.get(test.file) ?? []), [test.line, test.line]]);
  }
}

const nameOf = ({ file, name }: TestRef): string => `${file}\0${name}`;

export function isAmong(lines: LineRange[] | undefined, test: Pick<TestRef, 'name' | 'line'>): boolean {
  // A test without a name or a line is the file's own doing: an import or a hook.
  return (
    lines !== undefined &&
    (test.name === '' || test.line === 0 || lines.some(([first, last]) => first <= test.line && test.line <= last))
  );
}

/** Tells the code that some tests ran: their functions, and the top level of the files that those are in or that they import. */
export function coveredBy(
  runs: TestFileRun[],
  linesOf: (file: string) => LineRange[] | undefined,
  project: Project,
): Covered {
  const functions = new Set<string>();
  const tops = new Set<string>();
  const whole = new Set<string>();
  for (const run of runs.filter(({ file }) => linesOf(file))) {
    const tests = run.tests.filter((test) => test.state === 'passed' && isAmong(linesOf(run.file), test));
    if (tests.length === 0) continue;
    const entered = [run, ...tests].flatMap(({ reach }) => reach?.functions ?? []);
    for (const id of entered) functions.add(id);
    // A test that enters no function checks constants, which may be in any file that it loads.
    const checksConstants = tests.some(({ reach }) => reach?.functions.length === 0);
    const imported = importsOf(project, run.file);
    for (const file of run.loaded) {
      if (checksConstants || imported.includes(file) || entered.some((id) => id.startsWith(`${file}#`))) tops.add(file);
      if (run.reach === null) whole.add(file);
    }
  }
  const files = new Set([...tops, ...whole]);
  return {
    files,
    has: ({ file, functionId }) =>
      whole.has(file) || (functionId === null ? tops.has(file) : functions.has(functionId)),
  };
}

/** Whether a test file ran the function of one of the mutants, as far as its run tells. */
export function mayReach({ reach, tests, loaded }: TestFileRun, mutants: Mutant[]): boolean {
  const reaches = [reach, ...tests.map((test) => test.reach)];
  const entered = new Set(reaches.flatMap((each) => each?.functions ?? []));
  // It had no probes, or it runs the text of a source in a context of its own.
  const isBlind = !reaches.some((each) => each?.ranSource);
  return mutants.some(({ file, functionId }) =>
    functionId === null || isBlind ? loaded.includes(file) : entered.has(functionId),
  );
}

interface Covered {
  files: Set<string>;
  has(mutant: Mutant): boolean;
}
