import { example, testOf } from './example.js';
import type { EvidenceRule } from './rule.js';
import { uncaughtMutants } from './uncaught-mutants.js';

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
  find(seen) {
    return uncaughtMutants(seen, 'boundary', this.id);
  },
};
