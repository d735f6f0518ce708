import { code, eachFault, example, type TestRule } from './rule.js';
import { POSTAGE } from './subjects.js';

export const noProductionCall: TestRule = {
  id: 'no-production-call',
  criterion: 'no_trivial_tests',
  code: 'EPI-FAL/H',
  title: 'Assertion on nothing from production code',
  why: 'The test checks its own data or its own copy of the logic. The real code could be deleted and it would pass.',
  example: example(
    POSTAGE,
    `
it('charges the flat rate for a light parcel', () => {
  const grams = 200;
  const price = grams <= 500 ? 4 : 9;
  expect(price).toBe(4);
});`,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBe(4);
});`,
  ),
  find: eachFault(['no-production'], ({ text }, { lastAct }) => ({
    description: `Nothing that ${code(text)} looks at comes from production code.`,
    fix: lastAct
      ? `Assert the result of ${code(lastAct.text)} in place of ${code(text)}.`
      : `Import the code that the title speaks of, call it, and give its result to ${code(text)}.`,
  })),
};
