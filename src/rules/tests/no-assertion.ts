import { code, eachTest, example, type TestRule } from './rule.js';
import { POSTAGE } from './subjects.js';

export const noAssertion: TestRule = {
  id: 'no-assertion',
  criterion: 'no_trivial_tests',
  code: 'EPI-FAL/H',
  title: 'Test without an assertion',
  why: 'It passes whatever the code returns. It raises coverage and catches nothing but a crash.',
  example: example(
    POSTAGE,
    `
it('charges the flat rate for a light parcel', () => {
  postage(200);
});`,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBe(4);
});`,
  ),
  find: eachTest(['hollow'], ({ fault, lastAct }) => {
    if (fault?.cause !== 'no-assertion') return undefined;
    const act = lastAct?.text;
    return {
      description: 'The test checks nothing, so only a crash can fail it.',
      fix: act
        ? `Assert what ${code(act)} returns or changes. If not throwing is the point, say so: ${code(`expect(() => ${act}).not.toThrow()`)}. If compiling is, use ${code('expectTypeOf')}.`
        : 'Call the code that the title speaks of and assert its result, or mark the test `it.todo`.',
    };
  }),
};
