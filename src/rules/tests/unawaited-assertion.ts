import type { Check } from '../../model/test-facts.js';
import { code, eachFault, eachOtherCheck, example, type TestRule } from './rule.js';
import { FORECAST } from './subjects.js';

const describe = ({ text, floats }: Check): { description: string; fix: string } => ({
  description: `The test does not wait for ${code(text)}.`,
  fix: floats
    ? `Write ${code(`await ${text}`)}.`
    : `Await the promise or timer first, then run ${code(text)} in the test's own body.`,
});

export const unawaitedAssertion: TestRule = {
  id: 'unawaited-assertion',
  criterion: 'no_trivial_tests',
  title: 'Assertion that nothing waits for',
  why: 'The test can end before the assertion settles. Its failure is then lost, or blamed on another test.',
  example: example(
    FORECAST,
    `
it('refuses an empty city', () => {
  expect(forecast('')).rejects.toThrow('a city is required');
});`,
    `
it('refuses an empty city', async () => {
  await expect(forecast('')).rejects.toThrow('a city is required');
});`,
  ),
  find: (file) => [
    ...eachFault(['unawaited'], describe)(file),
    ...eachOtherCheck(
      (test) => test.checks.filter((check) => check.floats || check.flaw === 'unawaited'),
      describe,
    )(file),
  ],
};
