// A package may refuse or ignore a value only because an earlier trial gave it another. The control run cannot show that.
import { sameStates } from '../../runner/dry-run.js';
import type { TrialResult } from '../../runner/trial.js';
import type { TestFile } from './attempt.js';

interface Known {
  /** The calls that unmutated runs make. */
  usual: Set<string>;
  /** Neighbours that get other values in each unmutated run, such as random ids, while the tests pass. */
  takeAnything: Set<string>;
}

const knownOf = new WeakMap<TestFile, Known>();

const keeperOf = (call: string): string => call.split(' ')[0]!;

/** Whether a kill in a warm worker needs a new process to confirm it. */
export async function mayBePackagesDoing(
  { tests, errors, handed = [] }: TrialResult,
  control: TrialResult,
  repeatControl: () => Promise<TrialResult>,
  testFile: TestFile,
): Promise<boolean> {
  if ([...errors, ...tests.map(({ error }) => error)].some((error) => error?.inPackage)) return true;
  if (!knownOf.has(testFile)) knownOf.set(testFile, { usual: new Set(), takeAnything: new Set() });
  const { usual, takeAnything } = knownOf.get(testFile)!;
  for (const call of control.handed ?? []) usual.add(call);
  const newIn = (calls: string[]): string[] => calls.filter((call) => !usual.has(call)).map(keeperOf);
  const isNeighbour = (id: string): boolean =>
    testFile.dryRun.keepers!.some((each) => each.id === id && each.isNeighbour);

  const suspects = newIn(handed).filter((id) => !takeAnything.has(id));
  if (suspects.length === 0 || !suspects.every(isNeighbour)) return suspects.length > 0;
  const again = await repeatControl();
  if (sameStates(again, control)) for (const id of newIn(again.handed ?? []).filter(isNeighbour)) takeAnything.add(id);
  return suspects.some((id) => !takeAnything.has(id));
}
