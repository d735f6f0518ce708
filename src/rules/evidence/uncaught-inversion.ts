import { example, testOf } from './example.js';
import type { EvidenceRule } from './rule.js';
import { uncaughtMutants } from './uncaught-mutants.js';

export const uncaughtInversion: EvidenceRule = {
  id: 'uncaught-inversion',
  criterion: 'catch_logic_inversions',
  family: 'logic',
  sampled: true,
  title: 'Inverted logic goes unnoticed',
  why: 'The condition can be turned around and the tests still pass, so they do not pin down what it decides.',
  example: example('ticketFor', {
    subject: [
      "export const ticketFor = (name: string, isMember: boolean) => ({ name, lane: isMember ? 'fast' : 'normal' });",
    ],
    before: testOf('issues a ticket to a member', "expect(ticketFor('Ada', true).name).toBe('Ada');"),
    after: testOf('sends a member to the fast lane', "expect(ticketFor('Ada', true).lane).toBe('fast');"),
  }),
  find(seen) {
    return uncaughtMutants(seen, 'logic', this.id);
  },
};
