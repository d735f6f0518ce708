// A run can fail where no trial does: by a reporter or a teardown of the project's own, or, where all files share a
// process, by what one file leaves behind for the tests of another. Each mutant has runs of its own, since one can hide another.
import type { Mutant } from '../../model/mutant.js';
import type { TestFileRef } from '../../model/project.js';
import { stableHash } from '../../model/stable-hash.js';
import type { Journal } from '../../runner/dry-run.js';
import type { Pool } from '../../runner/pool.js';
import { usesSharedResource, type Runner, type WholeRun } from '../../runner/trial.js';
import { needsAllowing } from '../../sandbox/acts.js';
import { BuildError } from '../../sandbox/sandbox.js';
import type { MutantPlan, Outcome, TestFile } from './attempt.js';
import { RUNS } from './chance.js';
import { refusedOutcome, whyBarred } from './read-trial.js';
import { editedText, type JudgeContext } from './real-edit.js';
import { companyOf, suspectsAmong, type Suspect } from './suspects.js';

interface Context extends JudgeContext {
  pool: Pool;
  judges: TestFile[];
  journal: Journal;
  onConfirmed?(done: number, total: number): void;
}

/** `by` is the file of the test that failed. Null where a whole run can tell no more than the trials have. */
type WholeOutcome = (Outcome & { by?: TestFile }) | null;

export async function judgeWholeRuns(plans: Map<Mutant, MutantPlan>, context: Context): Promise<void> {
  const { pool, judges, journal, texts, code, allow } = context;
  const uncaught = [...plans].filter(
    ([{ file }, plan]) => file in texts && plan.every(({ outcome }) => outcome?.status === 'survived'),
  );
  const suspects = await suspectsAmong(uncaught, pool.first, judges, code);
  if (suspects.length === 0) return;

  // The dry runs tell nothing of a reporter or of a file that is no judge, and either may claim a port.
  const isKnown = !pool.first.setup.canFailRun && judges.length === pool.first.info.testFiles.length;
  const isSelfContained = isKnown && !judges.some(({ dryRun }) => usesSharedResource(dryRun.result));
  const isSteady = isSelfContained && !judges.some(hasChance);
  const suiteKey = stableHash(JSON.stringify([texts, allow]), ...judges.map(({ dryRun }) => dryRun.fingerprint));
  const keyOf = ([{ mutant }]: Suspect): string =>
    stableHash('passes whole run', suiteKey, mutant.file, mutant.span.start, mutant.span.end, mutant.replacement);

  const open = new Set(suspects);
  const settle = (suspect: Suspect, outcome: WholeOutcome): void => {
    if (isSteady && outcome?.status === 'survived') journal.set(keyOf(suspect), true);
    if (outcome) enter(outcome, suspect, plans.get(suspect[0].mutant)!);
    open.delete(suspect);
    context.onConfirmed?.(suspects.length - open.size, suspects.length);
  };
  context.onConfirmed?.(0, suspects.length);
  for (const suspect of suspects) if (isSteady && journal.get(keyOf(suspect))) settle(suspect, { status: 'survived' });

  const judge = wholeRunJudge(context);
  // Runs side by side may starve each other, so only a green one counts.
  if (isSelfContained && open.size > 1)
    await pool.share([...open], async (runner, suspect) => {
      const outcome = await judge(runner, suspect, 1);
      if (outcome?.status === 'survived') settle(suspect, outcome);
    });
  const reds = isSteady ? RUNS.withTraceOfChance : RUNS.withRandomData;
  for (const suspect of open) settle(suspect, await judge(pool.first, suspect, reds));
}

const hasChance = ({ dryRun: { noisy, unreliable, doubted, result } }: TestFile): boolean =>
  noisy || unreliable.length + doubted.length + (result.drawers?.length ?? 0) > 0;

/** As an attempt of its own, so that no later doubt of a warm worker undoes it. */
function enter({ by, ...outcome }: NonNullable<WholeOutcome>, [first]: Suspect, plan: MutantPlan): void {
  if (outcome.status === 'survived' && plan.includes(first)) return;
  plan.push({ ...first, testFile: by ?? first.testFile, way: 'edit', isExact: true, outcome });
}

/** Judges by the exit code of runs with the real edit, of which `reds` in a row kill. */
function wholeRunJudge(context: Context): (runner: Runner, suspect: Suspect, reds: number) => Promise<WholeOutcome> {
  const { judges, texts, allow } = context;
  const controls = new Map<Runner, Map<string, WholeRun>>();
  const controlOf = async (runner: Runner, files: TestFileRef[]): Promise<WholeRun> => {
    const known = controls.get(runner) ?? controls.set(runner, new Map()).get(runner)!;
    const key = JSON.stringify(files);
    if (!known.has(key)) {
      const run = await runner.runWhole(files);
      // One red run may be luck.
      known.set(key, run.isGreen ? run : await runner.runWhole(files));
    }
    return known.get(key)!;
  };

  const filesFor = async (runner: Runner, suspect: Suspect): Promise<TestFileRef[]> => {
    const testFiles = suspect.map(({ testFile }) => testFile);
    const company = companyOf(runner, testFiles);
    const reaching = company.length > 0 ? company : testFiles.map(({ dryRun }) => dryRun.file);
    const { isGreen, acts } = await controlOf(runner, reaching);
    // A reporter may insist on the whole suite.
    if (runner.setup.canFailRun) return isGreen ? reaching : judges.map(({ dryRun }) => dryRun.file);
    if (isGreen && !acts.some(needsAllowing)) return reaching;
    const sound = judges.filter(({ barredBy, dryRun }) => barredBy.length + dryRun.unreliable.length === 0);
    return reaching.filter(({ file }) => sound.some(({ dryRun }) => dryRun.file.file === file));
  };

  return async (runner, suspect, reds) => {
    const [{ mutant }] = suspect;
    const files = await filesFor(runner, suspect);
    const { isGreen, acts, ms } = await controlOf(runner, files);
    if (!isGreen || files.length === 0) return null;
    const barring = acts.filter(needsAllowing);
    // Its own files have judged it, and no mutant may do what the others do.
    if (barring.length > 0 && !runner.setup.canFailRun) return null;
    if (barring.length > 0) return { status: 'not-measured', note: whyBarred('The whole run', barring, allow) };

    const overlay = new Map([[mutant.file, editedText(texts[mutant.file]!, mutant)]]);
    try {
      for (let left = reds - 1; ; left--) {
        const run = await runner.runWhole(files, { overlay, permit: acts, patienceMs: 60_000 + 10 * ms });
        if (run.refused) return refusedOutcome(run.refused);
        if (run.isGreen) return { status: 'survived' };
        if (left > 0) continue;
        if (reds === 1 || (await runner.runWhole(files)).isGreen) return killIn(run, suspect, judges);
        return { status: 'not-measured', note: 'The whole run also failed without the mutant when it was run again.' };
      }
    } catch (error) {
      if (!(error instanceof BuildError)) throw error;
      return { status: 'not-measured', note: 'The build command fails with this edit.' };
    }
  };
}

function killIn({ failed }: WholeRun, [{ testFile }]: Suspect, judges: TestFile[]): WholeOutcome {
  const how = failed?.kind === 'assertion' ? 'assertion' : 'crash';
  const by = judges.find(({ dryRun: { file } }) => file.file === failed?.file && file.project === failed.project);
  return by && failed
    ? { status: 'killed', how, by, test: failed.index, credited: by.effective.has(failed.index) }
    : { status: 'killed', how, credited: testFile.effective.size > 0 };
}
