import type { Finding, RuleInfo } from '../../model/finding.js';
import type { Place } from '../../model/source.js';
import { example, testOf, type EvidenceRule } from './rule.js';
import { at, counted } from './wording.js';

/** Each uncaught mutant has its own issue. This points to them from a criterion that has no mutants of its own. */
export const poorMutationScore: RuleInfo & Pick<EvidenceRule, 'sampled'> = {
  id: 'poor-mutation-score',
  criterion: 'catch_logic_inversions',
  code: 'EPI-GRN/L',
  advisory: true,
  sampled: true,
  title: 'Many mutants go uncaught',
  why: 'A mutation criterion with no mutants of its family is scored on all mutants, and this is listed under each one that loses points so.',
  example: example('total', {
    subject: ['export const total = (price: number, count: number, tip: number) => price * count + tip;'],
    before: testOf('charges the price of one dish', 'expect(total(12, 1, 0)).toBe(12);'),
    after: testOf('charges 39 for three dishes and a tip', 'expect(total(12, 3, 3)).toBe(39);'),
  }),
};

export function poorMutationScoreIn(criterion: string, first: Place, uncaught: number): Finding {
  return {
    rule: poorMutationScore.id,
    file: first.file,
    line: first.line,
    anchor: criterion,
    description: `\`${criterion}\` has no mutants of its own, so it loses points for ${counted(uncaught, 'uncaught mutant')} of other kinds.`,
    fix: `Catch the mutants that are listed under the other criteria, starting at ${at(first)}.`,
  };
}
