import { closest } from 'fastest-levenshtein';
import { example, type EvidenceRule } from './rule.js';
import { quote } from './wording.js';

const waived = (comment: string): string[] => [
  `// test-architect-ignore ${comment}`,
  "test('works', () => {",
  "  expect(ping()).toBe('pong');",
  '});',
];

/** Takes the names that a waiver may give, which only the full list of rules knows. */
export function invalidWaiver(knownTargets: () => string[]): EvidenceRule {
  return {
    id: 'invalid-waiver',
    criterion: 'no_magic_values',
    code: 'STR-MAL/M',
    advisory: true,
    title: 'Waiver that waives nothing',
    why: 'A waiver needs a known rule, criterion or mutant family, and a reason that the next reader can weigh.',
    example: example('ping', {
      subject: ["export const ping = () => 'pong';"],
      before: waived('descriptive_names'),
      after: waived('descriptive_names: the uptime dashboard looks for this title'),
    }),
    find({ evidence, scope }) {
      const targets = knownTargets();
      return evidence.waivers
        .filter(({ isStrykers }) => !isStrykers)
        .filter((waiver) => scope.hasLine(waiver) && (waiver.reason === '' || !targets.includes(waiver.target)))
        .map(({ file, line, target }) => {
          const isKnown = targets.includes(target);
          return {
            rule: this.id,
            file,
            line,
            anchor: target,
            description: isKnown
              ? `The waiver of ${quote(target)} gives no reason, so it waives nothing.`
              : `The waiver names ${target === '' ? 'no' : `${quote(target)}, which is no`} rule, criterion or mutant family, so it waives nothing.`,
            fix: `Write \`// test-architect-ignore ${isKnown ? target : closest(target, targets)}: <reason>\`, or delete the comment.`,
          };
        });
    },
  };
}
