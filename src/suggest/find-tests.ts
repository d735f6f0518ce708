import { conventionsFor } from '../frameworks/conventions.js';
import { anySignal } from '../model/cancellation.js';
import type { Evidence } from '../model/evidence.js';
import type { Instrumented } from '../model/probes.js';
import { instrument } from '../mutation/instrument/instrument.js';
import { findSecrets, type Secrets } from '../project/secrets.js';
import type { RunnableProject } from '../review/load-project.js';
import type { Request } from '../review/request.js';
import type { FullReviewer } from '../review/reviewer.js';
import type { Runner } from '../runner/trial.js';
import { describeWithRemedy } from '../sandbox/acts.js';
import { guardRunner } from '../search/guarded-runner.js';
import { gapsOf, openPlanner, type PlannedJob, type Planner, type SourceGap } from '../search/plan-job.js';
import { openSecretFilter, type SecretFilter } from '../search/read/secret-filter.js';
import { callRecorder } from '../search/record.js';
import { NOT_COMPILED_IN, runSearch, whyUnsolved } from '../search/run-search.js';
import { verify } from '../search/verify.js';
import type { Candidate } from '../search/worker/job.js';
import type { RecordedCall } from '../search/worker/recorder.js';
import { readStyle } from '../search/write/style.js';
import type { TestFile } from '../search/write/test-file.js';
import { nodeAround } from '../syntax/source/nodes.js';
import { rowFor, tablesIn, type Row } from './rows.js';

export interface VerifiedFile extends TestFile {
  /** Its place in the project. */
  file: string;
  /** Whether the project's test config matches that place. */
  isCollected: boolean;
  /** Whether the config would also match its copy in the report folder. */
  isCopyCollected: boolean;
  rows: Map<Candidate, Row | undefined>;
}

export interface Found {
  files: VerifiedFile[];
  /** Why a mutant has no test, by id. Those that the budget left out have no entry. */
  reasons: Map<string, string>;
}

/** The search may take this much of the time that a file is given. The rest is for verifying. */
const SEARCH_SHARE = 0.45;
const ONLY_ODD =
  "Only an input or a result unlike the suite's own told them apart. --odd-inputs writes such tests too.";

/** `copyOf` gives the project path that a new file has in the report folder, or null when that lies outside the project. */
export async function findTests(
  reviewer: FullReviewer,
  evidence: Evidence,
  request: Request,
  copyOf: (file: string) => string | null,
  oddInputs: boolean,
): Promise<Found> {
  const { root, omit, budget, signal, workers } = request;
  const found: Found = { files: [], reasons: new Map() };
  const gaps = gapsOf(evidence, root);
  if (gaps.length === 0) return found;
  // Empty files at every place in question make the framework itself say which of them its config matches.
  const placeholders = gaps.flatMap(({ paths }) => paths.flatMap((file) => [file, copyOf(file) ?? file]));
  // Suggested tests import the sources, so nothing needs building.
  const config = { ...request.config, buildCommand: null };
  const options = {
    ...{ root, config, omit, placeholders, signal: anySignal(signal, budget?.signal) },
    workers: gaps.length === 1 ? 1 : workers && Math.min(workers, gaps.length),
  };
  try {
    await reviewer.withProject(options, (runnable) =>
      fillGaps({ evidence, request, runnable, gaps, found, copyOf, oddInputs }),
    );
  } catch (error) {
    if (signal?.aborted || !budget?.signal.aborted) throw error;
  }
  return found;
}

interface Work {
  evidence: Evidence;
  request: Request;
  runnable: RunnableProject;
  gaps: SourceGap[];
  found: Found;
  copyOf(file: string): string | null;
  oddInputs: boolean;
}

/** The project as it was read for all gaps. */
interface Shared extends Work {
  instrumented: Instrumented;
  planner: Planner;
  secrets: Secrets;
  secretFilter: SecretFilter;
  recordingOf: ReturnType<typeof callRecorder>;
  leftMs(): number;
}

async function fillGaps(work: Work): Promise<void> {
  const { request, gaps } = work;
  const { pool } = work.runnable;
  const shared = await readShared(work);
  const total = gaps.reduce((sum, { mutants }) => sum + mutants.length, 0);
  let waiting = total;
  let done = 0;
  let busy = 0;
  request.onProgress?.({ step: 'suggest', done, total });
  await pool.share(gaps, async (runner, gap) => {
    const { length } = gap.mutants;
    const timeShare = Math.min(1, (++busy * length) / waiting);
    waiting -= length;
    await fillGap(shared, runner, gap, timeShare);
    busy--;
    request.onProgress?.({ step: 'suggest', done: (done += length), total });
  });
}

async function readShared(work: Work): Promise<Shared> {
  const { evidence, request, gaps } = work;
  const { root, budget, seed } = request;
  const { syntax, pool } = work.runnable;
  const { sources } = evidence;
  const instrumented = instrument({
    syntax,
    sources,
    mutants: gaps.flatMap(({ mutants }) => mutants),
    checkpoints: [],
  });
  const planner = openPlanner(syntax, sources, instrumented, seed);
  const secrets = findSecrets(root, process.env, pool.first.launches.variables);
  const wanted = new Set(gaps.map(({ source }) => source));
  return {
    ...work,
    instrumented,
    planner,
    secrets,
    secretFilter: openSecretFilter(secrets, root),
    recordingOf: callRecorder(syntax, planner.exports, wanted, pool.first.info.supportFiles),
    leftMs: () => budget?.leftMs() ?? Infinity,
  };
}

/** Records, searches and verifies for one source file, in `timeShare` of the time that is left. */
async function fillGap(shared: Shared, runner: Runner, gap: SourceGap, timeShare: number): Promise<void> {
  const { request, found, instrumented, secretFilter, leftMs } = shared;
  const { project, syntax, pool } = shared.runnable;
  const { testFiles } = pool.first.info;
  const { mutants, model, paths } = gap;
  const reject = (id: string, why: string): void => void found.reasons.set(id, why);
  const matched = paths.flatMap((wanted) => testFiles.filter(({ file }) => file === wanted));
  const file = matched.find((each) => each.project === model.project) ??
    matched[0] ?? { file: paths[0]!, project: model.project };
  const style = readStyle(project, syntax.sourceFile(model.file).compilerNode, model.file);
  const place = { framework: conventionsFor(project.testSetup, model).name, file, environment: style.environment };

  const job = await recordAndPlan(shared, runner, gap, timeShare);
  const guarded = await guardRunner(runner, place, request.root, shared.secrets);
  if (guarded.barredBy.length > 0) {
    const why = `Skipped: the set-up would ${describeWithRemedy(guarded.barredBy, request.config.allow)}`;
    return mutants.forEach(({ id }) => reject(id, why));
  }

  const deadline = Date.now() + leftMs() * Math.max(timeShare, 0.2) * SEARCH_SHARE;
  const result = await runSearch(guarded, place, instrumented.texts, { ...job, deadline });
  for (const { id } of mutants) {
    if (result.candidates.some(({ kills }) => kills.has(id))) continue;
    reject(id, job.targets.some((target) => target.id === id) ? whyUnsolved(id, result) : NOT_COMPILED_IN);
  }

  const isWanted = ({ isOdd }: Candidate): boolean => shared.oddInputs || !isOdd;
  for (const { kills } of result.candidates.filter((each) => !isWanted(each)))
    for (const id of kills.keys()) reject(id, ONLY_ODD);

  const verified = await verify(result.candidates.filter(isWanted), {
    runner: guarded,
    mayShowSecret: (text) => secretFilter.mayShowSecret(text, guarded.sawReal()),
    project,
    testProject: file.project,
    options: { file: file.file, style, api: job.api, mutants: new Map(mutants.map((mutant) => [mutant.id, mutant])) },
    leftMs,
    reject,
  });
  const isCopyCollected = testFiles.some((each) => each.file === shared.copyOf(file.file));
  if (!verified) return;
  const tables = gap.recorded.flatMap(({ file: test }) =>
    tablesIn(test, project.texts[test] ?? '', (name) =>
      shared.planner.exports.keyOf(nodeAround(syntax.sourceFile(test).compilerNode, name)),
    ),
  );
  const rows = new Map(verified.tests.map(({ candidate }) => [candidate, rowFor(candidate, tables, style)]));
  found.files.push({ ...verified, file: file.file, isCollected: matched.length > 0, isCopyCollected, rows });
}

/** The nearest test file is always recorded, and others while a quarter of the gap's time lasts. */
async function recordAndPlan(shared: Shared, runner: Runner, gap: SourceGap, timeShare: number): Promise<PlannedJob> {
  const { planner, secretFilter, recordingOf, leftMs } = shared;
  const calls: RecordedCall[][] = [];
  const started = Date.now();
  for (const run of gap.recorded)
    if (calls.length === 0 || Date.now() - started < (leftMs() * timeShare) / 4)
      calls.push(await recordingOf(runner, run));
  const job = planner.plan(gap.source, gap.mutants.map(planner.targetOfMutant), calls.map(secretFilter.calls));
  for (const target of job.targets) target.literals = target.literals.map(secretFilter.literals);
  return job;
}
