// Runs today's tests on older production code, and reads what their failures prove.
import type { Overlay, Project } from '../../../model/project.js';
import type { TestFile } from '../../../mutation/judge/attempt.js';
import { originalIndexes } from '../../../mutation/judge/read-trial.js';
import { hasHelperName, isTestMaterial, isToolConfig } from '../../../project/layout/names.js';
import { limitsFor, type ProbedCode } from '../../../runner/dry-run.js';
import type { Runner, TrialError, TrialResult } from '../../../runner/trial.js';
import { describeAct } from '../../../sandbox/acts.js';
import { BuildError } from '../../../sandbox/sandbox.js';
import type { ParsedProject } from '../../load-project.js';
import type { Diff } from '../diff.js';

/** The base's production files. Tests, their helpers and the set-up stay as they are today. */
export function baseProduction({ project }: ParsedProject, diff: Diff): Overlay {
  return new Map([...diff.baseOverlay].filter(([file]) => !servesTests(file, project)));
}

export function servesTests(file: string, { sources, tests, support }: Project): boolean {
  if (sources.includes(file)) return false;
  return (
    tests.includes(file) ||
    support.includes(file) ||
    isTestMaterial(file) ||
    hasHelperName(file) ||
    isToolConfig(file) ||
    /(?:^|\/)(?:package|tsconfig[^/]*)\.json$/.test(file)
  );
}

/** How the tests of one file did on older code, by their indexes in today's run. */
export interface OldRun {
  passed: Set<number>;
  failed: Map<number, TrialError>;
  /** Why it says nothing. */
  voidBecause?: string;
}

const STALLED: TrialError = { name: 'Error', message: 'The test never finished.', kind: 'timeout' };

export async function runOnOldCode(
  runner: Runner,
  { dryRun, effective }: TestFile,
  code: ProbedCode,
  old: Overlay,
): Promise<OldRun> {
  const nothing = (voidBecause: string): OldRun => ({ passed: new Set(), failed: new Map(), voidBecause });
  const run = (files: Overlay): Promise<TrialResult> =>
    runner.run({
      file: dryRun.file,
      // The other files keep their idle probes, which spares the host from compiling them all again.
      overlay: new Map([...(dryRun.probed ? code.texts : []), ...files]),
      probes: { layout: code.layout, usualLoopRounds: dryRun.result.loopRounds },
      ...limitsFor(dryRun, 2),
    });
  try {
    const result = await run(old);
    if (result.refused) return nothing(`The old code tried to ${describeAct(result.refused)}, and was stopped.`);
    const read = readOldRun(result, dryRun.result);
    if (result.errors.length > dryRun.result.errors.length && read.failed.size === 0 && read.passed.size > 0)
      return nothing(`On the old code, ${dryRun.file.file} fails outside its tests, as by an unhandled error.`);
    const mayBeSpoilt = runner.setup.runs || dryRun.result.effects.length > 0 || dryRun.doubted.length > 0;
    const suspects = [...read.failed.keys()].filter((test) => effective.has(test));
    if (!mayBeSpoilt || suspects.length === 0) return read;
    const control = readOldRun(await run(new Map()), dryRun.result);
    return suspects.every((test) => control.passed.has(test))
      ? read
      : nothing(`${dryRun.file.file} also failed on today's code when it was run again.`);
  } catch (error) {
    if (error instanceof BuildError) return nothing('The build command fails on the old code.');
    throw error;
  }
}

function readOldRun({ tests, stoppedIn, end }: TrialResult, today: TrialResult): OldRun {
  const originalOf = originalIndexes(tests, today.tests);
  const run: OldRun = { passed: new Set(), failed: new Map() };
  for (const { index, state, error } of tests) {
    const test = originalOf(index);
    if (test !== undefined && state === 'passed') run.passed.add(test);
    if (test !== undefined && state === 'failed' && error) run.failed.set(test, error);
  }
  if (stoppedIn !== undefined && stoppedIn >= 0 && end !== 'died') run.failed.set(stoppedIn, STALLED);
  return run;
}

const NOT_LOADED = /Cannot find (module|package)|Failed to (load|resolve)|does not provide an export|No "[^"]*" export/;
const NOT_CALLABLE = /([\w$#]+)\)?(?:\(\.\.\.\))? is not a (?:function|constructor)/;
const UNBOUND = /is not defined|before initialization/;

/**
 * Whether a failure says something about behaviour. One for want of a module, or of a name that the change adds, does
 * not. An unbound name may be the bug that was fixed, but only if the whole old code fails in the same way.
 */
export function failsByCheck({ message }: TrialError, addedNames: Set<string>, onWholeOldCode?: TrialError): boolean {
  if (NOT_LOADED.test(message) || addedNames.has(NOT_CALLABLE.exec(message)?.[1] ?? '')) return false;
  return !UNBOUND.test(message) || message === onWholeOldCode?.message;
}
