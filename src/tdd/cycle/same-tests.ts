import type { TestFileRun } from '../../model/run.js';
import { failuresOf } from '../failures.js';
import type { FileTrial } from '../run-tests.js';
import { listed, shorten } from '../words.js';
import { tryFile } from './cycle-project.js';
import type { PhaseInput } from './phase.js';
import type { Snapshot } from './state.js';

/** Why the suite is not green; null when it is. */
export function describeFailures(runs: TestFileRun[]): string | null {
  const failures = runs
    .flatMap(failuresOf)
    .map(({ file, line, text }) => `${file}${line ? `:${line}` : ''} ${shorten(text, 300)}`);
  return failures.length > 0 ? listed(failures) : null;
}

/** A filter for the names that are not among these. Each of these accounts for one name only, since titles may repeat. */
function notAmong(names: string[] = []): (name: string) => boolean {
  const left = new Map<string, number>();
  for (const name of names) left.set(name, (left.get(name) ?? 0) + 1);
  return (name) => left.set(name, (left.get(name) ?? 0) - 1).get(name)! < 0;
}

/** Tests that passed before and are now skipped or gone. One that moved to another file, or kept its body under a new title, is neither. */
export function lostTests(before: Snapshot, now: Snapshot, test: string, runs: TestFileRun[]): string[] {
  // A test that moves beside its namesake may take a new title, so any title of a file that gained a test may be its own.
  const arrivals = Object.entries(now.passing).flatMap(([file, names]) =>
    names.length > (before.passing[file]?.length ?? 0) ? names : names.filter(notAmong(before.passing[file])),
  );
  const hasNotMoved = notAmong(arrivals);
  return Object.entries(before.passing).flatMap(([file, names]) => {
    const gone = names.filter(notAmong(now.passing[file])).filter(hasNotMoved);
    // Titles may also hold a date or a random value, and differ on every run.
    const keptItsCount = (now.passing[file]?.length ?? 0) >= names.length;
    const keptItsBodies =
      file !== test ||
      before.written.every(({ id, bodyHash }) =>
        now.written.some((each) => each.id === id || each.bodyHash === bodyHash),
      );
    const skipped = runs
      .filter((run) => run.file === file)
      .flatMap(({ tests }) => tests.filter(({ state }) => state === 'skipped'));
    const lost =
      keptItsCount && keptItsBodies ? gone.filter((name) => skipped.some((each) => each.name === name)) : gone;
    return lost.map((name) => `"${name}" (${file})`);
  });
}

/** Runs the cycle's test file as the last phase left it against today's code. Null when it has not been edited since. */
export function replayLastTests({ cycle, runnable, changed }: PhaseInput): Promise<FileTrial> | null {
  const texts = Object.entries(cycle.snapshots.last.texts).filter(
    ([file, text]) => file !== cycle.impl && text !== null && changed.includes(file),
  );
  return texts.length > 0 ? tryFile(runnable, cycle.test, new Map(texts)) : null;
}
