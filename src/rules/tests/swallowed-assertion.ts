import { code, eachFault, example, type TestRule } from './rule.js';
import { POSTAGE } from './subjects.js';

export const swallowedAssertion: TestRule = {
  id: 'swallowed-assertion',
  criterion: 'no_trivial_tests',
  code: 'EPI-FAL/H',
  title: 'Assertion whose failure is caught',
  why: 'An assertion fails by throwing. A `catch` around it turns the failure into a pass.',
  example: example(
    POSTAGE,
    `
it('charges the flat rate for a light parcel', () => {
  try {
    expect(postage(200)).toBe(4);
  } catch (error) {
    console.warn(error);
  }
});`,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBe(4);
});`,
  ),
  find: eachFault(['swallowed'], ({ text }) => ({
    description: `When ${code(text)} fails, the \`catch\` around it hides the failure.`,
    fix: `Move ${code(text)} out of the \`try\`. To expect an error, use \`toThrow\`.`,
  })),
};
