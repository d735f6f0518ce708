import { code, eachTest, example, type TestRule } from './rule.js';
import { PLAYLIST } from './subjects.js';
import type { JudgedTest } from './verdict.js';

export const orphanEmptyCheck: TestRule = {
  id: 'orphan-empty-check',
  criterion: 'no_trivial_tests',
  advisory: true,
  title: 'Empty result without a non-empty companion',
  why: 'Code that always returns nothing passes a test that expects nothing. Another test has to show that it can return something.',
  example: example(
    PLAYLIST,
    `
it('finds nothing for a word in no title', () => {
  const playlist = new Playlist();
  playlist.add('Blue in Green');
  expect(playlist.search('Red')).toEqual([]);
});`,
    `
it('finds nothing for a word in no title', () => {
  const playlist = new Playlist();
  playlist.add('Blue in Green');
  expect(playlist.search('Red')).toEqual([]);
});

it('finds a track by a word of its title', () => {
  const playlist = new Playlist();
  playlist.add('Blue in Green');
  expect(playlist.search('Blue')).toEqual(['Blue in Green']);
});`,
  ),
  find: eachTest(['effective'], ({ live }, file) => {
    const [first] = live;
    if (!first?.callee || !live.every((check) => check.topic === 'empty')) return undefined;
    const { callee, text, line } = first;
    const expectsMore = (other: JudgedTest): boolean =>
      other.live.some(
        (check) =>
          check.topic !== 'empty' &&
          check.topic !== 'error' &&
          (check.callee === callee || other.calls.includes(callee)),
      );
    if (file.tests.some(expectsMore) || !file.tests.some((test) => test.calls.includes(callee))) return undefined;
    return {
      line,
      description: `No test of this file expects ${code(callee)} to give anything but an empty result.`,
      fix: `Beside ${code(text)}, add a test with the same set-up in which ${code(callee)} returns items.`,
    };
  }),
};
