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

export const placeholderData: TestRule = {
  id: 'placeholder-data',
  criterion: 'meaningful_test_data',
  title: 'Placeholder test data',
  why: 'Realistic data shows what the code is for, and has the spaces, capitals and lengths that bugs hide behind.',
  example: example(
    `
export function addressLabel(to: { name: string; city: string }): string {
  return to.name + ', ' + to.city.toUpperCase();
}`,
    `
it('prints the city in capitals', () => {
  expect(addressLabel({ name: 'foo', city: 'bar' })).toBe('foo, BAR');
});`,
    `
it('prints the city in capitals', () => {
  expect(addressLabel({ name: 'Harbour Office', city: 'Le Havre' })).toBe('Harbour Office, LE HAVRE');
});`,
  ),
  find: eachTest(['effective'], ({ placeholders }) => {
    const [first] = placeholders;
    return (
      first && {
        line: first.line,
        description: `The test runs on placeholders: ${[...new Set(placeholders.map((each) => code(each.name)))].slice(0, 4).join(', ')}.`,
        fix: `In ${code(first.text)}, use values that the code could meet in real use.`,
      }
    );
  }),
};
