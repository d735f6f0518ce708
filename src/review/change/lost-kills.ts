import { isCaught, isMissed, type JudgedMutant, type LostKill } from '../../model/mutant.js';
import type { SuiteRun } from '../../model/run.js';
import type { SourceFacts } from '../../model/source.js';
import { startStrykerDiscovery } from '../../mutation/stryker/discovery.js';
import { StartError } from '../../sandbox/sandbox.js';
import { byPlace, type Gathering } from '../gathered.js';
import { readProject, type RunnableProject } from '../load-project.js';
import { measure } from '../pipeline.js';
import type { ChangeRequest } from '../request.js';
import { CheckoutError } from './checkout.js';
import { pathToday } from './diff.js';
import { lostByTests } from './harmless-mutants.js';
import { killsAtBase, type Inquiry, type OldKill } from './kills-at-base.js';
import { testsDependingOn } from './relevant-tests.js';
import { atBase } from './run-base.js';
import { isRunnerConfig, isSetting } from './settings.js';
import { mayReach } from './suspect-tests.js';
import { findTouched } from './touched-tests.js';
import { keepsEveryTest, UnrunError } from './unrun-tests.js';

interface LostKills {
  lostKills: LostKill[];
  notices: string[];
  /** The budget ended first. */
  isCutShort: boolean;
  /** Why there is no answer. */
  unknown?: string;
}

const WAYS_TO_RUN = ['runner', 'vitestConfig', 'jestConfig', 'testScript', 'buildCommand'] as const;

class UnjudgedError extends Error {}

/** Adds to a measured change what it no longer catches. */
export async function withLostKills(
  { gathered, repeatable }: Gathering,
  request: ChangeRequest,
  runnable: RunnableProject,
  sources: SourceFacts[],
): Promise<Gathering> {
  if (!gathered.run) return { gathered, repeatable };
  const { lostKills, notices, isCutShort, unknown } = await findLostKills(request, runnable, sources, gathered.run);
  const leftOut = isCutShort
    ? { mutants: 0, independenceFiles: 0, ...gathered.leftOut, lostKills: true }
    : gathered.leftOut;
  return {
    gathered: {
      ...gathered,
      lostKills,
      lostKillsUnknown: unknown,
      leftOut,
      notices: [...new Set([...gathered.notices, ...notices])],
    },
    repeatable: repeatable && !isCutShort && !unknown && notices.length === 0,
  };
}

/** The mutants that the merge base caught and the change does not. It runs nothing unless an existing test was touched. */
async function findLostKills(
  request: ChangeRequest,
  today: RunnableProject,
  sources: SourceFacts[],
  todayRun: SuiteRun,
): Promise<LostKills> {
  const { diff, depth, seed, signal, budget, onProgress } = request;
  const none: LostKills = { lostKills: [], notices: [], isCutShort: false };
  const setting = request.config.rules['lost-kill'];
  if (setting === 'off') return none;
  const runsAnotherWay = WAYS_TO_RUN.some((key) => request.base.config[key] !== request.config[key]);
  const touched = findTouched(diff, today.syntax, runsAnotherWay);
  if (touched.tests.size + touched.supports.length === 0 && !touched.bearsOnAll) return none;
  if (budget?.signal.aborted) return { ...none, isCutShort: true };

  onProgress?.({ step: 'lost-kills', done: 0, total: 1 });
  const judging: Inquiry['judging'] = {
    depth,
    seed,
    maySkipAll: true,
    onProgress: (event) => onProgress?.({ ...event, step: 'lost-kills' }),
  };
  const stryker = depth === 'quick' ? undefined : startStrykerDiscovery(signal);
  const inquiry: Inquiry = { request, touched, today, todayRun, sources, stryker, judging, notices: [] };
  try {
    return { ...none, lostKills: await inquire(inquiry, today), notices: inquiry.notices };
  } catch (error) {
    if (budget?.signal.aborted) return { ...none, isCutShort: true };
    if (error instanceof StartError && (await onlyMendsStart(inquiry, today)))
      return {
        ...none,
        notices: [`The tests do not start at the merge base, and the change keeps them all: ${firstLine(error)}`],
      };
    const unknown = whyUnknown(error);
    // A rule that cannot block cannot hold up the decision either.
    return setting === undefined || setting === 'high' ? { ...none, unknown } : { ...none, notices: [unknown] };
  } finally {
    await stryker?.close();
  }
}

const firstLine = ({ message }: Error): string => message.split('\n')[0]!.replace(/\.?\s*$/, '.');

function whyUnknown(error: unknown): string {
  if (error instanceof CheckoutError || error instanceof UnjudgedError)
    return `Lost kills are unknown. ${error.message.replace(/\s*\n\s*/g, ' ')}`;
  if (!(error instanceof StartError || error instanceof UnrunError)) throw error;
  return (
    `Lost kills are unknown, because the tests do not run as they were at the merge base. ${firstLine(error)} ` +
    'Mend that, or change the packages, in a change of its own that keeps those tests.'
  );
}

/** Whether the change edits the framework's own set-up and nothing else that tests depend on. */
async function onlyMendsStart(inquiry: Inquiry, { pool }: RunnableProject): Promise<boolean> {
  const { request, touched } = inquiry;
  const { diff } = request;
  const isSetUp = (file: string): boolean =>
    isRunnerConfig(file) || isSetting(file) || pool.first.info.supportFiles.includes(file);
  if (touched.tests.size > 0 || touched.bearsOnAll || !touched.supports.every(isSetUp)) return false;
  const base = await readProject({ ...request, base: undefined, changes: diff.baseOverlay }, null);
  return keepsEveryTest(base, { ...inquiry, diff });
}

async function inquire(inquiry: Inquiry, today: RunnableProject): Promise<LostKill[]> {
  const { request } = inquiry;
  const { found, old } = await atBase(request, request.base, today.pool, (live, opening) =>
    live.withProject(opening, async (base) => ({ found: await killsAtBase(base, inquiry), old: base.project })),
  );
  const kills = withoutBroken(found, inquiry);
  return kills.length === 0 ? [] : lostByTests(await stillUncaught(kills, today, inquiry), old, today, inquiry);
}

/** A test that fails today is reported as such, and once mended it may catch them all again. */
function withoutBroken(kills: OldKill[], { request, todayRun }: Inquiry): OldKill[] {
  return kills.filter(({ caughtBy }) => {
    const runs = todayRun.files.filter(({ file }) => file === pathToday(request.diff, caughtBy.file));
    return !runs.some(
      ({ errors, tests }) =>
        errors.length > 0 || tests.some(({ name, state }) => name === caughtBy.name && state === 'failed'),
    );
  });
}

/** The changed test files usually still catch nearly all, so the rest of the suite runs only for what they miss. */
async function stillUncaught(
  kills: OldKill[],
  today: RunnableProject,
  { request, judging, todayRun }: Inquiry,
): Promise<LostKill[]> {
  const judge = async (open: OldKill[], names: Set<string | null>): Promise<Map<string, JudgedMutant>> => {
    const wanted = open.map(({ mutant }) => mutant);
    const files = today.pool.first.info.testFiles.filter(({ file }) => {
      const runs = todayRun.files.filter((ran) => ran.file === file);
      return names.has(file) && (runs.length === 0 || runs.some((ran) => mayReach(ran, wanted)));
    });
    const { mutants } = await measure(today, wanted, { ...judging, files, survivorsBlock: true });
    return new Map(mutants.map((mutant) => [mutant.id, mutant]));
  };
  const heirs = new Set([
    ...request.diff.files.map(({ now }) => now),
    ...kills.map(({ caughtBy }) => pathToday(request.diff, caughtBy.file)),
  ]);
  const byHeirs = await judge(kills, heirs);
  const open = kills.filter(({ mutant }) => !isCaught(byHeirs.get(mutant.id)));
  const users = testsDependingOn(
    open.map(({ mutant }) => mutant.file),
    today.project,
  );
  const verdicts = users.every((file) => heirs.has(file)) ? byHeirs : await judge(open, new Set([...heirs, ...users]));

  const lost = open.flatMap(({ mutant, caughtBy }) => {
    const judged = verdicts.get(mutant.id);
    return judged && isMissed(judged) ? [{ mutant: judged, caughtBy }] : [];
  });
  const unjudged = open.filter(({ mutant }) => (verdicts.get(mutant.id)?.status ?? 'not-measured') === 'not-measured');
  // One lost kill decides as well as all of them.
  if (unjudged.length > 0 && lost.length === 0) {
    const { id, file, line } = unjudged[0]!.mutant;
    throw new UnjudgedError(
      `Of the mutants that the merge base caught, ${unjudged.length} could not be judged today, the first at ${file}:${line}. ${verdicts.get(id)?.note ?? ''}`.trim(),
    );
  }
  return lost.sort((a, b) => byPlace(a.mutant, b.mutant));
}
