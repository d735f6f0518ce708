// Looks briefly for inputs on which the old code and the new differ at a hunk that no test pins.
import { isCode } from '../../../project/layout/names.js';
import { conventionsFor } from '../../../frameworks/conventions.js';
import type { Change, Hunk } from '../../../model/evidence.js';
import type { Witness } from '../../../model/mutant.js';
import type { Overlay } from '../../../model/project.js';
import type { TestFileRun } from '../../../model/run.js';
import type { TestFile } from '../../../mutation/judge/attempt.js';
import { findSecrets, type Secrets } from '../../../project/secrets.js';
import { usesSharedResource, type Runner } from '../../../runner/trial.js';
import { guardRunner } from '../../../search/guarded-runner.js';
import { oldModules } from '../../../search/old-modules.js';
import { nearestTestFiles, openPlanner, type Planner } from '../../../search/plan-job.js';
import { openSecretFilter, type SecretFilter } from '../../../search/read/secret-filter.js';
import { callRecorder } from '../../../search/record.js';
import { runSearch } from '../../../search/run-search.js';
import { tiedToThisMachine } from '../../../search/verify.js';
import { readStyle } from '../../../search/write/style.js';
import { writeTestFile } from '../../../search/write/test-file.js';
import { creditTests } from '../../judge.js';
import type { ChangeRequest } from '../../request.js';
import type { SuiteDryRun } from '../../run-suite.js';
import type { FoundHunk } from './find-hunks.js';
import type { Pinning } from './pin.js';
import { readReach, type Reach } from './reach.js';
import { confirm, isFarFetched } from './shown-inputs.js';
import { targetOf } from './targets.js';

const MOST_FILES = 4;
const MOST_HUNKS_OF_A_FILE = 8;
/** The search counts its calls. This only ends one whose calls are slow. */
const SEARCH_MS = 6000;

export interface Search extends Pinning {
  reach: Reach;
  testFiles: TestFile[];
  suite: SuiteDryRun;
  request: ChangeRequest;
  planner: Planner;
  secrets: Secrets;
  secretFilter: SecretFilter;
  recordingOf: ReturnType<typeof callRecorder>;
  /** Today's code without the unpinned hunks. The pinned ones stay, or the search would find what they were meant to do. */
  undone: Overlay;
  unpinned: FoundHunk[];
}

export async function withDifferences(
  suite: SuiteDryRun,
  pinning: Pinning,
  change: Change,
  request: ChangeRequest,
): Promise<Change> {
  const { syntax, sources, project, pool } = suite.runnable;
  const { comparison } = pinning;
  const unpinned = comparison.hunks.filter(
    ({ facts, pieces, user }, index) =>
      change.hunks[index]!.status === 'unpinned' && pieces[0]!.role === 'edit' && !user && isCode(facts.file),
  );
  const files = [...new Set(unpinned.map(({ facts }) => facts.file))].slice(
    0,
    request.depth === 'full' ? Infinity : MOST_FILES,
  );
  if (project.config.rules['unnoticed-change'] === 'off') return change;
  // Each of the search's runs would take a whole build.
  if (files.length === 0 || pool.first.isBuilt()) return change;

  const planner = openPlanner(syntax, sources, suite.code, request.seed);
  const secrets = findSecrets(request.root, process.env, pool.first.launches.variables);
  const search: Search = {
    ...{ ...pinning, suite, request, planner, secrets, unpinned },
    reach: readReach(pinning.marks, suite.code, suite.setupProbes),
    testFiles: creditTests(suite).testFiles,
    secretFilter: openSecretFilter(secrets, request.root),
    recordingOf: callRecorder(syntax, planner.exports, new Set(files), pool.first.info.supportFiles),
    undone: comparison.undo(unpinned),
  };
  const found = new Map<FoundHunk, Witness>();
  let done = 0;
  request.onProgress?.({ step: 'differences', done, total: files.length });
  const searchIn = async (runner: Runner, file: string): Promise<void> => {
    for (const [hunk, witness] of await differencesIn(file, runner, search)) found.set(hunk, witness);
    request.onProgress?.({ step: 'differences', done: ++done, total: files.length });
  };
  try {
    if (suite.dryRuns.every(({ result }) => !usesSharedResource(result))) await pool.share(files, searchIn);
    else for (const file of files) await searchIn(pool.first, file);
  } catch (error) {
    if (!request.budget?.signal.aborted || error !== request.budget.signal.reason) throw error;
  }
  const hunks = change.hunks.map((hunk, index): Hunk => ({ ...hunk, difference: found.get(comparison.hunks[index]!) }));
  return { ...change, hunks };
}

async function differencesIn(source: string, runner: Runner, search: Search): Promise<Map<FoundHunk, Witness>> {
  const { suite, request, planner, secretFilter, recordingOf, undone } = search;
  const { project, syntax } = suite.runnable;
  const hunks = search.unpinned.filter(({ facts }) => facts.file === source).slice(0, MOST_HUNKS_OF_A_FILE);
  const testFile = nearestTestFile(source, hunks, search);
  if (!testFile) return new Map();

  // The generated file takes the place of that test file, so the same config applies to it.
  const { file } = testFile.dryRun;
  const style = readStyle(project, syntax.sourceFile(file.file).compilerNode, file.file);
  const place = { framework: conventionsFor(project.testSetup, file).name, file, environment: style.environment };
  const calls = await recordingOf(runner, suite.fileRuns[suite.dryRuns.indexOf(testFile.dryRun)]!);
  const targets = hunks.map((hunk, index) => targetOf(hunk, String(index), search));
  const job = planner.plan(source, targets, [secretFilter.calls(calls)]);
  const guarded = await guardRunner(runner, place, request.root, search.secrets);
  if (guarded.barredBy.length > 0) return new Map();

  const old = oldModules(project, job.modules, undone, job.layout);
  const { candidates } = await runSearch(guarded, place, new Map([...suite.code.texts, ...old.texts]), {
    ...{ ...job, layout: old.layout, oldModules: old.names },
    deadline: Date.now() + SEARCH_MS,
  });
  const mutants = new Map(
    hunks.map(({ facts }, index) => [String(index), { ...facts, original: '', replacement: '' }]),
  );
  const options = { file: file.file, style, api: job.api, mutants };
  const written = writeTestFile(
    candidates.filter(({ kills }) => kills.size > 0),
    options,
  );
  const unfit = tiedToThisMachine(written, runner.outbox.split(/[\\/]/).at(-2)!, options, (text) =>
    secretFilter.mayShowSecret(text, guarded.sawReal()),
  );
  const worthShowing = written.tests.filter((test) => !unfit.has(test) && !isFarFetched(test, hunks));
  return worthShowing.length > 0
    ? confirm(worthShowing, written, hunks, { runner, guarded, testFile }, search)
    : new Map();
}

function nearestTestFile(source: string, hunks: FoundHunk[], { suite, testFiles }: Search): TestFile | undefined {
  const { sources, texts } = suite.runnable.project;
  const testFileOf = (run: TestFileRun): TestFile => testFiles[suite.fileRuns.indexOf(run)]!;
  return nearestTestFiles(
    suite.fileRuns,
    texts,
    source,
    hunks.map(({ facts }) => facts),
  )
    .filter(({ file, loaded }) => loaded.includes(source) && !sources.includes(file))
    .map(testFileOf)
    .find(({ barredBy }) => barredBy.length === 0);
}
