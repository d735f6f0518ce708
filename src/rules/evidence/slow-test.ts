import { example } from './example.js';
import { aboutInstability, instabilities } from './instability.js';
import type { EvidenceRule } from './rule.js';
import { errorLine, oneLine } from './wording.js';

const waiting = (limit: string): string[] => [
  "test('brews a cup of tea', async () => {",
  "  expect(await brew('tea')).toBe('hot tea');",
  `}${limit});`,
];

export const slowTest: EvidenceRule = {
  id: 'slow-test',
  criterion: 'isolation',
  code: 'PRA-EFF/M',
  advisory: true,
  sampled: true,
  title: 'Test that can run out of time',
  why: 'It passes on a quiet machine and times out on a busy one.',
  example: example('brew', {
    subject: ['export const brew = (drink: string) => new Promise((done) => setTimeout(done, 50, `hot ${drink}`));'],
    before: waiting(', 55'),
    after: waiting(''),
  }),
  find(seen) {
    return instabilities(seen, 'slow').map((found) => ({
      ...aboutInstability(seen, this.id, found),
      description: `"${oneLine(found.test.name)}" failed only by running out of time: ${errorLine(found.error)}`,
      fix: `Use fake timers in "${oneLine(found.test.name)}", or give it a longer limit.`,
    }));
  },
};
