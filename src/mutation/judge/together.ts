// A survivor that is in doubt needs a new process. Many can share one: when it passes with all of them, none is a kill.
import type { Overlay } from '../../model/project.js';
import { allProbesHit, limitsFor } from '../../runner/dry-run.js';
import type { Pool } from '../../runner/pool.js';
import type { Runner } from '../../runner/trial.js';
import { BuildError } from '../../sandbox/sandbox.js';
import type { Attempt } from './attempt.js';
import { readTrial } from './read-trial.js';
import { toleratedTests, type JudgeContext } from './real-edit.js';

/** Attempts before one test file, all of one way. */
type Group = Attempt[];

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
      const passed = await (group[0]!.way === 'warm' ? withSwitches : withoutImports)(runner, group, context).catch(
        (error: unknown): Group => {
          if (error instanceof BuildError) return [];
          throw error;
        },
      );
      passed.forEach(onSurvived);
      const middle = Math.ceil(group.length / 2);
      if (passed.length > 0) next.push(group.filter((each) => !passed.includes(each)));
      else next.push(group.slice(0, middle), group.slice(middle));
    };
    const open = groups.filter((group) => group.length > 1).sort((a, b) => b.length - a.length);
    const sharing = open.filter(([first]) => first!.testFile.dryRun.result.effects.includes('shared-resource'));
    const apart = open.filter((group) => !sharing.includes(group));
    await pool.share(apart, tryGroup);
    for (const group of sharing) await tryGroup(pool.first, group);
    groups = next;
  }
}

/** Only one mutant of a place can be on, and one that another has kept from running has not been tried. */
async function withSwitches(runner: Runner, group: Group, { code }: JudgeContext): Promise<Group> {
  const { testFile } = group[0]!;
  const on = [...new Map(group.map((attempt) => [attempt.probes!.reach, attempt])).values()];
  const [mutant, ...alsoOn] = on.map(({ probes }) => probes!.switch!);
  const result = await runner.run({
    file: testFile.dryRun.file,
    overlay: code.texts,
    probes: { layout: code.layout, mutant, alsoOn, observe: true, usualLoopRounds: testFile.dryRun.result.loopRounds },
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
