import { anySignal } from '../model/cancellation.js';
import type { Evidence } from '../model/evidence.js';
import type { TestFileRun } from '../model/run.js';
import { findSecrets } from '../project/secrets.js';
import type { RunnableProject } from '../review/load-project.js';
import type { Request } from '../review/request.js';
import type { FullReviewer } from '../review/reviewer.js';
import type { Runner } from '../runner/trial.js';
import { describeWithRemedy } from '../sandbox/acts.js';
import { guardRunner } from './guarded-runner.js';
import { gapsOf, openPlanner, type SourceGap } from './plan-job.js';
import { openScreen } from './read/screen.js';
import { recordCalls, rewriteCalls } from './record.js';
import { NOT_COMPILED_IN, runSearch, whyUnsolved } from './run-search.js';
import { verify } from './verify.js';
import type { RecordedCall } from './worker/recorder.js';
import { readStyle } from './write/style.js';
import type { TestFile } from './write/test-file.js';

export interface VerifiedFile extends TestFile {
  /** Its place in the project. */
  file: string;
  /** Whether the project's Vitest config matches that place. */
  isCollected: boolean;
  /** Whether the config would also match its copy in the report folder. */
  isCopyCollected: boolean;
}

export interface Found {
  files: VerifiedFile[];
  /** Why a mutant has no test, by id. Those that the budget left out have no entry. */
  reasons: Map<string, string>;
}

/** The search may take this much of the time that a file is given. The rest is for verifying. */
const SEARCH_SHARE = 0.45;

/** `copyOf` gives the project path that a new file has in the report folder, or null when that lies outside the project. */
export async function findTests(
  reviewer: FullReviewer,
  evidence: Evidence,
  request: Request,
  copyOf: (file: string) => string | null,
): Promise<Found> {
  const { root, omit, budget, signal, workers } = request;
  const found: Found = { files: [], reasons: new Map() };
  const gaps = gapsOf(evidence, root);
  if (gaps.length === 0) return found;
  // Empty files at every place in question make Vitest itself say which of them its config matches.
  const placeholders = gaps.flatMap(({ paths }) => paths.flatMap((file) => [file, copyOf(file) ?? file]));
  // Suggested tests import the sources, so nothing needs building.
  const config = { ...request.config, buildCommand: null };
  const options = {
    ...{ root, config, omit, placeholders, signal: anySignal(signal, budget?.signal) },
    workers: gaps.length === 1 ? 1 : workers && Math.min(workers, gaps.length),
  };
  try {
    await reviewer.withProject(options, (runnable) => fillGaps({ evidence, request, runnable, gaps, found, copyOf }));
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
}

async function fillGaps({ evidence, request, runnable, gaps, found, copyOf }: Work): Promise<void> {
  const { root, config, budget, seed, onProgress } = request;
  const { project, syntax, pool } = runnable;
  const { testFiles } = pool.first.info;
  const planner = openPlanner(syntax, evidence.sources, gaps, seed);
  const secrets = findSecrets(root);
  const screen = openScreen(secrets, root);
  const leftMs = (): number => budget?.leftMs() ?? Infinity;
  const total = gaps.reduce((sum, { mutants }) => sum + mutants.length, 0);
  let waiting = total;
  let done = 0;
  let busy = 0;

  const wanted = new Set(gaps.map(({ source }) => source));
  const rewrite = (files: string[]): [string, string][] =>
    files.flatMap((file) => {
      const text =
        file in project.texts && !file.endsWith('.json') ? rewriteCalls(syntax, planner.exports, file, wanted) : null;
      return text === null ? [] : [[file, text] as [string, string]];
    });
  const shared = rewrite([
    ...project.sources,
    ...project.support.filter((file) => !pool.first.info.supportFiles.includes(file)),
  ]);
  const recordings = new Map<TestFileRun, Promise<RecordedCall[]>>();
  const recordingOf = (runner: Runner, run: TestFileRun): Promise<RecordedCall[]> => {
    if (!recordings.has(run))
      recordings.set(
        run,
        recordCalls(runner, { file: run.file, project: run.project }, new Map([...shared, ...rewrite([run.file])])),
      );
    return recordings.get(run)!;
  };

  onProgress?.({ step: 'suggest', done, total });
  await pool.share(gaps, async (runner, gap) => {
    const { mutants, model, paths } = gap;
    const share = Math.min(1, (++busy * mutants.length) / waiting);
    waiting -= mutants.length;
    const isListed = (file: string | null): boolean => testFiles.some((each) => each.file === file);
    const matched = paths.flatMap((wantedPath) => testFiles.filter(({ file }) => file === wantedPath));
    const place = matched.find((each) => each.project === model.project) ?? matched[0];
    const file = place ?? { file: paths[0]!, project: model.project };
    const style = readStyle(project, syntax.sourceFile(model.file).compilerNode, model.file);

    const calls: RecordedCall[][] = [];
    const started = Date.now();
    for (const run of gap.recorded)
      if (calls.length === 0 || Date.now() - started < (leftMs() * share) / 4)
        calls.push(await recordingOf(runner, run));
    const job = planner.plan(gap, calls.map(screen.calls));
    for (const target of job.targets) target.literals = target.literals.map(screen.literals);
    const guarded = await guardRunner(runner, { root, secrets, file, environment: style.environment });
    const finish = (): void => {
      busy--;
      onProgress?.({ step: 'suggest', done: (done += mutants.length), total });
    };
    if (guarded.barredBy.length > 0) {
      for (const { id } of mutants)
        found.reasons.set(id, `Skipped: the set-up would ${describeWithRemedy(guarded.barredBy, config.allow)}`);
      return finish();
    }
    const deadline = Date.now() + leftMs() * Math.max(share, 0.2) * SEARCH_SHARE;
    const result = await runSearch(
      guarded,
      { file, environment: style.environment, instrumented: planner.instrumented.texts },
      { ...job, deadline },
    );
    const solved = new Set(result.findings.flatMap(({ kills }) => [...kills.keys()]));
    for (const { id } of mutants)
      if (!solved.has(id))
        found.reasons.set(
          id,
          job.targets.some((target) => target.id === id) ? whyUnsolved(id, result) : NOT_COMPILED_IN,
        );

    const options = {
      file: file.file,
      style,
      api: job.api,
      mutants: new Map(mutants.map((mutant) => [mutant.id, mutant])),
    };
    const reject = (id: string, why: string): void => void found.reasons.set(id, why);
    const mayShowSecret = (text: string): boolean => screen.mayShowSecret(text, guarded.sawReal());
    const verification = {
      runner: guarded,
      mayShowSecret,
      project,
      vitestProject: file.project,
      options,
      leftMs,
      reject,
    };
    const verified = await verify(result.findings, verification);
    if (verified)
      found.files.push({
        ...verified,
        file: file.file,
        isCollected: place !== undefined,
        isCopyCollected: isListed(copyOf(file.file)),
      });
    finish();
  });
}
