import type { Check } from '../../model/test-facts.js';
import { code, eachFault, eachOtherCheck, example, type TestRule } from './rule.js';
import { POSTAGE } from './subjects.js';

const describe = ({ text }: Check): { description: string; fix: string } => ({
  description: `${code(text)} calls no matcher, so it checks nothing.`,
  fix: /\.to[A-Z]\w*$/.test(text)
    ? `Call the matcher: ${code(`${text}(…)`)}.`
    : `End ${code(text)} with a matcher call, such as \`.toBe(…)\`.`,
});

export const matcherNotCalled: TestRule = {
  id: 'matcher-not-called',
  criterion: 'no_trivial_tests',
  code: 'EPI-FAL/H',
  title: 'Matcher that is never called',
  why: '`expect(x)` alone, or a matcher without its brackets, looks like a check and runs none.',
  example: example(
    POSTAGE,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage(200) === 4).toBeTruthy;
});`,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBe(4);
});`,
  ),
  find: (file) => [
    ...eachFault(['matcher-not-called'], describe)(file),
    ...eachOtherCheck((test) => test.checks.filter((check) => check.flaw === 'matcher-not-called'), describe)(file),
  ],
};
