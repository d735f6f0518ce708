// Which uncaught mutants a whole run may fail on, though no trial did.
import type { Mutant } from '../../model/mutant.js';
import type { Instrumented } from '../../model/probes.js';
import type { TestFileRef } from '../../model/project.js';
import { allProbesHit } from '../../runner/dry-run.js';
import { partOf } from '../../runner/parts.js';
import type { Runner } from '../../runner/trial.js';
import type { Attempt, MutantPlan, TestFile } from './attempt.js';

/** The attempts in which one uncaught mutant could differ. */
export type Suspect = [Attempt, ...Attempt[]];

interface SharedProcess {
  testFiles: TestFile[];
  /** The probes that its files hit when all run in one go. Null when that run broke off. */
  hit: Set<number> | null;
}

/** The files that share a process with one of these, unless there is only the one. */
export function companyOf({ parts, info }: Runner, testFiles: TestFile[]): TestFileRef[] {
  const shared = new Set(
    testFiles
      .map(({ dryRun }) => partOf(parts, dryRun.file).part)
      .filter(({ ready }) => ready.sharesProcess && ready.info.testFiles.length > 1),
  );
  return shared.size > 0 ? info.testFiles.filter((file) => shared.has(partOf(parts, file).part)) : [];
}

export async function suspectsAmong(
  uncaught: [Mutant, MutantPlan][],
  runner: Runner,
  judges: TestFile[],
  code: Instrumented,
): Promise<Suspect[]> {
  const accompanied = new Set(judges.filter((testFile) => companyOf(runner, [testFile]).length > 0));
  let processes: SharedProcess[] | undefined;
  const suspects: Suspect[] = [];
  for (const [mutant, plan] of uncaught) {
    const differing = plan.filter(({ way }) => way !== 'none');
    const attempts = differing.filter(({ testFile }) => runner.setup.canFailRun || accompanied.has(testFile));
    if (attempts.length === 0) {
      processes ??= await probeSharedProcesses(runner, [...accompanied], code);
      attempts.push(...processes.flatMap((each) => attemptInCompany(mutant, each, code) ?? []));
    }
    if (attempts.length > 0) suspects.push(attempts as Suspect);
  }
  return suspects;
}

/** What an earlier file left behind may lead a test to code, or to a value, that it does not meet alone. */
function attemptInCompany(mutant: Mutant, { testFiles, hit }: SharedProcess, code: Instrumented): Attempt | null {
  const probes = code.mutants.get(mutant.id);
  if (!probes || (hit && !probes.mayDiffer.some((probe) => hit.has(probe)))) return null;
  const loaded = code.sources.get(mutant.file)?.loaded ?? -1;
  const testFile = testFiles.find(({ hits }) => hits.has(loaded)) ?? testFiles[0]!;
  const seen = hit
    ? { differsInCompany: probes.differed === null || hit.has(probes.differed) }
    : { isUnreached: true as const };
  return { mutant, probes, testFile, way: 'edit', tests: [], ...seen };
}

async function probeSharedProcesses(runner: Runner, judges: TestFile[], code: Instrumented): Promise<SharedProcess[]> {
  const processes: SharedProcess[] = [];
  for (const part of runner.parts) {
    const testFiles = judges.filter(({ dryRun }) => partOf(runner.parts, dryRun.file).part === part);
    if (testFiles.length === 0) continue;
    const result = await runner.run({
      file: testFiles[0]!.dryRun.file,
      company: 'all',
      overlay: code.texts,
      probes: { layout: code.layout, observe: true },
      permit: 'unmutated',
      extraMemoryMb: testFiles.reduce((sum, { dryRun }) => sum + dryRun.result.memoryMb, 0),
    });
    processes.push({ testFiles, hit: result.end === 'done' ? allProbesHit(result) : null });
  }
  return processes;
}
