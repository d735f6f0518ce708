import { code, eachTest, example, type TestRule } from './rule.js';
import { PLAYLIST } from './subjects.js';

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
  find: eachTest(['effective'], ({ rounds }) =>
    rounds.length > MAX_ROUNDS
      ? {
          description: `The test acts and asserts ${rounds.length} times in turn.`,
          fix: `Give each step a test of its own, or a row of \`it.each\`. The second step starts at ${code(rounds[1]!.text)}.`,
        }
      : undefined,
  ),
};
