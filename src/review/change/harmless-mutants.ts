// New code can make a mutant harmless. If the base's tests let it through on today's code too, their edit lost nothing.
import { isMissed, type LostKill } from '../../model/mutant.js';
import type { Project } from '../../model/project.js';
import type { TestFileRun } from '../../model/run.js';
import { StartError } from '../../sandbox/sandbox.js';
import type { RunnableProject } from '../load-project.js';
import { measure } from '../pipeline.js';
import type { Inquiry } from './kills-at-base.js';
import { oldTestSide } from './old-test-side.js';
import { testsDependingOn } from './relevant-tests.js';
import { atBase } from './run-base.js';
import { findSuspects, mayReach } from './suspect-tests.js';

/** Leaves out the kills that the new code alone has taken away. */
export async function lostByTests(
  lost: LostKill[],
  base: Project,
  today: RunnableProject,
  inquiry: Inquiry,
): Promise<LostKill[]> {
  const { request, touched } = inquiry;
  const testSide = lost.length > 0 && (await oldTestSide(request.base.diff, base, today, touched));
  if (!testSide) return lost;
  const { sources, exclude } = request.config;
  try {
    const harmless = await atBase(
      request,
      { ...request.base, config: { ...request.base.config, sources, exclude } },
      today.pool,
      (live, opening) => live.withProject(opening, (mixed) => missedByOldTests(lost, mixed, inquiry)),
      testSide,
    );
    return lost.filter((kill) => !harmless.includes(kill));
  } catch (error) {
    if (error instanceof StartError) return lost;
    throw error;
  }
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
