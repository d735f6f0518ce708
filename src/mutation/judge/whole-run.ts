// A run can fail where no trial does: by a reporter or a teardown of the project's own, or, where all files share a
// process, by what a mutant leaves behind in one file for the tests of another.
import type { Overlay, TestFileRef } from '../../model/project.js';
import { partOf } from '../../runner/parts.js';
import type { Runner, WholeRun } from '../../runner/trial.js';
import { needsAllowing } from '../../sandbox/acts.js';
import { BuildError } from '../../sandbox/sandbox.js';
import type { Attempt, Outcome, TestFile } from './attempt.js';
import { refusedOutcome, whyBarred } from './read-trial.js';
import { editedText, type JudgeContext } from './real-edit.js';

/** The attempts in which one survivor could differ. */
export type Survivor = Attempt[];

export interface WholeRunJudge {
  /** By the exit code of a run with its real edit. */
  judge(survivor: Survivor): Promise<Outcome>;
  /** Those that a run of all the files in their process may fail on. Many share a run: when that passes, none is among them. */
  suspectsAmong(survivors: Survivor[]): Promise<Survivor[]>;
}

export function wholeRunJudge(runner: Runner, judges: TestFile[], { texts, allow }: JudgeContext): WholeRunJudge {
  const controls = new Map<string, WholeRun>();
  const controlOf = async (files: TestFileRef[]): Promise<WholeRun> => {
    const key = JSON.stringify(files);
    if (!controls.has(key)) controls.set(key, await runner.runWhole(files));
    return controls.get(key)!;
  };
  const runWith = (survivors: Survivor[], files: TestFileRef[], { acts, ms }: WholeRun): Promise<WholeRun> =>
    runner.runWhole(files, { overlay: editsOf(survivors, texts), permit: acts, patienceMs: 60_000 + 10 * ms });
  /** The files that share a process with one of these survivors' own, unless there is only the one. */
  const companyOf = (survivors: Survivor[]): TestFileRef[] => {
    const parts = new Set(survivors.flat().map(({ testFile }) => partOf(runner.parts, testFile.dryRun.file).part));
    const isShared = ({ ready }: Runner['parts'][number]): boolean =>
      ready.sharesProcess === true && ready.info.testFiles.length > 1;
    return runner.info.testFiles.filter((file) => {
      const { part } = partOf(runner.parts, file);
      return parts.has(part) && isShared(part);
    });
  };

  const suspectsIn = async (group: Survivor[], files: TestFileRef[], control: WholeRun): Promise<Survivor[]> => {
    if (group.length <= 1) return group;
    const run = await runWith(group, files, control).catch((error: unknown) => {
      if (!(error instanceof BuildError)) throw error;
    });
    if (run?.isGreen && !run.refused) return [];
    const halves = [group.slice(0, group.length / 2), group.slice(group.length / 2)];
    return [...(await suspectsIn(halves[0]!, files, control)), ...(await suspectsIn(halves[1]!, files, control))];
  };

  return {
    async suspectsAmong(all) {
      const survivors = all.filter((survivor) => companyOf([survivor]).length > 0);
      if (survivors.length === 0) return [];
      const files = companyOf(survivors);
      const control = await controlOf(files);
      // Their own files have judged them, and no mutant may do what the others do.
      if (!control.isGreen || control.acts.some(needsAllowing)) return [];
      const suspects: Survivor[] = [];
      for (const group of inSeparatePlaces(survivors)) suspects.push(...(await suspectsIn(group, files, control)));
      return suspects;
    },
    async judge(survivor) {
      const company = companyOf([survivor]);
      const reaching = company.length > 0 ? company : survivor.map(({ testFile }) => testFile.dryRun.file);
      // A reporter may insist on the whole suite.
      const files = (await controlOf(reaching)).isGreen ? reaching : judges.map(({ dryRun }) => dryRun.file);
      const control = await controlOf(files);
      // A run that is red anyway can tell no more than its tests have.
      if (!control.isGreen) return { status: 'survived' };
      const barring = control.acts.filter(needsAllowing);
      if (barring.length > 0) return { status: 'not-measured', note: whyBarred('The whole run', barring, allow) };
      try {
        for (let reds = 0; reds < 2; reds++) {
          const { isGreen, refused } = await runWith([survivor], files, control);
          if (refused) return refusedOutcome(refused);
          if (isGreen) return { status: 'survived' };
        }
      } catch (error) {
        if (!(error instanceof BuildError)) throw error;
        return { status: 'not-measured', note: 'The build command fails with this edit.' };
      }
      return { status: 'killed', how: 'crash', credited: survivor[0]!.testFile.effective.size > 0 };
    },
  };
}

/** Groups whose edits do not overlap. */
function inSeparatePlaces(survivors: Survivor[]): Survivor[][] {
  const overlap = ({ mutant: a }: Attempt, { mutant: b }: Attempt): boolean =>
    a.file === b.file && a.span.start <= b.span.end && b.span.start <= a.span.end;
  const groups: Survivor[][] = [];
  for (const survivor of survivors) {
    const free = groups.find((group) => !group.some((other) => overlap(other[0]!, survivor[0]!)));
    if (free) free.push(survivor);
    else groups.push([survivor]);
  }
  return groups;
}

function editsOf(survivors: Survivor[], texts: JudgeContext['texts']): Overlay {
  const edited = new Map<string, string>();
  const lastFirst = survivors.map(([first]) => first!.mutant).sort((a, b) => b.span.start - a.span.start);
  for (const mutant of lastFirst)
    edited.set(mutant.file, editedText(edited.get(mutant.file) ?? texts[mutant.file]!, mutant));
  return edited;
}
