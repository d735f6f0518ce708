import { code, eachTest, example, type TestRule } from './rule.js';
import { PLAYLIST } from './subjects.js';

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

const MAX_ROUNDS = 3;

export const manyRounds: TestRule = {
  id: 'many-rounds',
  criterion: 'aaa_pattern',
  title: 'Many rounds of acting and asserting',
  why: 'A long script of steps and checks is several tests in one. Each step depends on those before, and the first failure hides the rest.',
  example: example(
    PLAYLIST,
    `
it('grows with each track', () => {
  const playlist = new Playlist();
  playlist.add('So What');
  expect(playlist.titles()).toHaveLength(1);
  playlist.add('Naima');
  expect(playlist.titles()).toHaveLength(2);
  playlist.add('Footprints');
  expect(playlist.titles()).toHaveLength(3);
  playlist.add('Peace');
  expect(playlist.titles()).toHaveLength(4);
});`,
    `
it('keeps tracks in the order they were added', () => {
  const playlist = new Playlist();
  playlist.add('So What');
  playlist.add('Naima');
  expect(playlist.titles()).toEqual(['So What', 'Naima']);
});`,
  ),
  find: (file, advice) =>
    eachTest(['effective'], ({ rounds }) =>
      rounds.length > MAX_ROUNDS
        ? {
            description: `The test acts and asserts ${rounds.length} times in turn.`,
            fix: `Give each step a test of its own, or ${advice.tableRow}. The second step starts at ${code(rounds[1]!.text)}.`,
          }
        : undefined,
    )(file),
};
