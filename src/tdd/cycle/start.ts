import { existsSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Project } from '../../model/project.js';
import type { TestFileRun } from '../../model/run.js';
import { UserError } from '../../model/user-error.js';
import { importsOf, reachable } from '../../project/imports/graph.js';
import { hasTestName, isCode } from '../../project/layout/names.js';
import { foldersUpFrom, projectPath } from '../../project/paths.js';
import { resolveRoot } from '../../project/root.js';
import { checkOptions } from '../../review/options.js';
import { START_OPTIONS, type StartOptions } from '../options.js';
import { confirmTrials, countTests, runFiles } from '../run-tests.js';
import { fold } from '../words.js';
import { lastRecordedCycle, recordEvidence } from './evidence-row.js';
import { describeFailures, withCycleProject } from './phase.js';
import {
  findState,
  hashFiles,
  isOpen,
  refuseIfOvertaken,
  takeSnapshot,
  writeState,
  type Cycle,
  type Scope,
  type Snapshot,
} from './state.js';
import { blocked, howItRuns, outOfOrder, statusOf, type CycleStatus } from './status.js';

const LONGEST_BEHAVIOR = 500;

function inProject(root: string, given: string, flag: string): string {
  const absolute = path.resolve(root, given.replaceAll('\\', '/'));
  const existing = foldersUpFrom(absolute).find((place) => existsSync(place)) ?? absolute;
  const file = projectPath(root, path.join(realpathSync.native(existing), path.relative(existing, absolute)));
  if (file.startsWith('../') || path.isAbsolute(file))
    throw new UserError(`${flag} ${given} is outside the project ${root}.`, 'Name a file inside it.');
  if (existing === absolute && statSync(absolute).isDirectory())
    throw new UserError(`${flag} ${given} is a folder.`, 'Name one file.');
  if (path.posix.extname(file) === '')
    throw new UserError(`${flag} ${given} has no file extension.`, 'Give the whole name of the file.');
  return file;
}

function readScope(root: string, options: StartOptions): Scope {
  const [impl, test] = [inProject(root, options.impl, '--impl'), inProject(root, options.test, '--test')];
  if (impl === test)
    throw new UserError(
      '--impl and --test name the same file.',
      'Keep the test in a file of its own, so that RED can tell it from production code.',
    );
  if (hasTestName(impl))
    throw new UserError(
      `--impl ${impl} is a test file.`,
      'Give the production file as --impl, and the test as --test.',
    );
  if (!isCode(test))
    throw new UserError(
      `--test ${test} is not a JavaScript or TypeScript file.`,
      'Name a file that the test runner runs.',
    );
  if (options.behavior.trim() === '' || options.behavior.length > LONGEST_BEHAVIOR) {
    throw new UserError(
      `--behavior must have 1 to ${LONGEST_BEHAVIOR} characters.`,
      'Say the one behaviour in a sentence.',
    );
  }
  return { impl, test };
}

const slugFor = (impl: string): string =>
  fold(path.posix.parse(impl).name)
    .match(/[a-z\d]+/g)
    ?.join('-')
    .slice(0, 60) ?? 'tdd';

function newCycle(
  project: Project,
  scope: Scope,
  options: StartOptions,
  snapshot: Snapshot,
  net: TestFileRun[],
): Omit<Cycle, 'number'> {
  const { passed, failed } = countTests(net);
  const isNew = !(scope.impl in snapshot.hashes) && snapshot.passing[scope.test] === undefined;
  return {
    phase: 'started',
    behavior: options.behavior.trim(),
    ...scope,
    ...howItRuns(project.testSetup, scope.test),
    doneCriteria: options.done ?? `${scope.test} passes with the rest of the suite`,
    relatedTests: project.tests.filter((test) => reachable([test], (file) => importsOf(project, file)).has(scope.impl)),
    safetyNet: { isNew, passed, total: passed + failed },
    filesModified: [],
    red: null,
    green: null,
    refactor: null,
    snapshots: { start: snapshot, last: snapshot },
  };
}

/** Opens a cycle: records its scope, and runs the suite as its safety net. */
export async function startCycle(options: StartOptions): Promise<CycleStatus> {
  checkOptions(options, START_OPTIONS);
  const root = resolveRoot(options.dir ?? '.');
  const scope = readScope(root, options);
  const state = findState(root, options.slug);
  const slug = state?.slug ?? options.slug ?? slugFor(scope.impl);
  const previous = state?.cycles.at(-1);
  if (isOpen(previous) && !options.restart) {
    const { reason, nextAction } = outOfOrder('start', previous);
    return blocked({ reason: `${reason} To give it up, add --restart.`, nextAction }, statusOf(slug, previous));
  }
  const finished = state?.cycles.filter((each) => !isOpen(each)) ?? [];
  const number = isOpen(previous)
    ? previous.number
    : Math.max(previous?.number ?? 0, lastRecordedCycle(root, slug)) + 1;
  const hashes = await hashFiles(root, scope);

  return withCycleProject(root, scope, options, async (runnable) => {
    const { project } = runnable;
    const files = await runFiles(runnable, { onProgress: options.onProgress });
    // The test may have been written already, and its failure is then no hole in the net.
    const net = files.map((run) =>
      run.file === scope.test
        ? { ...run, errors: [], tests: run.tests.filter(({ state }) => state !== 'failed') }
        : run,
    );
    await confirmTrials(runnable, net, options);
    const cycle = { number, ...newCycle(project, scope, options, takeSnapshot(runnable, scope, hashes, files), net) };
    refuseIfOvertaken(root, slug, state);
    recordEvidence(root, slug, cycle);
    writeState(root, slug, [...finished, cycle], state?.createdAt);
    const failures = describeFailures(net);
    return statusOf(
      slug,
      cycle,
      failures ? [`The suite fails already, and GREEN will need all of it to pass: ${failures}`] : [],
    );
  });
}
