import { eachTest, example, type TestRule } from './rule.js';
import { PLAYLIST } from './subjects.js';

const NAMES_INTERNALS =
  /\b(calls|invokes) _\w+|\bunder the hood\b|\bprivate (method|field|helper|property|array|map|variable)\b/i;

export const implementationName: TestRule = {
  id: 'implementation-name',
  criterion: 'behavior_not_implementation',
  code: 'SEM-AMB/L',
  advisory: true,
  title: 'Title that names the implementation',
  why: 'A title about inner calls goes stale with the next refactoring, and does not say what users lose when the test fails.',
  example: example(
    PLAYLIST,
    `
it('pushes onto the private array', () => {
  const playlist = new Playlist();
  playlist.add('Blue in Green');
  expect(playlist.titles()).toEqual(['Blue in Green']);
});`,
    `
it('lists a track once it is added', () => {
  const playlist = new Playlist();
  playlist.add('Blue in Green');
  expect(playlist.titles()).toEqual(['Blue in Green']);
});`,
  ),
  find: eachTest(['effective'], ({ title, privateUses }) =>
    privateUses.length === 0 && NAMES_INTERNALS.test(title)
      ? {
          description: 'The title says how the code works, not what it does.',
          fix: `Rename "${title}" after the outcome that a caller sees.`,
        }
      : undefined,
  ),
};
