import { eachTest, example, type TestRule } from './rule.js';
import { POSTAGE } from './subjects.js';

export const duplicateName: TestRule = {
  id: 'duplicate-name',
  criterion: 'descriptive_names',
  title: 'Two tests with one name',
  why: 'A failure cannot be traced to its test, and neither test can be run by name.',
  example: example(
    POSTAGE,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBe(4);
});

it('charges the flat rate for a light parcel', () => {
  expect(postage(500)).toBe(4);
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
    const first = tests.find(
      (other) =>
        other.title === test.title &&
        other.kind !== 'skipped' &&
        other.computedSuiteAt === test.computedSuiteAt &&
        other.describePath.join('\n') === test.describePath.join('\n'),
    )!;
    if (first === test || test.titleIsComputed) return undefined;
    return {
      description: `The test at line ${first.line} has the same name in the same suite.`,
      fix: `Rename "${test.title}" to say how this case differs.`,
    };
  }),
};
