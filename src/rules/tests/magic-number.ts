import { code, eachTest, example, type TestRule } from './rule.js';
import { POSTAGE } from './subjects.js';

export const magicNumber: TestRule = {
  id: 'magic-number',
  criterion: 'no_magic_values',
  title: 'Unexplained number in an assertion',
  why: 'When the test fails, nobody can tell whether the code or the number is wrong.',
  example: example(
    POSTAGE,
    `
it('charges by weight above the flat rate', () => {
  expect(postage(3200)).toBe(40);
});`,
    `
it('charges by weight above the flat rate', () => {
  // The flat 4, plus 2700 grams at 0.013 each, rounded up.
  expect(postage(3200)).toBe(40);
});`,
  ),
  find: eachTest(
    ['effective'],
    ({ magicNumbers: [number] }) =>
      number && {
        line: number.line,
        description: `No name, title, comment or input explains ${number.name}.`,
        fix: `In ${code(number.text)}, build ${number.name} from named parts, or say in a comment where it comes from.`,
      },
  ),
};
