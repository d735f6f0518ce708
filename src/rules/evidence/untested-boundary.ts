import { example, testOf } from './example.js';
import type { EvidenceRule } from './rule.js';
import { untakenSites } from './untaken-sites.js';

export const untestedBoundary: EvidenceRule = {
  id: 'untested-boundary',
  criterion: 'boundary_values_tested',
  family: 'boundary',
  title: 'Comparison never tested at its boundary',
  why: 'Off-by-one mistakes show only when both sides of a comparison are equal.',
  example: example('isFreezing', {
    subject: ['export const isFreezing = (celsius: number) => celsius <= 0;'],
    before: testOf('freezes well below zero', 'expect(isFreezing(-12)).toBe(true);'),
    after: testOf('freezes at exactly zero', 'expect(isFreezing(0)).toBe(true);'),
  }),
  find(seen) {
    return untakenSites(seen, 'boundary', this.id);
  },
};
