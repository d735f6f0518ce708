import { eachTest, example, type TestRule, code } from './rule.js';
import { POSTAGE } from './subjects.js';

export const skippedTest: TestRule = {
  id: 'skipped-test',
  criterion: 'no_trivial_tests',
  code: 'STR-OMI/L',
  advisory: true,
  title: 'Skipped test',
  why: 'A skipped test protects nothing, and still reads as if the behaviour were covered.',
  example: example(
    POSTAGE,
    `
it.skip('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBe(4);
});`,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBe(4);
});`,
  ),
  find: eachTest(['skipped'], ({ mode, title }) => {
    if (mode === 'todo') return { description: 'The test is not written yet.', fix: `Write "${title}", or delete it.` };
    return mode === 'skip'
      ? { description: 'The test is always skipped.', fix: `Mend "${title}" and remove the skip, or delete the test.` }
      : undefined;
  }),
};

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
