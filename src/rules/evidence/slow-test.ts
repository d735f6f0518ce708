import { example } from './example.js';
import { aboutInstability, instabilities } from './instability.js';
import type { EvidenceRule } from './rule.js';
import { errorLine, titleOf } from './wording.js';

const waiting = (limit: string): string[] => [
  "import { tmpdir } from 'node:os';",
  '',
  "test('loads the exchange rate', async () => {",
  "  expect(await loadRate(`${tmpdir()}/rate.txt`)).toBe('1.08');",
  `}${limit});`,
];

export const slowTest: EvidenceRule = {
  id: 'slow-test',
  criterion: 'isolation',
  code: 'PRA-EFF/M',
  advisory: true,
  sampled: true,
  title: 'Test that can run out of time',
  why: 'It passes when things are quick and times out on a busy machine or a cold cache.',
  example: example('loadRate', {
    subject: [
      "import { existsSync, writeFileSync } from 'node:fs';",
      'export async function loadRate(cache: string) {',
      '  const delay = existsSync(cache) ? 0 : 400;',
      "  writeFileSync(cache, '');",
      "  return new Promise((done) => setTimeout(done, delay, '1.08'));",
      '}',
    ],
    before: waiting(', 300'),
    after: waiting(''),
  }),
  find(seen) {
    return instabilities(seen, 'slow').map((found) => ({
      ...aboutInstability(seen, this.id, found),
      description: `${titleOf(found.test)} failed only by running out of time: ${errorLine(found.error)}`,
      fix: `Use fake timers in ${titleOf(found.test)}, or give it a longer limit.`,
    }));
  },
};
