import type { Finding, RuleInfo } from '../../model/finding.js';
import { example, testOf } from './rule.js';
import { counted } from './wording.js';

const LINES_SHOWN = 10;

/** Ineffective tests cost points under two criteria. Each has its own issue under the first; this points to them from the second. */
export const unverifiedBehavior: RuleInfo = {
  id: 'unverified-behavior',
  criterion: 'behavior_not_implementation',
  code: 'EPI-FAL/M',
  advisory: true,
  title: 'Tests that verify no behaviour',
  why: 'A hollow or weak test says nothing about what the code does, so it also counts against the design of the suite.',
  example: example('initials', {
    subject: ["export const initials = (name: string) => name.replace(/[^A-Z]/g, '');"],
    before: testOf('shortens a name to its initials', "expect(initials('Ada Lovelace')).toBeDefined();"),
    after: testOf('shortens a name to its initials', "expect(initials('Ada Lovelace')).toBe('AL');"),
  }),
};

/** Takes the first line of each ineffective test in the file, in order. */
export function unverifiedBehaviorIn(file: string, lines: number[]): Finding {
  const shown = `${lines.slice(0, LINES_SHOWN).join(', ')}${lines.length > LINES_SHOWN ? ', …' : ''}`;
  return {
    rule: unverifiedBehavior.id,
    file,
    line: lines[0] ?? 1,
    anchor: '',
    description: `${file} has ${counted(lines.length, 'test')} with no effective check (${lines.length === 1 ? 'line' : 'lines'} ${shown}).`,
    fix: 'Assert the exact value that the code returns or changes. Each test has its own issue under `no_trivial_tests`.',
  };
}
