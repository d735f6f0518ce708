import { example, testOf } from './example.js';
import { gapFinding } from './mutant-gap.js';
import type { EvidenceRule } from './rule.js';
import { isDetected, isUncaught } from './verdicts.js';
import { nameFunction, nameTest } from './wording.js';

export const uncheckedFunction: EvidenceRule = {
  id: 'unchecked-function',
  criterion: 'public_functions_tested',
  family: 'body',
  sampled: true,
  title: 'Function that tests run but never check',
  why: 'It counts as covered, yet the tests still pass when its whole body is deleted.',
  example: example('cardFor', {
    subject: [
      'export const initialOf = (name: string) => name.charAt(0);',
      'export const cardFor = (name: string) => ({ name, badge: initialOf(name) });',
    ],
    before: testOf('makes a card for a guest', "expect(cardFor('Ada').name).toBe('Ada');"),
    after: testOf('makes a card for a guest', "expect(cardFor('Ada')).toEqual({ name: 'Ada', badge: 'A' });"),
  }),
  find(seen) {
    return seen.evidence.mutants.flatMap((mutant) => {
      const fn = seen.functions.get(mutant.functionId ?? '');
      if (mutant.family !== 'body' || !isUncaught(mutant) || !fn) return [];
      // A function that no effective test runs has its own finding, unless this one mutant is what was asked about.
      if (!seen.credited.functions.has(fn.id) && seen.evidence.only?.mutant === undefined) return [];
      const test = mutant.nearestTest ?? mutant.killedBy;
      return {
        ...gapFinding(seen, this.id, mutant),
        line: fn.line,
        subjectId: fn.id,
        description: `The body of ${nameFunction(fn)} can be emptied and no ${isDetected(mutant) ? 'effective ' : ''}test fails.`,
        fix: `In ${test ? nameTest(test) : 'a test that runs it'}, assert what ${nameFunction(fn)} returns or changes.`,
      };
    });
  },
};
