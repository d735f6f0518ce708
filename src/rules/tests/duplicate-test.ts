import { eachTest, example, type TestRule } from './rule.js';
import { POSTAGE } from './subjects.js';

export const duplicateTest: TestRule = {
  id: 'duplicate-test',
  criterion: 'appropriate_dry',
  title: 'Copy of another test',
  why: 'The copy catches nothing new. Often it was meant to test another case and was never edited.',
  example: example(
    POSTAGE,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBe(4);
});

it('still charges the flat rate at 500 grams', () => {
  expect(postage(200)).toBe(4);
});`,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBe(4);
});

it('still charges the flat rate at 500 grams', () => {
  expect(postage(500)).toBe(4);
});`,
  ),
  find: eachTest(['effective'], (test, { tests }) => {
    const first = tests.find((other) => other.copyHash === test.copyHash && other.kind === 'effective')!;
    if (first === test) return undefined;
    return {
      description: `Its body is that of "${first.title}" at line ${first.line}.`,
      fix: `Change "${test.title}" to test what its title says, or delete it.`,
    };
  }),
};
