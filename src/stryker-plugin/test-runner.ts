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
import { isDetection, juryOf, planAttempt, type Jury } from '../mutation/judge/attempt.js';
import { inOrderOfHearing } from '../mutation/judge/judge-mutants.js';
import { judgeByRealEdit } from '../mutation/judge/real-edit.js';
import { judgeWarm } from '../mutation/judge/warm.js';
import { loadConfig } from '../project/config/load-config.js';
import { DEFAULT_CONFIG } from '../project/default-config.js';
import { foldersUpFrom } from '../project/paths.js';
import { writeAtomically } from '../project/write-atomically.js';
import { describeLayers } from '../report/facts.js';
import { barredNotice, isolationNotices } from '../review/run-notices.js';
import { errorsOutsideTests, WHOLE_FILE, type Baseline } from '../runner/baseline.js';
import { layersOf, unknownIsolation, type Isolation } from '../runner/isolation.js';
import { openPool, type Pool } from '../runner/pool.js';
import { UNTOUCHED } from '../runner/stage.js';
import { countMutants, coverageOf, takeBaselines, testId, testsOf } from './dry-run.js';

interface DryRun {
  probeCount: number;
  baselines: Baseline[];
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
  let known: ReturnType<typeof readDryRun> | undefined;
  let lastKiller: Jury | undefined;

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
      const baselines = await takeBaselines(running, files, { texts: UNTOUCHED, probeCount });
      await running.onEach((runner) => (runner === running.first ? Promise.resolve() : runner.close()));
      const errors = baselines.flatMap(({ file, result }) =>
        errorsOutsideTests(result).map((message) => `${file.file}: ${message}`),
      );
      if (errors.length > 0) return { status: DryRunStatus.Error, errorMessage: errors.join('\n') };
      const barred = barredNotice(
        baselines.map((baseline) => juryOf(baseline, new Set())),
        allow,
      );
      for (const notice of [...(barred ? [barred] : []), ...isolationNotices(running)]) log.warn(notice);
      log.info(`Mutants are contained ${describeLayers(layersOf(running.first.isolation))}.`);
      const { isOn, exempt } = running.first.isolation;
      writeAtomically(
        dryRunFile,
        JSON.stringify({ probeCount, baselines, isolation: { isOn, exempt: [...exempt] } } satisfies DryRun),
      );
      return {
        status: DryRunStatus.Complete,
        tests: baselines.flatMap((baseline) => testsOf(baseline, sandbox)),
        mutantCoverage: coverageOf(baselines),
      };
    },

    async mutantRun({ activeMutant }): Promise<MutantRunResult> {
      known ??= readDryRun(dryRunFile);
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
      const court = { texts: {}, code, keepsSwitches: true, allow };

      let nrOfTests = 0;
      let unjudged: string | undefined;
      // Stryker sends mutants in source order, so the file that killed the last one is the likeliest to kill this one.
      for (const jury of new Set([...(lastKiller ? [lastKiller] : []), ...known.juries])) {
        const spawns = jury.baseline.result.effects.includes('spawns');
        const attempt = spawns
          ? { mutant, probes, jury, way: 'edit' as const, tests: [] }
          : planAttempt(mutant, jury, code, false);
        if (!attempt) continue;
        const outcome =
          (attempt.way === 'warm' ? await judgeWarm(runner, attempt, court) : null) ??
          (await judgeByRealEdit(runner, attempt, court));
        nrOfTests += jury.baseline.result.ran.length;
        // Another file may still kill it.
        if (outcome.status === 'not-measured' || outcome.status === 'ignored') unjudged ??= outcome.note ?? '';
        if (!isDetection(outcome)) continue;
        lastKiller = jury;
        if (outcome.status === 'timeout') return { status: MutantRunStatus.Timeout };
        const { test = jury.baseline.result.ran[0] ?? WHOLE_FILE } = outcome;
        const failureMessage = `${outcome.how === 'assertion' ? 'An assertion failed' : 'An error was thrown'} in ${jury.baseline.file.file}.`;
        return { status: MutantRunStatus.Killed, killedBy: [testId(jury.baseline, test)], failureMessage, nrOfTests };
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

function readDryRun(file: string): { probeCount: number; juries: Jury[]; isolation: Isolation } {
  const { probeCount, baselines, isolation } = JSON.parse(fs.readFileSync(file, 'utf8')) as DryRun;
  const juries = baselines.map((baseline) =>
    juryOf(baseline, new Set(baseline.result.ran.filter((test) => !baseline.unreliable.includes(test)))),
  );
  return {
    probeCount,
    juries: inOrderOfHearing(juries),
    isolation: { ...unknownIsolation(), isOn: isolation.isOn, exempt: new Set(isolation.exempt) },
  };
}
