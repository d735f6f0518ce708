import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { StrykerOptions } from '@stryker-mutator/api/core';
import type { Logger } from '@stryker-mutator/api/logging';
import { DryRunStatus, MutantRunStatus, type MutantRunResult, type TestRunner } from '@stryker-mutator/api/test-runner';
import type { Mutant } from '../model/mutant.js';
import type { Instrumented } from '../model/probes.js';
import type { Config } from '../model/project.js';
import { stableHash } from '../model/stable-hash.js';
import { isDetection, testFileOf, planAttempt, type TestFile } from '../mutation/judge/attempt.js';
import { narrowestFirst } from '../mutation/judge/judge-mutants.js';
import { judgeByRealEdit } from '../mutation/judge/real-edit.js';
import { judgeWarm } from '../mutation/judge/warm.js';
import { loadConfig } from '../project/config/load-config.js';
import { DEFAULT_CONFIG } from '../project/config/defaults.js';
import { foldersUpFrom } from '../project/paths.js';
import { writeAtomically } from '../project/user-files.js';
import { describeLayers } from '../report/facts.js';
import { barredNotice, isolationNotices } from '../review/run-notices.js';
import { errorsOutsideTests, WHOLE_FILE, type DryRun } from '../runner/dry-run.js';
import { layersOf, unknownIsolation, type Isolation } from '../runner/isolation.js';
import { openPool, type Pool } from '../runner/pool.js';
import { UNTOUCHED } from '../sandbox/sandbox.js';
import { countMutants, coverageOf, takeDryRuns, testId, testsOf } from './dry-run.js';

interface SavedDryRun {
  probeCount: number;
  dryRuns: DryRun[];
  isolation: { isOn?: boolean; exempt: string[] };
}

/** Judges Stryker's mutants by the rules of a review. Stryker starts one of these in each of its processes, inside its sandbox. */
export function createTestRunner(options: StrykerOptions, log: Pick<Logger, 'info' | 'warn'>): TestRunner {
  const sandbox = fs.realpathSync.native(process.cwd());
  const vitestConfig = (options.vitest as { configFile?: string } | undefined)?.configFile ?? null;
  const project = foldersUpFrom(sandbox).find(
    (dir) => path.resolve(dir, options.tempDirName ?? '') === path.dirname(sandbox),
  );
  let allow: Config['allow'] = DEFAULT_CONFIG.allow;
  // One process makes the dry run and all of them need its results. Stryker removes this folder when it ends.
  const tempFolder = path.resolve(options.inPlace ? options.tempDirName : sandbox);
  const dryRunFile = path.join(tempFolder, `.test-architect-${stableHash(process.ppid)}.json`);
  const open = async (workers: number, isolation?: Isolation): Promise<Pool> => {
    const own = (!options.inPlace && project) || sandbox;
    ({ allow } = await loadConfig(own));
    return openPool(
      {
        root: sandbox,
        project: own,
        config: { ...DEFAULT_CONFIG, vitestConfig, allow },
        isolation,
        strykerSwitches: true,
        omit: [dryRunFile],
      },
      workers,
    );
  };
  let pool: Promise<Pool> | undefined;
  let known: ReturnType<typeof readSavedDryRun> | undefined;
  let lastKiller: TestFile | undefined;

  return {
    capabilities: () => ({ reloadEnvironment: true }),

    async dryRun({ testFiles }) {
      const running = await (pool ??= open(
        typeof options.concurrency === 'number' ? options.concurrency : Math.min(os.availableParallelism(), 4),
      ));
      const wanted = testFiles?.map((file) => path.resolve(file));
      const files = running.first.info.testFiles.filter(
        ({ file }) => wanted?.includes(path.join(sandbox, file)) ?? true,
      );
      const probeCount = countMutants(sandbox);
      const dryRuns = await takeDryRuns(running, files, { texts: UNTOUCHED, probeCount });
      await running.onEach((runner) => (runner === running.first ? Promise.resolve() : runner.close()));
      const errors = dryRuns.flatMap(({ file, result }) =>
        errorsOutsideTests(result).map((message) => `${file.file}: ${message}`),
      );
      if (errors.length > 0) return { status: DryRunStatus.Error, errorMessage: errors.join('\n') };
      const barred = barredNotice(
        dryRuns.map((dryRun) => testFileOf(dryRun, new Set())),
        allow,
      );
      for (const notice of [...(barred ? [barred] : []), ...isolationNotices(running)]) log.warn(notice);
      log.info(`Mutants are contained ${describeLayers(layersOf(running.first.isolation))}.`);
      const { isOn, exempt } = running.first.isolation;
      writeAtomically(
        dryRunFile,
        JSON.stringify({ probeCount, dryRuns, isolation: { isOn, exempt: [...exempt] } } satisfies SavedDryRun),
      );
      return {
        status: DryRunStatus.Complete,
        tests: dryRuns.flatMap((dryRun) => testsOf(dryRun, sandbox)),
        mutantCoverage: coverageOf(dryRuns),
      };
    },

    async mutantRun({ activeMutant }): Promise<MutantRunResult> {
      known ??= readSavedDryRun(dryRunFile);
      const { first: runner } = await (pool ??= open(1, known.isolation));
      const id = Number(activeMutant.id);
      const mutant = { id: activeMutant.id, file: activeMutant.fileName } as Mutant;
      const probes = { switch: id, reach: id, mayDiffer: [id], differed: null };
      const nothing = new Map<string, never>();
      const code: Instrumented = {
        texts: UNTOUCHED as Map<string, string>,
        probeCount: known.probeCount,
        functions: nothing,
        sites: nothing,
        checkpoints: nothing,
        sources: nothing,
        mutants: new Map([[mutant.id, probes]]),
      };
      const context = { texts: {}, code, keepsSwitches: true, allow };

      let nrOfTests = 0;
      let unjudged: string | undefined;
      // Stryker sends mutants in source order, so the file that killed the last one is the likeliest to kill this one.
      for (const testFile of new Set([...(lastKiller ? [lastKiller] : []), ...known.judges])) {
        const spawns = testFile.dryRun.result.effects.includes('spawns');
        const attempt = spawns
          ? { mutant, probes, testFile, way: 'edit' as const, tests: [] }
          : planAttempt(mutant, testFile, code, false);
        if (!attempt) continue;
        const outcome =
          (attempt.way === 'warm' ? await judgeWarm(runner, attempt, context) : null) ??
          (await judgeByRealEdit(runner, attempt, context));
        nrOfTests += testFile.dryRun.result.ran.length;
        // Another file may still kill it.
        if (outcome.status === 'not-measured' || outcome.status === 'ignored') unjudged ??= outcome.note ?? '';
        if (!isDetection(outcome)) continue;
        lastKiller = testFile;
        if (outcome.status === 'timeout') return { status: MutantRunStatus.Timeout };
        const { test = testFile.dryRun.result.ran[0] ?? WHOLE_FILE } = outcome;
        const failureMessage = `${outcome.how === 'assertion' ? 'An assertion failed' : 'An error was thrown'} in ${testFile.dryRun.file.file}.`;
        return { status: MutantRunStatus.Killed, killedBy: [testId(testFile.dryRun, test)], failureMessage, nrOfTests };
      }
      // Stryker leaves a run-time error out of its score, and a runner has no other way to say so.
      return unjudged === undefined
        ? { status: MutantRunStatus.Survived, nrOfTests }
        : { status: MutantRunStatus.Error, errorMessage: unjudged };
    },

    async dispose() {
      await pool?.then(
        (opened) => opened.close(),
        () => {},
      );
    },
  };
}

function readSavedDryRun(file: string): { probeCount: number; judges: TestFile[]; isolation: Isolation } {
  const { probeCount, dryRuns, isolation } = JSON.parse(fs.readFileSync(file, 'utf8')) as SavedDryRun;
  const judges = dryRuns.map((dryRun) =>
    testFileOf(dryRun, new Set(dryRun.result.ran.filter((test) => !dryRun.unreliable.includes(test)))),
  );
  return {
    probeCount,
    judges: narrowestFirst(judges),
    isolation: { ...unknownIsolation(), isOn: isolation.isOn, exempt: new Set(isolation.exempt) },
  };
}
