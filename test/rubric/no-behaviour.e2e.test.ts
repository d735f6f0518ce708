/** @module-tag slow */
import { expect, test } from 'vitest';
import { cli, makeProject } from '../support/project.js';
import { issuesOf } from './review.js';

const PROJECT = {
  'src/ticket.js': `const issued = new Map();
export function ticketOf(name) {
  if (!issued.has(name)) issued.set(name, issued.size + 1);
  return issued.get(name);
}
`,
  'src/fee.js': 'export const lateFee = (days) => (days > 10 ? 200 : days * 20);\n',
  'src/refund.js': 'export const canRefund = (amount) => amount < 1000;\n',
  'test/ticket.test.js': `import { expect, test } from 'vitest';
import { lateFee } from '../src/fee.js';
import { ticketOf } from '../src/ticket.js';
test('gives a guest the same ticket again', () => {
  expect(ticketOf('Ana')).toEqual(ticketOf('Ana'));
});
test('charges the agreed fee', () => expect(lateFee(3)).toEqual(lateFee(3)));
`,
  'test/refund.test.js': `import fs from 'node:fs';
import { expect, test } from 'vitest';
import { canRefund } from '../src/refund.js';
test('refunds small amounts', () => {
  canRefund(999);
  expect(fs.readFileSync('src/refund.js', 'utf8')).toContain('amount < 1000');
});
`,
};

test('only the self-comparison that catches a mutant earns credit, and reading the source earns none', async () => {
  const { stdout } = await cli(makeProject(PROJECT), ['--depth', 'full', '--format', 'json', '--no-cache']);
  const review = JSON.parse(stdout);

  const testsUnder = (rule) => issuesOf(review, rule).map((issue) => issue.test);
  expect(testsUnder('self-comparison')).toEqual(['charges the agreed fee']);
  expect(testsUnder('source-text')).toEqual(['refunds small amounts']);
  expect(issuesOf(review, 'untested-function').map(({ file_path }) => file_path)).toEqual([
    'src/fee.js',
    'src/refund.js',
  ]);
  const credited = review.mutations.filter((each) => each.credited);
  expect([...new Set(credited.map(({ file_path }) => file_path))]).toEqual(['src/ticket.js']);
});
