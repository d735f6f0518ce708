import { code, eachTest, example, RUNNING, type TestRule } from './rule.js';
import { PLAYLIST } from './subjects.js';

export const privateMember: TestRule = {
  id: 'private-member',
  criterion: 'behavior_not_implementation',
  title: 'Test of a private member',
  why: 'It breaks when the code is reorganised, though callers see no change, and can pass while they do.',
  example: example(
    PLAYLIST,
    `
it('lists a track once it is added', () => {
  const playlist = new Playlist();
  playlist.add('Blue in Green');
  expect((playlist as any).tracks).toEqual(['Blue in Green']);
});`,
    `
it('lists a track once it is added', () => {
  const playlist = new Playlist();
  playlist.add('Blue in Green');
  expect(playlist.titles()).toEqual(['Blue in Green']);
});`,
  ),
  find: eachTest(
    RUNNING,
    ({ privateUses: [use] }) =>
      use && {
        line: use.line,
        description: `The test reaches ${code(use.name)}, which is private to the code under test.`,
        fix: `Rewrite ${code(use.text)} to use what callers can: a public method, a result or an event.`,
      },
  ),
};
