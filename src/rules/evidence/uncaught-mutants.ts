import type { Family } from '../../model/mutant.js';
import { gapFinding, describeEdit, explainGap, recheckCommand } from './mutant-gap.js';
import type { Observations } from './observations.js';
import { type EvidenceFinding, example, testOf, type EvidenceRule } from './rule.js';
import { isNewUnfiredGuard } from './untested-sites.js';
import { isUncaught, isDetected } from './verdicts.js';
import { nameFunction, nameTest } from './wording.js';

function uncaughtMutants(observed: Observations, family: Family, rule: string): EvidenceFinding[] {
  return observed.evidence.mutants
    .filter((mutant) => mutant.family === family && isUncaught(mutant))
    .map((mutant) => ({ ...gapFinding(observed, rule, mutant), blocksChange: isNewUnfiredGuard(observed, mutant) }));
}

export const uncaughtInversion: EvidenceRule = {
  id: 'uncaught-inversion',
  criterion: 'catch_logic_inversions',
  family: 'logic',
  sampled: true,
  title: 'Inverted logic goes unnoticed',
  why: 'The condition can be turned around, forced one way or stripped of an operand and the tests still pass, so they do not pin down what it decides.',
  example: example('ticketFor', {
    subject: [
      "export const ticketFor = (name: string, isMember: boolean) => ({ name, lane: isMember ? 'fast' : 'normal' });",
    ],
    before: testOf('issues a ticket to a member', "expect(ticketFor('Ada', true).name).toBe('Ada');"),
    after: testOf('sends a member to the fast lane', "expect(ticketFor('Ada', true).lane).toBe('fast');"),
  }),
  find(observed) {
    return uncaughtMutants(observed, 'logic', this.id);
  },
};

export const uncaughtBoundaryShift: EvidenceRule = {
  id: 'uncaught-boundary-shift',
  criterion: 'catch_boundary_errors',
  family: 'boundary',
  sampled: true,
  title: 'Off-by-one goes unnoticed',
  why: 'The comparison can move by one and the tests still pass.',
  example: example('fitsInCabin', {
    subject: ['export const fitsInCabin = (kilos: number) => kilos <= 8;'],
    before: testOf('lets a light bag into the cabin', 'expect(fitsInCabin(3)).toBe(true);'),
    after: testOf('lets a bag of exactly 8 kilos into the cabin', 'expect(fitsInCabin(8)).toBe(true);'),
  }),
  find(observed) {
    return uncaughtMutants(observed, 'boundary', this.id);
  },
};

export const uncaughtGuardRemoval: EvidenceRule = {
  id: 'uncaught-guard-removal',
  criterion: 'catch_removed_validation',
  family: 'guard',
  sampled: true,
  title: 'Removed guard goes unnoticed',
  why: 'A check that throws, or an early exit, can be deleted and the tests still pass, so nothing keeps it in place.',
  example: example('share', {
    subject: [
      'export function share(sweets: number, children: number) {',
      "  if (children === 0) throw new Error('Nobody to share with');",
      '  return sweets / children;',
      '}',
    ],
    before: testOf('gives one child everything', 'expect(share(6, 1)).toBe(6);'),
    after: testOf('refuses to share among nobody', "expect(() => share(6, 0)).toThrow('Nobody to share with');"),
  }),
  find(observed) {
    return uncaughtMutants(observed, 'guard', this.id);
  },
};

export const uncaughtMutant: EvidenceRule = {
  id: 'uncaught-mutant',
  criterion: 'catch_logic_inversions',
  family: 'other',
  sampled: true,
  code: 'EPI-GRN/L',
  advisory: true,
  title: 'Changed code goes unnoticed',
  why: 'A value, operator or call can change and the tests still pass. It lowers the mutation score, and costs points only where a mutation criterion has no mutants of its own.',
  example: example('area', {
    subject: ['export function area(width: number, height: number) {', '  return width * height;', '}'],
    before: testOf('measures a strip one metre high', 'expect(area(4, 1)).toBe(4);'),
    after: testOf('measures a room of 4 by 3 as 12', 'expect(area(4, 3)).toBe(12);'),
  }),
  find(observed) {
    return uncaughtMutants(observed, 'other', this.id);
  },
};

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
  find(observed) {
    return observed.evidence.mutants.flatMap((mutant) => {
      const fn = observed.functions.get(mutant.functionId ?? '');
      if (mutant.family !== 'body' || !isUncaught(mutant) || !fn) return [];
      // A function that no effective test runs has its own finding, unless this one mutant is what was asked about.
      if (!observed.credited.functions.has(fn.id) && observed.evidence.only?.mutant === undefined) return [];
      const test = mutant.nearestTest ?? mutant.killedBy;
      return {
        ...gapFinding(observed, this.id, mutant),
        line: fn.line,
        subjectId: fn.id,
        description: `The ${fn.isComponent ? 'markup' : 'body'} of ${nameFunction(fn)} can be emptied and no ${isDetected(mutant) ? 'effective ' : ''}test fails.`,
        fix: `In ${test ? nameTest(test) : 'a test that runs it'}, assert what ${nameFunction(fn)} ${fn.isComponent ? 'shows' : 'returns or changes'}.`,
      };
    });
  },
};

export const lostKill: EvidenceRule = {
  id: 'lost-kill',
  criterion: 'catch_logic_inversions',
  code: 'EPI-GRN/H',
  // It blocks by itself, and the mutant may be of any family.
  advisory: true,
  sampled: true,
  title: 'The change weakens the tests',
  why: 'The merge base caught this bug and the change does not: a test was deleted, skipped, excluded or loosened.',
  example: example('doorSign', {
    subject: ["export const doorSign = (isOpen: boolean) => (isOpen ? 'Shop open' : 'Shop closed');"],
    before: testOf('shows that the shop is open', "expect(doorSign(true)).toContain('Shop');"),
    after: testOf('shows that the shop is open', "expect(doorSign(true)).toBe('Shop open');"),
  }),
  find(observed) {
    return observed.evidence.lostKills.map(({ mutant, caughtBy }) => ({
      rule: this.id,
      file: mutant.file,
      line: mutant.line,
      anchor: mutant.id,
      mutantId: mutant.id,
      description: `Before this change, ${nameTest(caughtBy)} caught ${describeEdit(mutant)}. Now ${explainGap(observed, mutant).detail}.`,
      fix: `Restore the check that ${nameTest(caughtBy)} made, or make it in another test.`,
      command: recheckCommand(observed, mutant),
      blocksChange: true,
    }));
  },
};
