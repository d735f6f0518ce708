import { example, testOf } from './example.js';
import type { EvidenceRule } from './rule.js';
import { uncaughtMutants } from './uncaught-mutants.js';

export const uncaughtGuardRemoval: EvidenceRule = {
  id: 'uncaught-guard-removal',
  criterion: 'catch_removed_validation',
  family: 'guard',
  sampled: true,
  title: 'Removed validation goes unnoticed',
  why: 'The guard can be deleted and the tests still pass, so nothing keeps it in place.',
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
  find(seen) {
    return uncaughtMutants(seen, 'guard', this.id);
  },
};
