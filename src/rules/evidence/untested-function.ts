import { example, testOf } from './example.js';
import { isKnown } from './observe.js';
import type { EvidenceRule } from './rule.js';
import { capitalised, nameFunction } from './wording.js';

const upper = testOf('shouts in capitals', "expect(shout('Fire')).toBe('FIRE');");

export const untestedFunction: EvidenceRule = {
  id: 'untested-function',
  criterion: 'public_functions_tested',
  title: 'Public function without a test',
  why: 'Callers rely on it, and it can break in any way without a test failing.',
  example: example('shout, whisper', {
    subject: [
      'export const shout = (text: string) => text.toUpperCase();',
      'export const whisper = (text: string) => text.toLowerCase();',
    ],
    before: upper,
    after: [...upper, ...testOf('whispers in small letters', "expect(whisper('Fire')).toBe('fire');")],
  }),
  find(seen) {
    if (!seen.evidence.run) return [];
    return [...seen.functions.values()]
      .filter(
        (fn) =>
          fn.isPublic && seen.scope.hasFunction(fn.id) && !seen.credited.functions.has(fn.id) && isKnown(seen, fn),
      )
      .map((fn) => ({
        rule: this.id,
        file: fn.file,
        line: fn.line,
        anchor: fn.id,
        subjectId: fn.id,
        description: seen.byAny.functions.has(fn.id)
          ? `${capitalised(nameFunction(fn))} runs only in tests that fail or have no effective check.`
          : `No test runs ${nameFunction(fn)}.`,
        fix: `Call ${nameFunction(fn)} in a test and assert what it returns or changes.`,
        blocksChange: seen.scope.isNewFunction(fn.id),
      }));
  },
};
