import { code, eachTest, example, type TestRule } from './rule.js';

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
