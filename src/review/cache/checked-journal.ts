import { stableHash } from '../../model/stable-hash.js';
import type { Journal } from '../../runner/dry-run.js';
import type { Input } from '../../sandbox/inputs.js';
import type { StateOf } from './input-states.js';

/** The shared inputs at one moment: those of the step before, and some more. */
interface Step {
  before: string | null;
  added: Input[];
  state: string;
}

export interface CheckedJournal extends Journal {
  /** The inputs of the results that it has given. */
  recalled: Set<Input>;
}

/**
 * Keeps each result with the shared inputs that had been read when it came, and gives it only while they are unchanged.
 * A mutant may read what the unmutated code never does, so they cannot be a part of its key.
 */
export function checkedJournal(journal: Journal, shared: Set<Input>, stateOf: StateOf): CheckedJournal {
  const recalled = new Set<Input>();
  const checked = new Map<string, boolean>();
  let last: { id: string | null; size: number; isKnown: boolean } = { id: null, size: 0, isKnown: true };

  const holds = (newest: string | null): boolean => {
    const steps: [string, Step | undefined][] = [];
    let id = newest;
    for (; id !== null && !checked.has(id); id = steps.at(-1)![1]?.before ?? null) steps.push([id, journal.get(id)]);
    let isSame = id === null || checked.get(id)!;
    for (const [each, step] of steps.reverse()) {
      checked.set(each, (isSame &&= step !== undefined && stateOf(step.added) === step.state));
      if (isSame) for (const input of step!.added) recalled.add(input);
    }
    return isSame;
  };
  const catchUp = (): void => {
    const added = [...shared].slice(last.size).sort();
    const state = stateOf(added);
    const id = stableHash('inputs', String(last.id), String(state), added.join('\0'));
    if (state !== null && !journal.get(id)) journal.set(id, { before: last.id, added, state } satisfies Step);
    last = { id, size: shared.size, isKnown: state !== null };
  };

  return {
    recalled,
    get<Value>(key: string) {
      const [value, step] = journal.get<[Value, string | null]>(key) ?? [];
      return step !== undefined && holds(step) ? value : undefined;
    },
    set(key, value) {
      if (last.isKnown && shared.size > last.size) catchUp();
      if (last.isKnown) journal.set(key, [value, last.id]);
    },
  };
}
