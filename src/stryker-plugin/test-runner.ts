import fs from 'node:fs';
import path from 'node:path';
import type { MutantCoverage, StrykerOptions } from '@stryker-mutator/api/core';
import type { Logger } from '@stryker-mutator/api/logging';
import { DryRunStatus, TestStatus, type TestRunner } from '@stryker-mutator/api/test-runner';
import { DEFAULT_FRAMEWORK } from '../frameworks/conventions.js';
import type { Config } from '../model/project.js';
import { testFileOf } from '../mutation/judge/attempt.js';
import { DEFAULT_CONFIG } from '../project/config/defaults.js';
import { loadConfig } from '../project/config/load-config.js';
import { foldersUpFrom } from '../project/paths.js';
import { writeAtomically } from '../project/user-files.js';
import { describeLayers } from '../report/facts.js';
import type { LoadOptions } from '../review/live-project.js';
import { createReviewer } from '../review/reviewer.js';
import { barredNotice, isolationNotices } from '../review/run-notices.js';
import { errorsOutsideTests } from '../runner/dry-run.js';
import { layersOf, unknownIsolation, type Isolation } from '../runner/isolation.js';
import { processors } from '../runner/machine.js';
import { defaultWorkers, type Pool } from '../runner/pool.js';
import { inBatches, judgeAhead, resultFrom, type Ahead } from './ahead.js';
import {
  withWatchedLoops,
  coverageOf,
  findMutants,
  mostMsPerTest,
  takeDryRuns,
  testsApartFrom,
  testsOf,
} from './dry-run.js';
import { judgeWith, type JudgeSome, type Known, type StrykerMutant } from './judge.js';

interface SavedDryRun extends Known {
  isolation: { isOn?: boolean; exempt: string[] };
  ahead?: Ahead;
}

type Log = Pick<Logger, 'info' | 'warn'>;

/** Judges Stryker's mutants by the rules of a review. Stryker starts one of these in each of its processes, inside its sandbox. */
export function createTestRunner(options: StrykerOptions, log: Log): TestRunner {
  const sandbox = fs.realpathSync.native(process.cwd());
  // One process makes the dry run and all of them need its results. The folder goes with the sandbox, or with the next run in place.
  const tempFolder = path.resolve(options.inPlace ? options.tempDirName : sandbox);
  const folder = path.join(tempFolder, '.test-architect-stryker');
  const dryRunFile = path.join(folder, 'dry-run.json');
  const [forAll, forOne] = [createReviewer(), createReviewer()];
  const disposal = new AbortController();
  let working: Promise<void> | undefined;
  let saved: SavedDryRun | undefined;
  let alone: { load: LoadOptions; judge: JudgeSome } | undefined;
  const loadOptions = async (workers: number, isolation?: Isolation): Promise<LoadOptions> => ({
    ...(await projectIn(sandbox, options)),
    ...{ workers, isolation, strykerSwitches: true, omit: [folder] },
  });
  const dispose = async (): Promise<void> => {
    process.off('disconnect', dispose);
    disposal.abort();
    await Promise.all([working ?? forAll.close(), forOne.close()]);
  };
  // A Stryker that is killed disposes of nothing.
  process.once('disconnect', dispose);

  return {
    capabilities: () => ({ reloadEnvironment: true }),
    async dryRun({ testFiles }) {
      fs.rmSync(folder, { recursive: true, force: true });
      fs.mkdirSync(folder, { recursive: true });
      const workers = workersFor(options);
      const load = { ...(await loadOptions(workers)), signal: disposal.signal };
      const { known, mutants } = await forAll.withPool(load, (pool) =>
        dryRun(pool, { sandbox, testFiles, config: load.config, log, options }),
      );
      const errors = known.dryRuns.flatMap(({ file, result }) =>
        errorsOutsideTests(result).map((message) => `${file.file}: ${message}`),
      );
      if (errors.length > 0) return { status: DryRunStatus.Error, errorMessage: errors.join('\n') };

      const mostMs = mostMsPerTest(known.dryRuns, options.timeoutFactor ?? 1);
      const tests = known.dryRuns.flatMap((each) => testsOf(each, sandbox, mostMs));
      const mutantCoverage = coverageOf(known.dryRuns);
      const asked = options.ignoreStatic && mutantCoverage ? runInTests(mutants, mutantCoverage) : mutants;
      const isRed = tests.some(({ status }) => status === TestStatus.Failed);
      // A mutant that cannot wait for its batch is judged beside it, and a single process may be meant to rule that out.
      const ahead =
        isRed || workers === 1 || !asksForAll(options, load)
          ? undefined
          : { folder, pid: process.pid, batches: inBatches(asked, workers) };
      writeAtomically(dryRunFile, JSON.stringify({ ...known, ahead } satisfies SavedDryRun));
      const judge = judgeWith(known);
      const judging = ahead && forAll.withPool(load, (pool) => judgeAhead(ahead, (some) => judge(pool, some)));
      // After a failure here each process judges what it is asked, and reports what goes wrong then.
      working = Promise.allSettled([judging]).then(forAll.close);
      return { status: DryRunStatus.Complete, tests, mutantCoverage };
    },
    async mutantRun({ activeMutant: { id, fileName }, timeout = Infinity }) {
      saved ??= JSON.parse(fs.readFileSync(dryRunFile, 'utf8')) as SavedDryRun;
      // The other half of the time is for judging it here.
      const ready = saved.ahead && (await resultFrom(saved.ahead, id, timeout / 2));
      if (ready) return ready;
      const { isOn, exempt } = saved.isolation;
      const { load, judge } = (alone ??= {
        load: await loadOptions(1, { ...unknownIsolation(), isOn, exempt: new Set(exempt) }),
        judge: judgeWith(saved),
      });
      return (await forOne.withPool(load, (pool) => judge(pool, [{ id, file: fileName }])))[0]!;
    },
    dispose,
  };
}

function runInTests(mutants: StrykerMutant[], { perTest }: MutantCoverage): StrykerMutant[] {
  const reached = new Set(Object.values(perTest).flatMap(Object.keys));
  return mutants.filter(({ id }) => reached.has(id));
}

/** As many as Stryker's processes. */
function workersFor({ concurrency }: StrykerOptions): number {
  if (typeof concurrency === 'number') return concurrency;
  if (concurrency !== undefined) return Math.max(1, Math.round((processors() * Number.parseInt(concurrency)) / 100));
  return Math.max(defaultWorkers(), processors() - 1);
}

/** With an earlier report, Stryker asks only for the few mutants that a change bears on. */
function asksForAll(options: StrykerOptions, { root, project = root }: LoadOptions): boolean {
  const { dryRunOnly, incremental, incrementalFile, force, inPlace } = options;
  if (dryRunOnly) return false;
  if (!incremental || force) return true;
  // A sandbox far from its project does not show whether there is a report.
  return (inPlace || project !== root) && !fs.existsSync(path.resolve(project, incrementalFile));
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
  testFiles: string[] | undefined;
  config: Config;
  log: Log;
  options: StrykerOptions;
}

async function dryRun(
  pool: Pool,
  { sandbox, testFiles, config, log, options }: DryRunRequest,
): Promise<{ known: SavedDryRun; mutants: StrykerMutant[] }> {
  const { info, isolation } = pool.first;
  const { related = true } = (options[DEFAULT_FRAMEWORK.name] ?? {}) as { related?: boolean };
  const wanted = testFiles?.map((file) => path.resolve(file));
  const { count, files, mutants } = findMutants(sandbox);
  const asked = info.testFiles.filter(({ file }) => wanted?.includes(path.join(sandbox, file)) ?? true);
  const unrelated = related ? await testsApartFrom(files, { root: sandbox, config, info }) : [];
  const reaching = asked.filter(({ file }) => !unrelated.includes(file));
  const [texts, layout] = [withWatchedLoops(sandbox, files), { size: count, files: {} }];
  // Stryker takes a run without tests for a fault of the set-up.
  const dryRuns = await takeDryRuns(pool, reaching.length > 0 ? reaching : asked, { texts, layout });

  const judges = dryRuns.map((each) => testFileOf(each, new Set()));
  const barred = barredNotice(judges, config.allow);
  for (const notice of [...(barred ? [barred] : []), ...isolationNotices(pool)]) log.warn(notice);
  log.info(`Mutants are contained ${describeLayers(layersOf(isolation))}.`);
  const { isOn, exempt } = isolation;
  const known = { texts: [...texts], layout, dryRuns, allow: config.allow, isolation: { isOn, exempt: [...exempt] } };
  return { known, mutants };
}
