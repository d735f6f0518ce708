// What a test caught at the base is unknown when it does not pass there. A change may mend such a test, but not drop it.
import type { LineRange } from '../../model/evidence.js';
import type { SuiteRun, TestFileRun } from '../../model/run.js';
import type { TestFacts } from '../../model/test-facts.js';
import { importsOf } from '../../project/imports/graph.js';
import type { ParsedProject } from '../load-project.js';
import { pathsOf, pathToday, type Diff } from './diff.js';
import { listsPackages } from './settings.js';
import { isAmong } from './suspect-tests.js';

/** The base ran, but not those of its tests that the change drops or rewrites. */
export class UnrunError extends Error {}

export interface Today {
  diff: Diff;
  today: ParsedProject;
  todayRun: SuiteRun;
}

type FileRun = Pick<TestFileRun, 'file' | 'tests' | 'errors'>;

/** Throws when a test in doubt does not pass at the base and is not mended today. Otherwise it names those that did not pass. */
export function checkUnrun(
  runs: FileRun[],
  linesOf: (file: string) => LineRange[] | undefined,
  base: ParsedProject,
  now: Today,
): string[] {
  const { diff, today } = now;
  // The base runs with today's packages, so once those differ a failure may not be its own.
  const isOwnFault = ![...diff.files.flatMap(pathsOf), ...diff.outside].some(
    (file) => listsPackages(file) && !diff.inert?.includes(file),
  );
  return runs.flatMap(({ file, tests, errors }) => {
    const isBroken = errors.length > 0 && !tests.some(({ state }) => state === 'passed');
    const failed = tests.filter((test) => test.state === 'failed' && isAmong(linesOf(file), test));
    if ((!isBroken && failed.length === 0) || isSubjectGone(file, base, diff)) return [];
    const written = runnableIn(base, [file]).filter(({ id, title, line }) =>
      isBroken ? isAmong(linesOf(file), { name: title, line }) : failed.some(({ testId }) => testId === id),
    );
    const heirs = heirsOf(file, now);
    const isMended = (old: TestFacts): boolean =>
      heirs.some(
        ({ bodyHash, title, checks }) =>
          bodyHash === old.bodyHash ||
          ((isOwnFault || !isBroken) && title === old.title && checks.length >= old.checks.length),
      );
    const isDropped =
      written.length > 0 ? !written.every(isMended) : !today.project.tests.includes(pathToday(diff, file) ?? '');
    // A test that runs and fails by the base's own fault caught nothing there.
    if (isDropped && (isBroken || !isOwnFault)) throw new UnrunError(`${file}: ${errors[0] ?? failed[0]?.error}`);
    return file;
  });
}

/** For a base that does not start: whether each of its tests runs today as it was written. */
export function keepsEveryTest(base: ParsedProject, now: Today): boolean {
  return base.project.tests.every((file) => {
    const bodies = new Set(heirsOf(file, now).map(({ bodyHash }) => bodyHash));
    return runnableIn(base, [file]).every(({ bodyHash }) => bodies.has(bodyHash));
  });
}

/** The tests that run today in the file, or in one to which they may have moved. */
function heirsOf(file: string, { diff, today, todayRun }: Today): TestFacts[] {
  const ran = todayRun.files.filter(({ errors }) => errors.length === 0).flatMap(({ tests }) => tests);
  const isSkipped = ({ id }: TestFacts): boolean => {
    const own = ran.filter(({ testId }) => testId === id);
    return own.length > 0 && own.every(({ state }) => state === 'skipped');
  };
  const added = diff.files.flatMap(({ now, was }) => (was === null ? now : []));
  return runnableIn(today, [pathToday(diff, file), ...added]).filter((test) => !isSkipped(test));
}

function runnableIn({ testFiles }: ParsedProject, files: (string | null)[]): TestFacts[] {
  return testFiles
    .filter(({ file }) => files.includes(file))
    .flatMap(({ tests }) => tests.filter(({ mode }) => mode === 'run' || mode === 'only'));
}

function isSubjectGone(file: string, { project }: ParsedProject, diff: Diff): boolean {
  const subjects = importsOf(project, file).filter((imported) => project.sources.includes(imported));
  return subjects.length > 0 && subjects.every((subject) => pathToday(diff, subject) === null);
}
