import { code, eachTest, example, type TestRule } from './rule.js';

export const unrelatedAssertions: TestRule = {
  id: 'unrelated-assertions',
  criterion: 'single_purpose',
  title: 'Several unrelated checks in one test',
  why: 'The first failure hides the rest, and the title cannot say what broke.',
  example: example(
    `
export const slug = (title: string) => title.toLowerCase().replaceAll(' ', '-');
export const initials = (name: string) => name.replace(/[^A-Z]/g, '');
export const isWeekend = (day: string) => day.startsWith('S');
export const percent = (share: number) => share * 100 + '%';`,
    `
it('formats the page', () => {
  expect(slug('Night Train')).toBe('night-train');
  expect(initials('Night Train')).toBe('NT');
  expect(isWeekend('Sunday')).toBe(true);
  expect(percent(0.5)).toBe('50%');
});`,
    `
it('joins the words of a slug with hyphens', () => {
  expect(slug('Night Train')).toBe('night-train');
});

it('counts Sunday as weekend', () => {
  expect(isWeekend('Sunday')).toBe(true);
});`,
  ),
  find: eachTest(['effective'], ({ subjects, title }) => {
    // Neighbours in one module are more likely to belong together.
    const limit = new Set(subjects.map((subject) => subject.file)).size > 1 ? 3 : 4;
    if (subjects.length < limit) return undefined;
    const names = subjects.map((subject) => code(subject.name)).join(', ');
    return {
      description: `The test checks ${subjects.length} things that share no input or result: ${names}.`,
      fix: `Split "${title}" into one test for each.`,
    };
  }),
};
