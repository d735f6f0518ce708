/** @module-tag slow */
import { describe, expect, it } from 'vitest';
import { commit, edit } from '../support/repository.js';
import { makeShop, PRICE_TESTS, reviewChange } from './shop.js';

const GROUP = `export function groupRate(size) {
  if (size === 0) throw new RangeError('A group needs a member');
  return size >= 10 ? 'group' : 'single';
}
`;
const GROUP_HEAD = "import { expect, it } from 'vitest';\nimport { groupRate } from '../src/group.js';\n";
const groupTests = (large) => `${GROUP_HEAD}
it('gives the group rate to ${large} people', () => {
  expect(groupRate(${large})).toBe('group');
});
it('gives the single rate to a couple', () => {
  expect(groupRate(2)).toBe('single');
});
`;
const THOROUGH_TESTS = `${groupTests(10)}it('refuses an empty group', () => {
  expect(() => groupRate(0)).toThrow('A group needs a member');
});
`;

describe('--since', () => {
  it('approves well-tested new code in a repository full of old debt, and mutates that code alone', async () => {
    const dir = makeShop({
      'src/legacy.js':
        "export function refund(days) {\n  if (days > 30) throw new Error('Too late');\n  return days < 7;\n}\nexport const a = () => 1;\nexport const b = () => 2;\n",
      'test/price.test.js': PRICE_TESTS.replaceAll(/\.toBe\(.*\)/g, '.toBeDefined()'),
    });
    commit(dir, { 'src/group.js': GROUP, 'test/group.test.js': THOROUGH_TESTS });

    const { exitCode, decision, report } = await reviewChange(dir, 'standard');

    expect({ exitCode, decision }).toEqual({ exitCode: 0, decision: 'APPROVED' });
    expect(new Set(report.mutations.map(({ engine, file_path }) => `${engine} ${file_path}`))).toEqual(
      new Set(['ts-morph src/group.js', 'stryker src/group.js']),
    );
  });

  it('blocks new code with an untested guard and boundary, and names both', async () => {
    const dir = makeShop();
    edit(dir, { 'src/group.js': GROUP, 'test/group.test.js': groupTests(25) });

    const { exitCode, issues } = await reviewChange(dir);

    expect(exitCode).toBe(1);
    expect(issues.map(({ rule, line_number }) => `${rule}:${line_number}`)).toEqual(
      expect.arrayContaining(['uncaught-guard-removal:2', 'uncaught-boundary-shift:3']),
    );
  });

  it('blocks a new function that no test imports', async () => {
    const dir = makeShop();
    edit(dir, { 'src/group.js': GROUP });

    const { issues } = await reviewChange(dir);

    expect(issues).toContainEqual(
      expect.objectContaining({ rule: 'untested-function', file_path: 'src/group.js', priority: 'critical' }),
    );
  });

  it('approves a one-line change whose only survivor is equivalent', async () => {
    const older = (body) => `export function older(first, second) {\n  return ${body};\n}\n`;
    const test =
      "import { expect, it } from 'vitest';\nimport { older } from '../src/older.js';\nit('picks the higher of two ages', () => {\n  expect([older(31, 45), older(45, 31)]).toEqual([45, 45]);\n});\n";
    const dir = makeShop({ 'src/older.js': older('Math.max(first, second)'), 'test/older.test.js': test });
    commit(dir, { 'src/older.js': older('first > second ? first : second') });

    const { decision, report } = await reviewChange(dir);

    expect(decision).toBe('APPROVED');
    expect(report.mutations.filter(({ status }) => status === 'survived').map(({ family }) => family)).toEqual([
      'boundary',
    ]);
  });

  it('has nothing to review in a change to docs', async () => {
    const dir = makeShop();
    commit(dir, { 'README.md': '# Tickets\n' });

    const { exitCode, stderr, report } = await reviewChange(dir);

    expect({ exitCode, stderr, ...report.result }).toMatchObject({
      exitCode: 0,
      stderr: '',
      score: null,
      decision: 'APPROVED',
    });
  });
});

it('finds the old test that a new one breaks, and does not trace the order faults of old tests', async () => {
  const old = `import { expect, it } from 'vitest';
import { ticketPrice } from '../src/price.js';
const ages = {};
it('prices a guest of 30', () => { ages.guest = 30; expect(ticketPrice(ages.guest)).toBe('adult'); });
it('prices that guest again', () => { expect(ticketPrice(ages.guest)).toBe('adult'); });
it('prices a host without an age as a child', () => { expect(ticketPrice(ages.host)).toBe('child'); });
`;
  const dir = makeShop({ 'test/guests.test.js': old });
  const added = "it('prices a host of 40', () => { ages.host = 40; expect(ticketPrice(ages.host)).toBe('adult'); });\n";
  commit(dir, { 'test/guests.test.js': old + added });

  const { issues } = await reviewChange(dir);

  const inOrder = issues.filter(({ rule }) => rule === 'order-dependent-test');
  expect(inOrder.map(({ line_number, priority }) => [line_number, priority])).toEqual([[6, 'critical']]);
});

it('blames an edited hook for the order fault that it causes, and not for one that was there', async () => {
  const guests = (hook) => `import { beforeEach, expect, it } from 'vitest';
import { ticketPrice } from '../src/price.js';
const ages = {};
beforeEach(() => { ${hook} });
it('prices a guest of 30', () => { ages.guest = 30; expect(ticketPrice(ages.guest)).toBe('adult'); });
it('prices that guest again', () => { expect(ticketPrice(ages.guest)).toBe('adult'); });
it('prices a host without an age as a child', () => { expect(ticketPrice(ages.host)).toBe('child'); });
it('prices a host of 40', () => { ages.host = 40; expect(ticketPrice(ages.host)).toBe('adult'); });
`;
  const dir = makeShop({ 'test/guests.test.js': guests('delete ages.host;') });
  commit(dir, { 'test/guests.test.js': guests('delete ages.cook;') });

  const { issues, decision } = await reviewChange(dir);

  const blocking = issues.filter(({ rule, priority }) => rule === 'order-dependent-test' && priority === 'critical');
  expect([decision, blocking.map(({ line_number }) => line_number)]).toEqual(['IMPROVE', [7]]);
});
