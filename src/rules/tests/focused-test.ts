import { code, example, type TestRule } from './rule.js';
import { POSTAGE } from './subjects.js';

export const focusedTest: TestRule = {
  id: 'focused-test',
  criterion: 'proper_scoping',
  title: 'Focused test',
  why: '`.only` switches off every other test of its file.',
  example: example(
    POSTAGE,
    `
it.only('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBe(4);
});`,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBe(4);
});`,
  ),
  find: ({ focused, tests }) =>
    focused.map(({ line, text }, index) => ({
      line,
      anchor: `${text} ${index}`,
      testId: tests.find((test) => test.line === line)?.id,
      description: `${code(text)} keeps the other tests of this file from running.`,
      fix: `Remove the focus from ${code(text)}.`,
    })),
};
