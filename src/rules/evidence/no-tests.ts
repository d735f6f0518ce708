import { example, testOf } from './example.js';
import type { EvidenceRule } from './rule.js';

export const noTests: EvidenceRule = {
  id: 'no-tests',
  criterion: 'public_functions_tested',
  code: 'STR-OMI/C',
  advisory: true,
  fatal: true,
  title: 'No tests',
  why: 'Without a test, no bug can be caught.',
  example: {
    ...example('reverse', {
      subject: ["export const reverse = (word: string) => [...word].reverse().join('');"],
      before: [],
      after: testOf('spells a word backwards', "expect(reverse('stop')).toBe('pots');"),
    }),
    before: '// There is no test file.\n',
  },
  find({ evidence: { failure } }) {
    if (failure?.kind !== 'no-tests') return [];
    return [
      {
        rule: this.id,
        file: failure.file,
        line: failure.line,
        anchor: '',
        description: failure.message,
        fix: failure.fix,
      },
    ];
  },
};
