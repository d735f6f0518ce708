import { example, testOf } from './example.js';
import { aboutInstability, instabilities } from './instability.js';
import { testKey } from './reach.js';
import type { EvidenceRule } from './rule.js';
import { errorLine, titleOf } from './wording.js';

const registers = testOf('registers a member', "expect(register('Ada')).toBe(true);");

export const failsAlone: EvidenceRule = {
  id: 'fails-alone',
  criterion: 'isolation',
  sampled: true,
  title: 'Test that cannot run alone',
  why: 'Whoever runs just this test to debug it sees a failure that has nothing to do with their change.',
  example: example('isMember, register', {
    subject: [
      'const members = new Set<string>();',
      'export const register = (name: string) => members.add(name).has(name);',
      'export const isMember = (name: string) => members.has(name);',
    ],
    before: [...registers, ...testOf('knows a registered member', "expect(isMember('Ada')).toBe(true);")],
    after: [
      ...registers,
      ...testOf('knows a registered member', "register('Grace');", "expect(isMember('Grace')).toBe(true);"),
    ],
  }),
  find(seen) {
    // A test that needs another cannot run alone, whether or not this depth ran every test alone.
    const needy = instabilities(seen, 'order').filter((found) => found.relation === 'needs');
    const byTest = new Map(
      [...needy, ...instabilities(seen, 'fails-alone')].map((found) => [testKey(found.test), found]),
    );
    return [...byTest.values()].map((found) => ({
      ...aboutInstability(seen, this.id, found),
      description: `${titleOf(found.test)} fails when it runs by itself: ${errorLine(found.error)}`,
      fix: `Create what ${titleOf(found.test)} needs in its own body or in a \`beforeEach\`.`,
    }));
  },
};
