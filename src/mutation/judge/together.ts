// A survivor that is in doubt needs a new process. Many can share one: when it passes with all of them, none is a kill.
import type { Overlay } from '../../model/project.js';
import { allProbesHit, limitsFor, testMs } from '../../runner/dry-run.js';
import type { Pool } from '../../runner/pool.js';
import type { Runner, TrialResult } from '../../runner/trial.js';
import { BuildError } from '../../sandbox/sandbox.js';
import type { Attempt } from './attempt.js';
import { readTrial } from './read-trial.js';
import { toleratedTests, type JudgeContext } from './real-edit.js';

/** Attempts before one test file, all of one way. */
type Group = Attempt[];

/** Beyond this, a new process adds too little to the time of the tests for a search in a warm worker to pay. */
const MOST_REHEARSED_MS = 300;

/** Calls `onSurvived` with those that pass in company. The rest are left to their real edits. */
export async function surviveTogether(
  pool: Pool,
  attempts: Attempt[],
  context: JudgeContext,
  onSurvived: (attempt: Attempt) => void,
): Promise<void> {
  let groups = [...new Set(attempts.map(({ testFile }) => testFile))].flatMap((testFile) =>
    ['warm', 'none'].map((way) => attempts.filter((each) => each.testFile === testFile && each.way === way)),
  );
  while (groups.length > 0) {
    const next: Group[] = [];
    const tryGroup = async (runner: Runner, group: Group): Promise<void> => {
      try {
        next.push(...(await settle(runner, group, context, onSurvived)).flatMap(halves));
      } catch (error) {
        if (!(error instanceof BuildError)) throw error;
        next.push(...halves(group.filter(({ outcome }) => outcome?.inDoubt)));
      }
    };
    const open = groups.filter((group) => group.length > 1).sort((a, b) => b.length - a.length);
    const sharing = open.filter(([first]) => first!.testFile.dryRun.result.effects.includes('shared-resource'));
    const apart = open.filter((group) => !sharing.includes(group));
    await pool.share(apart, tryGroup);
    for (const group of sharing) await tryGroup(pool.first, group);
    groups = next;
  }
}

function halves(group: Group): Group[] {
  const middle = Math.ceil(group.length / 2);
  return [group.slice(0, middle), group.slice(middle)];
}

/** Tries the group in one new process after another, and returns the companies that failed there. */
async function settle(
  runner: Runner,
  group: Group,
  context: JudgeContext,
  onSurvived: (attempt: Attempt) => void,
): Promise<Group[]> {
  const { way, testFile } = group[0]!;
  const mayRehearse = way === 'warm' && testMs(testFile.dryRun.result.tests) < MOST_REHEARSED_MS;
  const rehearse = async (company: Group): Promise<boolean> =>
    readTrial(await runWithSwitches(runner, company, context), testFile).status === 'survived';
  const failed: Group[] = [];
  // The worker of each try stays, to find a company for the next in which the mutants do not trip each other.
  for (let open = group, isRehearsed = false; open.length > 1; isRehearsed = mayRehearse) {
    const company = isRehearsed ? await largestCompany([], oneOfEachPlace(open), rehearse) : open;
    if (company.length === 0) break;
    const passed = await (way === 'warm' ? withSwitches : withoutImports)(runner, company, context);
    passed.forEach(onSurvived);
    if (passed.length === 0 && mayRehearse && !isRehearsed) continue;
    if (passed.length === 0) failed.push(company);
    open = open.filter((each) => !(passed.length > 0 ? passed : company).includes(each));
  }
  return failed;
}

/** Adds to a company that passes as many of the others as it still passes with. */
async function largestCompany(company: Group, others: Group, passes: (all: Group) => Promise<boolean>): Promise<Group> {
  if (await passes([...company, ...others])) return [...company, ...others];
  let grown = company;
  for (const half of others.length > 1 ? halves(others) : []) grown = await largestCompany(grown, half, passes);
  return grown;
}

const oneOfEachPlace = (group: Group): Group => [...new Map(group.map((each) => [each.probes!.reach, each])).values()];

/** Only one mutant of a place can be on, and one that another has kept from running has not been tried. */
async function withSwitches(runner: Runner, group: Group, context: JudgeContext): Promise<Group> {
  const on = oneOfEachPlace(group);
  await runner.reset();
  const result = await runWithSwitches(runner, on, context);
  const reached = allProbesHit(result);
  const hasPassed = result.fresh && readTrial(result, on[0]!.testFile).status === 'survived';
  return hasPassed ? on.filter(({ probes }) => reached.has(probes!.reach)) : [];
}

function runWithSwitches(runner: Runner, company: Group, { code }: JudgeContext): Promise<TrialResult> {
  const { dryRun } = company[0]!.testFile;
  const [mutant, ...alsoOn] = company.map(({ probes }) => probes!.switch!);
  const usualLoopRounds = dryRun.result.loopRounds;
  return runner.run({
    file: dryRun.file,
    overlay: code.texts,
    warm: true,
    probes: { layout: code.layout, mutant, alsoOn, observe: true, usualLoopRounds, needsNoProof: true },
    bailExcept: dryRun.unreliable.length > 0 ? undefined : [],
    ...limitsFor(dryRun),
  });
}

/** The file runs none of these mutants, so all that their edits do to it is to drop imports. */
async function withoutImports(runner: Runner, group: Group, { code, texts }: JudgeContext): Promise<Group> {
  const { testFile } = group[0]!;
  const edited = new Map<string, string>();
  for (const { mutant, probes } of group)
    for (const { start, end } of probes!.dropsImports!) {
      const text = edited.get(mutant.file) ?? texts[mutant.file]!;
      edited.set(mutant.file, text.slice(0, start) + text.slice(start, end).replace(/./g, ' ') + text.slice(end));
    }
  const overlay: Overlay = new Map([...(testFile.dryRun.probed ? code.texts : []), ...edited]);
  const result = await runner.run({
    file: testFile.dryRun.file,
    overlay,
    warm: testFile.dryRun.warm && testFile.dryRun.result.isAsNew,
    probes: { layout: code.layout, usualLoopRounds: testFile.dryRun.result.loopRounds },
    bailExcept: toleratedTests(group[0]!),
    ...limitsFor(testFile.dryRun),
  });
  return readTrial(result, testFile).status === 'survived' ? group : [];
}
