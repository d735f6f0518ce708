// A survivor that is in doubt needs a new process. Many can share a few, as long as each passes in one without each other.
import type { Overlay } from '../../model/project.js';
import { allProbesHit, limitsFor, testMs } from '../../runner/dry-run.js';
import type { Pool } from '../../runner/pool.js';
import type { Runner } from '../../runner/trial.js';
import { BuildError } from '../../sandbox/sandbox.js';
import type { Attempt } from './attempt.js';
import { readTrial } from './read-trial.js';
import { toleratedTests, type JudgeContext } from './real-edit.js';

/** Attempts before one test file, all of one way. */
type Group = Attempt[];

/** Fewer take about as many processes in company as alone. */
const FEWEST_TOGETHER = 8;
/** A rehearsal starts a worker and runs the tests many times, so it pays only for many mutants and quick tests. */
const FEWEST_REHEARSED = 12;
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
  groups = await regroup(pool, groups, (runner, group) => rehearse(runner, group, context));
  while (groups.length > 0)
    groups = await regroup(pool, groups, async (runner, group) => {
      const trying = group[0]!.way === 'warm' ? withSwitches : withoutImports;
      const passing = (some: Group): Promise<Group> => trying(runner, some, context).catch(noneIfUnbuilt);
      const passed = await passingApart(await passing(group), passing);
      passed.forEach(onSurvived);
      return passed.length > 0 ? [without(group, passed)] : halves(group);
    });
}

/** One mutant may drop a set-up, and another its only use. So each has to pass without each of the others, too. */
async function passingApart(company: Group, passing: (some: Group) => Promise<Group>): Promise<Group> {
  let standing = company;
  for (const part of separatingParts(company)) {
    const on = part.filter((each) => standing.includes(each));
    if (on.length > 0) standing = without(standing, without(on, await passing(on)));
  }
  return standing;
}

/** The fewest parts in which each member appears without each other one: all join equally many, and no two the same. */
export function separatingParts<T>(members: T[]): T[][] {
  if (members.length < 2) return [];
  for (let parts = 2; ; parts++) {
    const joined = Array.from({ length: 2 ** parts }, (_, bits) => bits.toString(2).padStart(parts, '0')).filter(
      (bits) => bits.replaceAll('0', '').length === parts >> 1,
    );
    if (joined.length >= members.length)
      return Array.from({ length: parts }, (_, part) => members.filter((_, at) => joined[at]![part] === '1'));
  }
}

/** Gives what `work` makes of each group that is large enough. */
async function regroup(
  pool: Pool,
  groups: Group[],
  work: (runner: Runner, group: Group) => Promise<Group[]>,
): Promise<Group[]> {
  const next: Group[] = [];
  const take = async (runner: Runner, group: Group): Promise<void> => void next.push(...(await work(runner, group)));
  const open = groups.filter(isLargeEnough).sort((a, b) => b.length - a.length);
  const sharing = open.filter(([first]) => first!.testFile.dryRun.result.effects.includes('shared-resource'));
  const apart = open.filter((group) => !sharing.includes(group));
  await pool.share(apart, take);
  for (const group of sharing) await take(pool.first, group);
  return next;
}

const isLargeEnough = (group: Group): boolean =>
  (group[0]?.way === 'warm' ? oneOfEachPlace(group) : group).length >= FEWEST_TOGETHER;

const without = (group: Group, some: Group): Group => group.filter((each) => !some.includes(each));

function halves(group: Group): Group[] {
  const middle = Math.ceil(group.length / 2);
  return [group.slice(0, middle), group.slice(middle)];
}

function noneIfUnbuilt(error: unknown): Group {
  if (error instanceof BuildError) return [];
  throw error;
}

/** Splits a group, in a warm worker, into companies whose mutants neither trip nor hide each other. */
async function rehearse(runner: Runner, group: Group, context: JudgeContext): Promise<Group[]> {
  const { way, testFile } = group[0]!;
  if (way !== 'warm' || group.length < FEWEST_REHEARSED || testMs(testFile.dryRun.result.tests) > MOST_REHEARSED_MS)
    return [group];
  const enlarged = async (company: Group, others: Group): Promise<Group> => {
    const passed = await withSwitches(runner, [...company, ...others], context, true).catch(noneIfUnbuilt);
    if (passed.length > 0 || others.length === 1) return passed.length > company.length ? passed : company;
    const [some, rest] = halves(others);
    return enlarged(await enlarged(company, some!), rest!);
  };
  const companies: Group[] = [];
  let open = group;
  while (open.length > 1 && companies.at(-1)?.length !== 0) {
    companies.push(await enlarged([], oneOfEachPlace(open)));
    open = without(open, companies.at(-1)!);
  }
  return [...companies, open];
}

const oneOfEachPlace = (group: Group): Group => [...new Map(group.map((each) => [each.probes!.reach, each])).values()];

/** Only one mutant of a place can be on, and one that another has kept from running has not been tried. */
async function withSwitches(runner: Runner, group: Group, { code }: JudgeContext, warm = false): Promise<Group> {
  const { testFile } = group[0]!;
  const on = oneOfEachPlace(group);
  const [mutant, ...alsoOn] = on.map(({ probes }) => probes!.switch!);
  const usualLoopRounds = testFile.dryRun.result.loopRounds;
  const result = await runner.run({
    file: testFile.dryRun.file,
    overlay: code.texts,
    warm,
    probes: { layout: code.layout, mutant, alsoOn, observe: true, usualLoopRounds, needsNoProof: true },
    bailExcept: testFile.dryRun.unreliable.length > 0 ? undefined : [],
    ...limitsFor(testFile.dryRun),
  });
  const reached = allProbesHit(result);
  return readTrial(result, testFile).status === 'survived' ? on.filter(({ probes }) => reached.has(probes!.reach)) : [];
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
