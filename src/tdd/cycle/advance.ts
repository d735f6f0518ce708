import { inspect } from 'node:util';
import { UserError } from '../../model/user-error.js';
import { resolveRoot } from '../../project/root.js';
import { checkOptions } from '../../review/options.js';
import { PHASE_OPTIONS, type PhaseOptions } from '../options.js';
import { recordEvidence } from './evidence-row.js';
import { green } from './green.js';
import { withCycleProject, type Phase } from './phase.js';
import { red } from './red.js';
import { refactor } from './refactor.js';
import { changedFiles, findState, hashFiles, isOpen, refuseIfOvertaken, writeState, type Cycle } from './state.js';
import { blocked, howItRuns, outOfOrder, statusOf, testCommand, type CycleStatus } from './status.js';

export type PhaseName = 'red' | 'green' | 'refactor';

/** RED may be repeated, for a test that was not quite right. */
const PHASES: Record<PhaseName, { judge: Phase; follows: Cycle['phase'][] }> = {
  red: { judge: red, follows: ['started', 'red'] },
  green: { judge: green, follows: ['red'] },
  refactor: { judge: refactor, follows: ['green'] },
};

/** Judges the next phase of the open cycle by running the tests. A refused phase records nothing. */
export async function advanceCycle(phase: PhaseName, options: PhaseOptions = {}): Promise<CycleStatus> {
  if (!Object.hasOwn(PHASES, phase))
    throw new UserError(`There is no phase ${inspect(phase)}.`, "Give 'red', 'green' or 'refactor'.");
  checkOptions(options, PHASE_OPTIONS);
  const root = resolveRoot(options.dir ?? '.');
  const state = findState(root, options.slug);
  const cycle = state?.cycles.at(-1);
  if (!state || !cycle) return blocked(outOfOrder(phase, undefined));
  const { judge, follows } = PHASES[phase];
  if (!isOpen(cycle) || !follows.includes(cycle.phase))
    return blocked(outOfOrder(phase, cycle), statusOf(state.slug, cycle));

  const hashes = await hashFiles(root, cycle);
  const filesModified = changedFiles(cycle.snapshots.start.hashes, hashes);
  const changed = changedFiles(cycle.snapshots.last.hashes, hashes);
  const { current, result } = await withCycleProject(
    root,
    cycle,
    phase === 'red' ? { ...options, workers: 1 } : options,
    async (runnable) => {
      const current = { ...cycle, filesModified, ...howItRuns(runnable.project.testSetup, cycle.test) };
      return { current, result: await judge({ cycle: current, parsed: runnable, hashes, changed, options }, runnable) };
    },
  );
  if ('reason' in result) return blocked(result, attempted(phase, state.slug, current, result.reason));

  refuseIfOvertaken(root, state.slug, state);
  // The row comes first: writing it again is harmless, while a finished cycle could not write it later.
  recordEvidence(root, state.slug, result.cycle);
  writeState(root, state.slug, [...state.cycles.slice(0, -1), result.cycle], state.createdAt);
  return statusOf(state.slug, result.cycle, result.warnings);
}

/** The refused phase's own section says what was tried. */
function attempted(phase: PhaseName, slug: string, cycle: Cycle, reason: string): CycleStatus {
  const { impl, test, filesModified } = cycle;
  const status = statusOf(slug, cycle);
  const touched = (file: string): boolean => filesModified.includes(file);
  if (phase === 'red')
    return {
      ...status,
      red: {
        testWritten: touched(test),
        command: testCommand(cycle, [test]),
        failedForExpectedReason: false,
        evidence: reason,
      },
    };
  const command = testCommand(cycle);
  if (phase === 'green')
    return { ...status, green: { implementationChanged: touched(impl), command, passed: false, evidence: reason } };
  return { ...status, refactor: { performed: true, command, passed: false, summary: reason } };
}
