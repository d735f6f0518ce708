import { example, testOf } from './example.js';
import { describeEdit, explainGap, recheckCommand } from './mutant-gap.js';
import type { EvidenceRule } from './rule.js';
import { nameTest } from './wording.js';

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
  find(seen) {
    return seen.evidence.lostKills.map(({ mutant, caughtBy }) => ({
      rule: this.id,
      file: mutant.file,
      line: mutant.line,
      anchor: mutant.id,
      mutantId: mutant.id,
      description: `Before this change, ${nameTest(caughtBy)} caught ${describeEdit(mutant)}. Now ${explainGap(seen, mutant).detail}.`,
      fix: `Restore the check that ${nameTest(caughtBy)} made, or make it in another test.`,
      command: recheckCommand(seen, mutant),
      blocksChange: true,
    }));
  },
};
