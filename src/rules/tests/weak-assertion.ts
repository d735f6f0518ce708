import { code, eachFault, example, type TestRule } from './rule.js';
import { POSTAGE } from './subjects.js';

export const weakAssertion: TestRule = {
  id: 'weak-assertion',
  criterion: 'no_trivial_tests',
  title: 'Only weak assertions',
  why: 'Nearly every wrong result is also defined, truthy and of the right type.',
  example: example(
    POSTAGE,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBeDefined();
});`,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBe(4);
});`,
  ),
  find: eachFault(['weak'], ({ text, actual }) => ({
    description: `${code(text)} passes for nearly any result, and the test checks no value.`,
    fix: `Say which value you expect: replace ${code(text)} with ${code(`expect(${actual.replace(/^typeof /, '')}).toEqual(…)`)}.`,
  })),
};
