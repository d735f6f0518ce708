import type { TestFileRun } from '../../model/run.js';
import { confirmTrials, countTests, runFiles, type FileTrial } from '../run-tests.js';
import { listed, shorten } from '../words.js';
import { describeFailures, lostTests, replayLastTests, type Accepted, type Phase, type PhaseInput } from './phase.js';
import { takeSnapshot } from './state.js';
import type { Refusal } from './status.js';

const goOn = (reason: string): Refusal => ({ reason, nextAction: 'refactor' });

export const refactor: Phase = async (input, runnable) => {
  const files = await runFiles(runnable, { onProgress: input.options.onProgress });
  await confirmTrials(runnable, files, input.options);
  return (
    findBrokenTests(input, files) ??
    findChangedBehaviour(await replayLastTests(input, runnable)) ??
    completeCycle(input, files)
  );
};

export function findBrokenTests({ cycle, parsed, hashes }: PhaseInput, files: TestFileRun[]): Refusal | null {
  const { last } = cycle.snapshots;
  const failures = describeFailures(files);
  if (failures) return goOn(`The refactoring broke tests that passed at GREEN: ${failures}`);

  const now = takeSnapshot(parsed, cycle, hashes, files);
  const lost = lostTests(last, now, cycle.test, files);
  if (lost.length > 0)
    return goOn(`Tests that passed at GREEN are now skipped or gone: ${listed(lost)}. Put them back.`);
  const emptied = now.written.find(
    ({ id, isEffective }) => !isEffective && last.written.some((was) => was.id === id && was.isEffective),
  );
  if (!emptied) return null;
  const title = parsed.testFiles.flatMap((file) => file.tests).find(({ id }) => id === emptied.id)?.title;
  return goOn(`"${title}" checked a value at GREEN and no longer does. Put its assertions back.`);
}

/** The old tests may crash on a renamed or moved function; only a failed assertion shows a change of behaviour. */
export function findChangedBehaviour(replay: FileTrial | null): Refusal | null {
  const contradicted = replay?.tests.find(
    ({ thrown }) => thrown?.kind === 'assertion' && !/ is not a (?:function|constructor)/.test(thrown.message),
  );
  if (!contradicted) return null;
  return goOn(
    `The behaviour changed: "${contradicted.name}", as it was at GREEN, now fails with ${shorten(contradicted.error!)}. New behaviour needs a new cycle.`,
  );
}

export function completeCycle({ cycle, changed, options }: PhaseInput, files: TestFileRun[]): Accepted {
  const { passed } = countTests(files);
  const summary = options.summary ?? (changed.length > 0 ? `Changed ${listed(changed)}` : 'None needed');
  const added = passed - (cycle.green?.passed ?? 0);
  const warnings =
    added > 0 ? [`The suite has ${added} more passing than at GREEN. A test added now was never seen to fail.`] : [];
  return {
    cycle: { ...cycle, phase: 'refactored', refactor: { changed, passed, summary }, snapshots: null },
    warnings,
  };
}
