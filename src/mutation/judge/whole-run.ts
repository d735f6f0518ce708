// A run can fail where no trial does: by a reporter or a teardown of the project's own, or, where all files share a
// process, by what one file leaves behind for the tests of another. Each mutant has runs of its own, since one can hide another.
import type { Mutant } from '../../model/mutant.js';
import type { TestFileRef } from '../../model/project.js';
import { stableHash } from '../../model/stable-hash.js';
import { allProbesHit, type Journal } from '../../runner/dry-run.js';
import { partOf } from '../../runner/parts.js';
import type { Pool } from '../../runner/pool.js';
import type { Runner, WholeRun } from '../../runner/trial.js';
import { needsAllowing } from '../../sandbox/acts.js';
import { BuildError } from '../../sandbox/sandbox.js';
import type { Attempt, MutantPlan, Outcome, TestFile } from './attempt.js';
import { RUNS } from './chance.js';
import { refusedOutcome, whyBarred } from './read-trial.js';
import { editedText, type JudgeContext } from './real-edit.js';

interface Context extends JudgeContext {
  pool: Pool;
  judges: TestFile[];
  journal: Journal;
  onConfirmed?(done: number, total: number): void;
}

/** The attempts in which one uncaught mutant could differ. */
type Suspect = [Attempt, ...Attempt[]];

/** What a whole run says of an uncaught mutant goes to the first attempt in which it could differ. */
export async function judgeWholeRuns(plans: Map<Mutant, MutantPlan>, context: Context): Promise<void> {
  const { pool, judges } = context;
  const suspects = await suspectsAmong(plans, context);
  const judge = wholeRunJudge(context);
  let done = 0;
  const settle = async (runner: Runner, suspect: Suspect): Promise<void> => {
    context.onConfirmed?.(done++, suspects.length);
    const [[first], outcome] = [suspect, await judge(runner, suspect)];
    if (outcome.status === 'survived') return;
    first.outcome = outcome;
    const plan = plans.get(first.mutant)!;
    if (!plan.includes(first)) plan.push(first);
  };
  // A file that is no judge may claim a port too.
  if (judges.length < pool.first.info.testFiles.length || judges.some(sharesResource))
    for (const suspect of suspects) await settle(pool.first, suspect);
  else if (suspects.length > 0) await pool.share(suspects, settle);
}

const sharesResource = ({ dryRun }: TestFile): boolean => dryRun.result.effects.includes('shared-resource');

/** The files that share a process with one of these, unless there is only the one. */
function companyOf({ parts, info }: Runner, testFiles: TestFile[]): TestFileRef[] {
  const shared = new Set(
    testFiles
      .map(({ dryRun }) => partOf(parts, dryRun.file).part)
      .filter(({ ready }) => ready.sharesProcess && ready.info.testFiles.length > 1),
  );
  return shared.size > 0 ? info.testFiles.filter((file) => shared.has(partOf(parts, file).part)) : [];
}

async function suspectsAmong(plans: Map<Mutant, MutantPlan>, context: Context): Promise<Suspect[]> {
  const { pool, judges, code, texts } = context;
  const { first } = pool;
  const accompanied = new Set(judges.filter((testFile) => companyOf(first, [testFile]).length > 0));
  let processes: SharedProcess[] | undefined;
  const suspects: Suspect[] = [];
  for (const [mutant, plan] of plans) {
    if (!(mutant.file in texts) || plan.some(({ outcome }) => outcome?.status !== 'survived')) continue;
    const differing = plan.filter(({ way }) => way !== 'none');
    const probes = code.mutants.get(mutant.id);
    if (differing.some(({ testFile }) => first.setup.canFailRun || accompanied.has(testFile)))
      suspects.push(differing as Suspect);
    else if (probes) {
      // What an earlier file left behind may lead a test to code, or to a value, that it does not meet alone.
      processes ??= await probeSharedProcesses([...accompanied], context);
      const loaded = code.sources.get(mutant.file)?.loaded ?? -1;
      for (const { testFiles, hit } of processes) {
        const testFile = testFiles.find(({ hits }) => hits.has(loaded)) ?? testFiles[0]!;
        if (probes.mayDiffer.some((probe) => hit.has(probe)))
          suspects.push([{ mutant, probes, testFile, way: 'edit', tests: [] }]);
      }
    }
  }
  return suspects;
}

interface SharedProcess {
  testFiles: TestFile[];
  /** The probes that all its files hit when they run in one go. */
  hit: Set<number>;
}

async function probeSharedProcesses(judges: TestFile[], { pool: { first }, code }: Context): Promise<SharedProcess[]> {
  const processes: SharedProcess[] = [];
  for (const part of first.parts) {
    const testFiles = judges.filter(({ dryRun }) => partOf(first.parts, dryRun.file).part === part);
    if (testFiles.length === 0) continue;
    const result = await first.run({
      file: testFiles[0]!.dryRun.file,
      company: 'all',
      overlay: code.texts,
      probes: { layout: code.layout, observe: true },
      permit: 'unmutated',
    });
    processes.push({ testFiles, hit: allProbesHit(result) });
  }
  return processes;
}

/** Judges by the exit code of a run with the real edit. */
function wholeRunJudge({
  judges,
  texts,
  allow,
  journal,
}: Context): (runner: Runner, each: Suspect) => Promise<Outcome> {
  const controls = new Map<Runner, Map<string, WholeRun>>();
  const controlOf = async (runner: Runner, files: TestFileRef[]): Promise<WholeRun> => {
    const known = controls.get(runner) ?? controls.set(runner, new Map()).get(runner)!;
    const key = JSON.stringify(files);
    if (!known.has(key)) known.set(key, await runner.runWhole(files));
    return known.get(key)!;
  };
  const hasChance = judges.some(
    ({ dryRun }) => dryRun.noisy || [dryRun.unreliable, dryRun.doubted, dryRun.result.drawers ?? []].flat().length > 0,
  );
  const redsNeeded = hasChance ? RUNS.withRandomData : RUNS.withTraceOfChance;

  const judge = async (runner: Runner, suspect: Suspect): Promise<Outcome> => {
    const [{ mutant, testFile }] = suspect;
    const testFiles = suspect.map((each) => each.testFile);
    const company = companyOf(runner, testFiles);
    const reaching = company.length > 0 ? company : testFiles.map(({ dryRun }) => dryRun.file);
    // A reporter may insist on the whole suite.
    const isEnough = !runner.setup.canFailRun || (await controlOf(runner, reaching)).isGreen;
    const files = isEnough ? reaching : judges.map(({ dryRun }) => dryRun.file);
    const { isGreen, acts, ms } = await controlOf(runner, files);
    // A run that is red anyway can tell no more than its tests have.
    if (!isGreen) return { status: 'survived' };
    const barring = acts.filter(needsAllowing);
    // Its own files have judged it, and no mutant may do what the others do.
    if (barring.length > 0 && !runner.setup.canFailRun) return { status: 'survived' };
    if (barring.length > 0) return { status: 'not-measured', note: whyBarred('The whole run', barring, allow) };
    const overlay = new Map([[mutant.file, editedText(texts[mutant.file]!, mutant)]]);
    try {
      for (let reds = 0; reds < redsNeeded; reds++) {
        const run = await runner.runWhole(files, { overlay, permit: acts, patienceMs: 60_000 + 10 * ms });
        if (run.refused) return refusedOutcome(run.refused);
        if (run.isGreen) return { status: 'survived' };
      }
    } catch (error) {
      if (!(error instanceof BuildError)) throw error;
      return { status: 'not-measured', note: 'The build command fails with this edit.' };
    }
    return { status: 'killed', how: 'crash', credited: testFile.effective.size > 0 };
  };

  let suiteKey: string | undefined;
  return async (runner, suspect) => {
    // Fingerprints tell nothing of a reporter, a service or a file that is no judge.
    if (runner.setup.canFailRun || judges.length < runner.info.testFiles.length || judges.some(sharesResource))
      return judge(runner, suspect);
    suiteKey ??= stableHash(JSON.stringify([texts, allow]), ...judges.map(({ dryRun }) => dryRun.fingerprint));
    const [{ mutant, testFile }] = suspect;
    const { file, span, replacement } = mutant;
    const key = stableHash('whole', suiteKey, file, span.start, span.end, replacement, testFile.effective.size);
    const outcome = journal.get<Outcome>(key) ?? (await judge(runner, suspect));
    if (outcome.status === 'survived' || outcome.status === 'killed') journal.set(key, outcome);
    return outcome;
  };
}
