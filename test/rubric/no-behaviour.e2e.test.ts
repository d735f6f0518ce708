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

const quickReviewOf = async (files) =>
  JSON.parse((await cli(makeProject(files), ['--depth', 'quick', '--format', 'json', '--no-cache'])).stdout);

test('the run tells a read of the source from a read of output, whatever the path is made of', async () => {
  const review = await quickReviewOf({
    'src/refund.js': PROJECT['src/refund.js'],
    'src/receipt.js': "import fs from 'node:fs';\nexport const save = (file) => fs.writeFileSync(file, 'paid');\n",
    'test/refund.test.js': `import fs from 'node:fs';
import os from 'node:os';
import { expect, test } from 'vitest';
import { save } from '../src/receipt.js';
const rule = fs.readFileSync('src/refund.js', 'utf8');
fs.writeFileSync(os.tmpdir() + '/receipt', '');
test('keeps the rule for refunds', () => expect(rule).toContain('canRefund'));
test('has no debugging statements', () => {
  for (const name of fs.readdirSync('src')) expect(fs.readFileSync('src/' + name, 'utf8')).not.toContain('debugger');
});
test('saves a receipt', () => {
  save(os.tmpdir() + '/receipt');
  expect(fs.readFileSync(os.tmpdir() + '/receipt', 'utf8')).toBe('paid');
});
`,
  });

  expect(issuesOf(review, 'source-text').map((issue) => issue.test)).toEqual([
    'keeps the rule for refunds',
    'has no debugging statements',
  ]);
  expect(review.suite).toMatchObject({ effective: 1, ineffective: 2 });
});

test('the tests that a helper declares are judged by their text', async () => {
  const review = await quickReviewOf({
    'src/fee.js': PROJECT['src/fee.js'],
    'src/refund.js': PROJECT['src/refund.js'],
    'test/shared.js': `import { expect, test } from 'vitest';
export function answers(rule) {
  test(\`\${rule.name} gives an answer\`, () => expect(rule(3)).toBeDefined());
}
export function chargesDaily(fee) {
  test('charges 20 cents for one day', () => expect(fee(1)).toBe(20));
}
export const slowTest = (title, body) => test(title, body, 9000);
export const unused = (rule) => test('is never declared', () => expect(rule(1)).toBeDefined());
`,
    'test/rules.test.js': `import { describe, expect } from 'vitest';
import { lateFee } from '../src/fee.js';
import { canRefund } from '../src/refund.js';
import { answers, chargesDaily, slowTest } from './shared.js';
describe('refunds', () => answers(canRefund));
describe('fees', () => chargesDaily(lateFee));
slowTest('charges nothing on time', () => expect(lateFee(0)).toBe(0));
`,
  });

  expect(issuesOf(review, 'weak-assertion')).toMatchObject([{ file_path: 'test/shared.js', line_number: 3 }]);
  expect(issuesOf(review, 'untested-function').map(({ file_path }) => file_path)).toEqual(['src/refund.js']);
  expect(review.suite).toMatchObject({ test_files: 1, tests: 3, effective: 1, ineffective: 1 });
});

test("an option that undoes stubs holds for its own project's tests, however the config computes it", async () => {
  const stubbing = `import { expect, test, vi } from 'vitest';
import { lateFee } from '../src/fee.js';
test('charges for a day', () => { vi.stubEnv('DESK', 'north'); expect(lateFee(1)).toBe(20); });
test('charges nothing on time', () => expect(lateFee(0)).toBe(0));
`;
  const review = await quickReviewOf({
    'src/fee.js': PROJECT['src/fee.js'],
    'vitest.config.js': `const project = (name) => ({ test: { name, include: [name + '/*'], unstubEnvs: name === 'tidy' } });
export default { test: { projects: ['tidy', 'loose'].map(project) } };`,
    'tidy/fee.test.js': stubbing,
    'loose/fee.test.js': stubbing,
  });

  const leaks = issuesOf(review).filter(({ description }) => description.includes('DESK'));
  expect(leaks.map(({ file_path }) => file_path)).toEqual(['loose/fee.test.js']);
});
