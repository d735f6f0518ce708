import { example, testOf } from './example.js';
import type { EvidenceRule } from './rule.js';
import { isNewUnfiredGuard, untakenSites } from './untaken-sites.js';
import { quote } from './wording.js';

const valid = testOf('reads a port number', "expect(parsePort('8080')).toBe(8080);");

export const untestedErrorPath: EvidenceRule = {
  id: 'untested-error-path',
  criterion: 'error_conditions_tested',
  family: 'guard',
  title: 'Error path that no test reaches',
  why: 'A throw, rejection or catch that never runs in a test runs for the first time in production.',
  example: example('parsePort', {
    subject: [
      'export function parsePort(text: string) {',
      "  if (!/^\\d+$/.test(text)) throw new Error('Not a port');",
      '  return Number(text);',
      '}',
    ],
    before: valid,
    after: [
      ...valid,
      ...testOf('refuses a port that is a word', "expect(() => parsePort('http')).toThrow('Not a port');"),
    ],
  }),
  find(seen) {
    const newGuards = new Set(
      seen.evidence.mutants.filter((mutant) => isNewUnfiredGuard(seen, mutant)).map((mutant) => mutant.siteId),
    );
    const untaken = untakenSites(seen, 'error', this.id, ({ text }) => ({
      lack: `no test reaches ${quote(text)}`,
      fix: `Add a test that reaches ${quote(text)}, and assert the error or the recovery.`,
    }));
    return untaken.map((finding) => ({ ...finding, blocksChange: newGuards.has(finding.subjectId) }));
  },
};
