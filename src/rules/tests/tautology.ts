import type { Check } from '../../model/test-facts.js';
import { code, eachFault, eachOtherCheck, example, type TestRule } from './rule.js';
import { POSTAGE } from './subjects.js';

const describe = ({ text }: Check): { description: string; fix: string } => ({
  description: `${code(text)} holds whatever production code does.`,
  fix: `Replace ${code(text)} with a comparison of what production code gave and a value written out in the test.`,
});

export const tautology: TestRule = {
  id: 'tautology',
  criterion: 'no_trivial_tests',
  code: 'EPI-FAL/H',
  title: 'Assertion that cannot fail',
  why: 'Constants, or a value compared with itself, agree whatever the code does.',
  example: example(
    POSTAGE,
    `
it('charges the flat rate for a light parcel', () => {
  const price = postage(200);
  expect(price).toBe(price);
});`,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBe(4);
});`,
  ),
  find: (file) => [
    ...eachFault(['tautology'], describe)(file),
    ...eachOtherCheck(
      (test) => test.checks.filter((check) => check.flaw === 'tautology' && test.kind !== 'type'),
      describe,
    )(file),
  ],
};
