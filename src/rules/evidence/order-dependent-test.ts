import { example, testOf } from './example.js';
import { aboutInstability, instabilities } from './instability.js';
import type { EvidenceRule } from './rule.js';
import { errorLine, nameTest, titleOf } from './wording.js';

const tests = (setUp: string[]): string[] => [
  ...testOf('starts with nobody waiting', ...setUp, 'expect(queue.names).toEqual([]);'),
  ...testOf('keeps a name that joins', ...setUp, "queue.join('Ada');", "expect(queue.names).toEqual(['Ada']);"),
];

export const orderDependentTest: EvidenceRule = {
  id: 'order-dependent-test',
  criterion: 'no_order_dependency',
  sampled: true,
  title: 'Test that depends on order',
  why: 'Its result depends on what another test left behind, so adding, moving or filtering tests breaks it.',
  example: example('Queue', {
    subject: [
      'export class Queue {',
      '  names: string[] = [];',
      '  join(name: string) {',
      '    this.names.push(name);',
      '  }',
      '}',
    ],
    before: ['const queue = new Queue();', ...tests([])],
    after: tests(['const queue = new Queue();']),
  }),
  find(seen) {
    return instabilities(seen, 'order').map((found) => {
      const name = titleOf(found.test);
      const other = found.other ? nameTest(found.other) : 'other tests';
      const breaks = found.relation === 'breaks';
      return {
        ...aboutInstability(seen, this.id, found),
        description: `${name} fails ${breaks ? 'when it runs' : 'unless it runs'} after ${other}: ${errorLine(found.error)}`,
        fix: breaks
          ? `Undo what ${other} changed in an \`afterEach\`, or give ${name} fresh state.`
          : `Make ${name} set up for itself what it now takes from ${other}.`,
      };
    });
  },
};
