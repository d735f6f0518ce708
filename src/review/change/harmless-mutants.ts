// New code can make a mutant harmless. If the base's tests let it through on today's code too, their edit lost nothing.
import path from 'node:path';
import { isMissed, type LostKill } from '../../model/mutant.js';
import type { Overlay, Project } from '../../model/project.js';
import type { TestFileRun } from '../../model/run.js';
import { readImports, type Import } from '../../project/imports/graph.js';
import { folderOf } from '../../project/paths.js';
import { StartError } from '../../sandbox/sandbox.js';
import type { RunnableProject } from '../load-project.js';
import { measure } from '../pipeline.js';
import { pathToday, type Diff } from './diff.js';
import { servesTests } from './hunks/old-code.js';
import type { Inquiry } from './kills-at-base.js';
import { productionBeyond } from './outside.js';
import { testsDependingOn } from './relevant-tests.js';
import { atBase } from './run-base.js';
import { findSuspects, mayReach } from './suspect-tests.js';
import type { Touched } from './touched-tests.js';

/** Leaves out the kills that the new code alone has taken away. */
export async function lostByTests(
  lost: LostKill[],
  base: Project,
  today: RunnableProject,
  inquiry: Inquiry,
): Promise<LostKill[]> {
  if (lost.length === 0) return lost;
  const { request, touched } = inquiry;
  const { diff } = request.base;
  const newBeyond = await productionBeyond(diff, today.project);
  const changesCode = diff.files.some(({ now }) => now !== null && today.project.sources.includes(now));
  if (!changesCode && newBeyond.length === 0) return lost;
  const isTaken = (file: string): boolean =>
    file.startsWith('../') ? !newBeyond.includes(file) : isOfTests(file, base, today.project, touched);
  try {
    const harmless = await atBase(
      request,
      request.base,
      today.pool,
      (live, opening) => live.withProject(opening, (mixed) => missedByOldTests(lost, mixed, inquiry)),
      { isTaken, adapted: followingMoves(diff, base, today.project, isTaken) },
    );
    return lost.filter((kill) => !harmless.includes(kill));
  } catch (error) {
    if (error instanceof StartError) return lost;
    throw error;
  }
}

function isOfTests(file: string, base: Project, today: Project, { tests, supports }: Touched): boolean {
  if (today.sources.includes(file)) return false;
  return servesTests(file, today) || base.tests.includes(file) || tests.has(file) || supports.includes(file);
}

const SCRIPT_ENDING = /\.[cm]?[jt]sx?$/;

/** The base's tests and helpers that import a moved source, with those imports leading to its new place. */
function followingMoves(diff: Diff, base: Project, today: Project, isTaken: (file: string) => boolean): Overlay {
  const follow = (file: string, text: string, { specifier }: Import): string => {
    const was = base.resolveImport(file, specifier);
    const now = was && pathToday(diff, was);
    if (!now || now === was || !today.sources.includes(now)) return text;
    const relative = `./${path.posix.relative(folderOf(file), now)}`;
    // The project may leave endings out, or write `.js` for a TypeScript file.
    const keepsEnding = path.posix.extname(now) === path.posix.extname(was);
    const moved = keepsEnding ? relative.replace(SCRIPT_ENDING, SCRIPT_ENDING.exec(specifier)?.[0] ?? '') : relative;
    return ['"', "'"].reduce((all, quote) => all.split(quote + specifier + quote).join(JSON.stringify(moved)), text);
  };
  return new Map(
    [...base.tests, ...base.support].filter(isTaken).flatMap((file) => {
      const old = base.texts[file]!;
      const text = readImports(file, old).imports.reduce((edited, each) => follow(file, edited, each), old);
      return text === old ? [] : [[file, text]];
    }),
  );
}

/** `mixed` is today's code with the base's tests, helpers and set-up. */
async function missedByOldTests(
  lost: LostKill[],
  mixed: RunnableProject,
  { request, touched, today, judging }: Inquiry,
): Promise<LostKill[]> {
  const { project } = mixed;
  const kills = lost.filter(
    ({ mutant: { file } }) => project.sources.includes(file) && project.texts[file] === today.project.texts[file],
  );
  const { direct, indirect } = findSuspects(request.diff, touched, project, today.project);
  // The base names one killer, and others may have caught the mutant as well.
  const witnessesOf = ({ mutant, caughtBy }: LostKill): string[] => [
    caughtBy.file,
    ...testsDependingOn([mutant.file], project).filter((file) => direct.has(file) || indirect.has(file)),
  ];
  const witnesses = new Map(kills.map((kill) => [kill, witnessesOf(kill)]));
  const names = new Set([...witnesses.values()].flat());
  const files = mixed.pool.first.info.testFiles.filter(({ file }) => names.has(file));
  if (files.length === 0) return [];
  const wanted = kills.map(({ mutant }) => mutant);
  const { run, mutants } = await measure(mixed, wanted, { ...judging, files, survivorsBlock: true });
  const missed = new Set(mutants.filter(isMissed).map(({ id }) => id));
  return kills.filter((kill) => {
    const own = witnesses.get(kill)!;
    const runs = run?.files.filter(({ file }) => own.includes(file)) ?? [];
    // Tests within a source file cannot be taken back without its code.
    const areOld = !own.some((file) => today.project.sources.includes(file));
    return missed.has(kill.mutant.id) && areOld && areFair(runs, kill);
  });
}

/** An old test that fails on today's code cannot say whether the mutant does harm. */
function areFair(runs: TestFileRun[], { mutant, caughtBy }: LostKill): boolean {
  const isSound = (run: TestFileRun): boolean => {
    const failed = run.tests.filter(({ state }) => state === 'failed');
    return run.errors.length === 0 && (failed.length === 0 || !mayReach({ ...run, tests: failed }, [mutant]));
  };
  const hasKiller = ({ file, loaded, tests }: TestFileRun): boolean =>
    file === caughtBy.file &&
    loaded.includes(mutant.file) &&
    tests.some(({ name, state }) => state === 'passed' && (name === caughtBy.name || caughtBy.name === ''));
  return runs.every(isSound) && runs.some(hasKiller);
}
