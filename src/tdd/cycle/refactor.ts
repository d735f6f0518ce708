import { countTests, runFiles } from '../run-tests.js';
import { listed, shorten } from '../words.js';
import { describeFailures, lostTests, replayLastTests, type Phase } from './phase.js';
import { takeSnapshot } from './state.js';
import type { Refusal } from './status.js';

const goOn = (reason: string): Refusal => ({ reason, nextAction: 'refactor' });

export const refactor: Phase = async (input) => {
  const { cycle, runnable, hashes, changed, options } = input;
  const { last } = cycle.snapshots;
  const files = await runFiles(runnable, { onProgress: options.onProgress });
  const failures = describeFailures(files);
  if (failures) return goOn(`The refactoring broke tests that passed at GREEN: ${failures}`);

  const now = takeSnapshot(runnable, cycle, hashes, files);
  const lost = lostTests(last, now, cycle.test, files);
  if (lost.length > 0)
    return goOn(`Tests that passed at GREEN are now skipped or gone: ${listed(lost)}. Put them back.`);
  const emptied = now.written.find(
    ({ id, isEffective }) => !isEffective && last.written.some((was) => was.id === id && was.isEffective),
  );
  if (emptied) {
    const title = runnable.testFiles.flatMap((file) => file.tests).find(({ id }) => id === emptied.id)?.title;
    return goOn(`"${title}" checked a value at GREEN and no longer does. Put its assertions back.`);
  }
  // The old tests may crash on a renamed or moved function; only a failed assertion shows a change of behaviour.
  const contradicted = (await replayLastTests(input))?.tests.find(
    ({ thrown }) => thrown?.kind === 'assertion' && !/ is not a (?:function|constructor)/.test(thrown.message),
  );
  if (contradicted) {
    return goOn(
      `The behaviour changed: "${contradicted.name}", as it was at GREEN, now fails with ${shorten(contradicted.error!)}. New behaviour needs a new cycle.`,
    );
  }

  const summary = options.summary ?? (changed.length > 0 ? `Changed ${listed(changed)}` : 'None needed');
  const added = countTests(files).passed - (cycle.green?.passed ?? 0);
  const warnings =
    added > 0 ? [`The suite has ${added} more passing than at GREEN. A test added now was never seen to fail.`] : [];
  return {
    cycle: {
      ...cycle,
      phase: 'refactored',
      refactor: { changed, passed: countTests(files).passed, summary },
      snapshots: null,
    },
    warnings,
  };
};
