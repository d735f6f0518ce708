import type { Change } from '../../model/evidence.js';
import type { Place } from '../../model/source.js';

/** What a review is about. Without `--since` that is everything. */
export interface ChangeScope {
  hasFile(file: string): boolean;
  hasLine(place: Place): boolean;
  hasFunction(id: string | null): boolean;
  hasTest(id: string | null): boolean;
  isNewFunction(id: string): boolean;
}

const always = (): boolean => true;

export function scopeOfChange(change: Change | null): ChangeScope {
  if (!change) return { hasFile: always, hasLine: always, hasFunction: always, hasTest: always, isNewFunction: always };
  const lines = new Map(Object.entries(change.lines));
  const functions = new Set<string | null>([...change.changedFunctions, ...change.addedFunctions]);
  const added = new Set(change.addedFunctions);
  const tests = new Set<string | null>(change.changedTests);
  return {
    hasFile: (file) => lines.has(file),
    hasLine: ({ file, line }) => lines.get(file)?.some(([first, last]) => first <= line && line <= last) ?? false,
    hasFunction: (id) => functions.has(id),
    hasTest: (id) => tests.has(id),
    isNewFunction: (id) => added.has(id),
  };
}
