import { example, testOf } from './example.js';
import type { EvidenceRule } from './rule.js';
import { uncaughtMutants } from './uncaught-mutants.js';

export const uncaughtMutant: EvidenceRule = {
  id: 'uncaught-mutant',
  criterion: 'catch_logic_inversions',
  family: 'other',
  sampled: true,
  code: 'EPI-GRN/L',
  advisory: true,
  title: 'Changed code goes unnoticed',
  why: 'A value, operator or call can change and the tests still pass. It lowers the mutation score but costs no points.',
  example: example('area', {
    subject: ['export function area(width: number, height: number) {', '  return width * height;', '}'],
    before: testOf('measures a strip one metre high', 'expect(area(4, 1)).toBe(4);'),
    after: testOf('measures a room of 4 by 3 as 12', 'expect(area(4, 3)).toBe(12);'),
  }),
  find(seen) {
    return uncaughtMutants(seen, 'other', this.id);
  },
};
