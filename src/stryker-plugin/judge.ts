// Stryker has compiled its mutants in already, and the id of each serves as both its switch and its probe.
import { MutantRunStatus, type MutantRunResult } from '@stryker-mutator/api/test-runner';
import { isMissed, type Mutant, type Verdict } from '../model/mutant.js';
import { emptyInstrumented, type MutantProbes, type ProbeLayout } from '../model/probes.js';
import type { Config } from '../model/project.js';
import { testFileOf, type TestFile } from '../mutation/judge/attempt.js';
import { judgeMutants, narrowestFirst } from '../mutation/judge/judge-mutants.js';
import { NO_JOURNAL, testRef, WHOLE_FILE, type DryRun } from '../runner/dry-run.js';
import type { Pool } from '../runner/pool.js';

export type StrykerMutant = Pick<Mutant, 'id' | 'file'>;

/** What the dry run leaves for all of Stryker's processes. */
export interface Known {
  texts: [file: string, text: string][];
  layout: ProbeLayout;
  dryRuns: DryRun[];
  allow: Config['allow'];
}

/** Gives the results in the order of the mutants. */
export type JudgeSome = (pool: Pool, mutants: StrykerMutant[]) => Promise<MutantRunResult[]>;

export function judgeWith({ texts, layout, dryRuns, allow }: Known): JudgeSome {
  // Stryker's code has no probes for other processes, so a test that starts one may reach any mutant.
  const everyMutant = new Set(Array.from({ length: layout.size }, (_, id) => id));
  const judges = narrowestFirst(
    dryRuns.map((each) => {
      const testFile = testFileOf(each, new Set(each.result.ran.filter((test) => !each.unreliable.includes(test))));
      return each.result.effects.includes('spawns') ? { ...testFile, outside: everyMutant } : testFile;
    }),
  );
  const code = { ...emptyInstrumented(), texts: new Map(texts), layout };
  /** Mutants come in source order, so the file that killed the last one is the likeliest to kill the next. */
  let lastKiller: TestFile | undefined;

  return async (pool, mutants) => {
    const tried = new Map(mutants.map(({ id }): [string, Set<TestFile>] => [id, new Set()]));
    const probes = mutants.map(({ id }): [string, MutantProbes] => {
      const number = Number(id);
      return [id, { switch: number, reach: number, mayDiffer: [number], differed: null }];
    });
    const verdicts = await judgeMutants(
      mutants.map((mutant) => ({ ...mutant, span: { start: 0, end: 0 }, replacement: '' }) as Mutant),
      {
        ...{ pool, allow, journal: NO_JOURNAL, setupProbes: new Set(), realEditsOnly: false },
        code: { ...code, mutants: new Map(probes) },
        texts: {},
        keepsSwitches: true,
        judges: [...new Set([...(lastKiller ? [lastKiller] : []), ...judges])],
        // Stryker wants a test for every kill, even one at import.
        placeTest: (each, index) => testRef(each, index === WHOLE_FILE ? (each.result.ran[0] ?? index) : index),
        onAttempt: ({ mutant, testFile }) => tried.get(mutant.id)!.add(testFile),
      },
    );
    if (verdicts.length === 1 && verdicts[0]!.killedBy) lastKiller = [...tried.get(verdicts[0]!.id)!].at(-1);
    return verdicts.map((verdict) => resultOf(verdict, [...tried.get(verdict.id)!]));
  };
}

function resultOf({ status, killedBy, how, note = '' }: Verdict, tried: TestFile[]): MutantRunResult {
  const nrOfTests = tried.reduce((sum, { dryRun }) => sum + dryRun.result.ran.length, 0);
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
