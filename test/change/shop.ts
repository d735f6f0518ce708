import { cli } from '../support/project.js';
import { makeRepository } from '../support/repository.js';

export const PRICE = `export function ticketPrice(age) {
  if (age < 0) throw new RangeError('An age cannot be negative');
  return age >= 18 ? 'adult' : 'child';
}
`;

export const REFUSAL_TEST = `it('refuses a negative age', () => {
  expect(() => ticketPrice(-1)).toThrow('An age cannot be negative');
});
`;

export const PRICE_TESTS = `import { expect, it } from 'vitest';
import { ticketPrice } from '../src/price.js';

it('charges an adult from 18 on', () => {
  expect(ticketPrice(18)).toBe('adult');
});
it('charges a newborn as a child', () => {
  expect(ticketPrice(0)).toBe('child');
});
${REFUSAL_TEST}`;

/** A repository whose one module is well tested on `main`. */
export function makeShop(files = {}) {
  return makeRepository({ 'src/price.js': PRICE, 'test/price.test.js': PRICE_TESTS, ...files });
}

export async function reviewJson(dir, ...args) {
  const { exitCode, stdout, stderr } = await cli(dir, [...args, '--format', 'json', '--workers', '1', '--no-cache']);
  if (stdout === '') throw new Error(stderr);
  const report = JSON.parse(stdout);
  const issues = report.categories.flatMap(({ findings }) => findings).flatMap((finding) => finding.issues);
  return { exitCode, stderr, report, issues, decision: report.result.decision };
}

export const reviewChange = (dir, depth = 'quick') => reviewJson(dir, '--since', 'main', '--depth', depth);
