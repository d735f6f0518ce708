import fs from 'node:fs';
import path from 'node:path';
import type { StrykerOptions } from '@stryker-mutator/api/core';
import type { Logger } from '@stryker-mutator/api/logging';
import {
  DryRunStatus,
  MutantRunStatus,
  type DryRunResult,
  type MutantRunResult,
  type TestRunner,
} from '@stryker-mutator/api/test-runner';
import { DEFAULT_FRAMEWORK } from '../frameworks/conventions.js';
import { isMissed, type Mutant, type Verdict } from '../model/mutant.js';
import { emptyInstrumented, type ProbeLayout } from '../model/probes.js';
import type { Config } from '../model/project.js';
import { stableHash } from '../model/stable-hash.js';
import { testFileOf, type TestFile } from '../mutation/judge/attempt.js';
import { judgeMutants, narrowestFirst } from '../mutation/judge/judge-mutants.js';
import { DEFAULT_CONFIG } from '../project/config/defaults.js';
import { loadConfig } from '../project/config/load-config.js';
import { foldersUpFrom } from '../project/paths.js';
import { writeAtomically } from '../project/user-files.js';
import { describeLayers } from '../report/facts.js';
import type { LoadOptions } from '../review/live-project.js';
import { createReviewer } from '../review/reviewer.js';
import { barredNotice, isolationNotices } from '../review/run-notices.js';
import { errorsOutsideTests, NO_JOURNAL, testRef, WHOLE_FILE, type DryRun } from '../runner/dry-run.js';
import { layersOf, unknownIsolation, type Isolation } from '../runner/isolation.js';
import { defaultWorkers, type Pool } from '../runner/pool.js';
import {
  coverageOf,
  findMutants,
  mostMsPerTest,
  takeDryRuns,
  testsApartFrom,
  testsOf,
  withWatchedLoops,
} from './dry-run.js';

interface SavedDryRun {
  texts: [file: string, text: string][];
  layout: ProbeLayout;
  dryRuns: DryRun[];
  isolation: { isOn?: boolean; exempt: string[] };
}

/** What one of Stryker's processes knows as it judges. */
interface Known {
  texts: Map<string, string>;
  layout: ProbeLayout;
  judges: TestFile[];
  isolation: Isolation;
  /** Stryker sends mutants in source order, so the file that killed the last one is the likeliest to kill the next. */
  lastKiller?: TestFile;
}

type Log = Pick<Logger, 'info' | 'warn'>;

/** Judges Stryker's mutants by the rules of a review. Stryker starts one of these in each of its processes, inside its sandbox. */
export function createTestRunner(options: StrykerOptions, log: Log): TestRunner {
  const sandbox = fs.realpathSync.native(process.cwd());
  // One process makes the dry run and all of them need its results. Stryker removes this folder when it ends.
  const tempFolder = path.resolve(options.inPlace ? options.tempDirName : sandbox);
  const dryRunFile = path.join(tempFolder, `.test-architect-${stableHash(process.ppid)}.json`);
  const reviewer = createReviewer();
  let load: LoadOptions | undefined;
  let known: Known | undefined;
  const loadOptions = async (workers: number, isolation?: Isolation): Promise<LoadOptions> => ({
    ...(await projectIn(sandbox, options)),
    ...{ workers, isolation, strykerSwitches: true, omit: [dryRunFile] },
  });

  return {
    capabilities: () => ({ reloadEnvironment: true }),
    async dryRun({ testFiles }) {
      const { concurrency, timeoutFactor = 1 } = options;
      const workers = typeof concurrency === 'number' ? concurrency : Math.min(defaultWorkers(), 4);
      const { related = true } = (options[DEFAULT_FRAMEWORK.name] ?? {}) as { related?: boolean };
      const { config } = (load ??= await loadOptions(workers));
      return reviewer.withPool(load, (pool) =>
        dryRun(pool, { sandbox, dryRunFile, testFiles, config, log, timeoutFactor, related }),
      );
    },
    async mutantRun({ activeMutant: { id, fileName } }) {
      const saved = (known ??= readSavedDryRun(dryRunFile));
      const { config } = (load ??= await loadOptions(1, saved.isolation));
      return reviewer.withPool(load, (pool) => mutantRun(pool, { id, file: fileName }, saved, config));
    },
    dispose: reviewer.close,
  };
}

/** Of the user's config only `allow` and `testScript` count: the rest is Stryker's to say. */
async function projectIn(root: string, options: StrykerOptions): Promise<LoadOptions> {
  const around = foldersUpFrom(root).find((dir) => path.resolve(dir, options.tempDirName ?? '') === path.dirname(root));
  const project = (!options.inPlace && around) || root;
  const { allow, testScript } = await loadConfig(project);
  const { configFile = null } = (options[DEFAULT_FRAMEWORK.name] ?? {}) as { configFile?: string };
  return { root, project, config: { ...DEFAULT_CONFIG, vitestConfig: configFile, allow, testScript } };
}

interface DryRunRequest {
  sandbox: string;
  dryRunFile: string;
  testFiles: string[] | undefined;
  config: Config;
  log: Log;
  timeoutFactor: number;
  /** Leave out the test files that cannot reach a mutant. */
  related: boolean;
}

async function dryRun(
  pool: Pool,
  { sandbox, dryRunFile, testFiles, config, log, timeoutFactor, related }: DryRunRequest,
): Promise<DryRunResult> {
  const { info, isolation } = pool.first;
  const wanted = testFiles?.map((file) => path.resolve(file));
  const mutated = findMutants(sandbox);
  const asked = info.testFiles.filter(({ file }) => wanted?.includes(path.join(sandbox, file)) ?? true);
  const unrelated = related ? await testsApartFrom(mutated.files, { root: sandbox, config, info }) : [];
  const reaching = asked.filter(({ file }) => !unrelated.includes(file));
  const [texts, layout] = [withWatchedLoops(sandbox, mutated.files), { size: mutated.count, files: {} }];
  // Stryker takes a run without tests for a fault of the set-up.
  const dryRuns = await takeDryRuns(pool, reaching.length > 0 ? reaching : asked, { texts, layout });
  // From here on Stryker's other processes do the work side by side.
  await pool.shrink();
  const errors = dryRuns.flatMap(({ file, result }) =>
    errorsOutsideTests(result).map((message) => `${file.file}: ${message}`),
  );
  if (errors.length > 0) return { status: DryRunStatus.Error, errorMessage: errors.join('\n') };

  const judges = dryRuns.map((each) => testFileOf(each, new Set()));
  const barred = barredNotice(judges, config.allow);
  for (const notice of [...(barred ? [barred] : []), ...isolationNotices(pool)]) log.warn(notice);
  log.info(`Mutants are contained ${describeLayers(layersOf(isolation))}.`);
  const saved: SavedDryRun = {
    texts: [...texts],
    layout,
    dryRuns,
    isolation: { isOn: isolation.isOn, exempt: [...isolation.exempt] },
  };
  writeAtomically(dryRunFile, JSON.stringify(saved));
  const mostMs = mostMsPerTest(dryRuns, timeoutFactor);
  const tests = dryRuns.flatMap((each) => testsOf(each, sandbox, mostMs));
  return { status: DryRunStatus.Complete, tests, mutantCoverage: coverageOf(dryRuns) };
}

function readSavedDryRun(file: string): Known {
  const { texts, layout, dryRuns, isolation } = JSON.parse(fs.readFileSync(file, 'utf8')) as SavedDryRun;
  // Stryker's code has no probes for other processes, so a test that starts one may reach any mutant.
  const everyMutant = new Set(Array.from({ length: layout.size }, (_, id) => id));
  const judges = dryRuns.map((each) => {
    const testFile = testFileOf(each, new Set(each.result.ran.filter((test) => !each.unreliable.includes(test))));
    return each.result.effects.includes('spawns') ? { ...testFile, outside: everyMutant } : testFile;
  });
  return {
    texts: new Map(texts),
    layout,
    judges: narrowestFirst(judges),
    isolation: { ...unknownIsolation(), isOn: isolation.isOn, exempt: new Set(isolation.exempt) },
  };
}

/** Stryker has compiled the mutant in already, and its id serves as both its switch and its probe. */
async function mutantRun(
  pool: Pool,
  mutant: Pick<Mutant, 'id' | 'file'>,
  known: Known,
  { allow }: Config,
): Promise<MutantRunResult> {
  const { texts, layout, judges, lastKiller } = known;
  const number = Number(mutant.id);
  const probes = { switch: number, reach: number, mayDiffer: [number], differed: null };
  const tried: TestFile[] = [];
  const [verdict] = await judgeMutants([{ ...mutant, span: { start: 0, end: 0 }, replacement: '' } as Mutant], {
    ...{ pool, allow, journal: NO_JOURNAL, setupProbes: new Set(), realEditsOnly: false },
    code: {
      ...emptyInstrumented(),
      texts,
      layout,
      mutants: new Map([[mutant.id, probes]]),
    },
    texts: {},
    keepsSwitches: true,
    judges: [...new Set([...(lastKiller ? [lastKiller] : []), ...judges])],
    // Stryker wants a test for every kill, even one at import.
    placeTest: (each, index) => testRef(each, index === WHOLE_FILE ? (each.result.ran[0] ?? index) : index),
    onAttempt: ({ testFile }) => tried.push(testFile),
  });
  if (verdict!.killedBy) known.lastKiller = tried.at(-1);
  const testsRun = tried.reduce((sum, testFile) => sum + testFile.dryRun.result.ran.length, 0);
  return resultOf(verdict!, testsRun);
}

function resultOf({ status, killedBy, how, note = '' }: Verdict, nrOfTests: number): MutantRunResult {
  if (status === 'timeout') return { status: MutantRunStatus.Timeout };
  if (killedBy) {
    const failureMessage = `${how === 'assertion' ? 'An assertion failed' : 'An error was thrown'} in ${killedBy.file}.`;
    return { status: MutantRunStatus.Killed, killedBy: [killedBy.id], failureMessage, nrOfTests };
  }
  // Stryker leaves a run-time error out of its score, and a runner has no other way to say so.
  return isMissed({ status })
    ? { status: MutantRunStatus.Survived, nrOfTests }
    : { status: MutantRunStatus.Error, errorMessage: note };
}
