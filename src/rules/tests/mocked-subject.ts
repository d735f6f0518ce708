import { code, eachTest, example, RUNNING, type TestRule } from './rule.js';
import { PLAYLIST } from './subjects.js';

export const mockedSubject: TestRule = {
  id: 'mocked-subject',
  criterion: 'behavior_not_implementation',
  code: 'EPI-FAL/H',
  title: 'Test that mocks its own subject',
  why: 'The function under test is replaced, so none of its code runs.',
  example: example(
    PLAYLIST,
    `
it('lists a track once it is added', () => {
  const playlist = new Playlist();
  vi.spyOn(playlist, 'titles').mockReturnValue(['Blue in Green']);
  expect(playlist.titles()).toEqual(['Blue in Green']);
});`,
    `
it('lists a track once it is added', () => {
  const playlist = new Playlist();
  playlist.add('Blue in Green');
  expect(playlist.titles()).toEqual(['Blue in Green']);
});`,
  ),
  find: eachTest(RUNNING, ({ checks, stubbedSubjects: [call] }) => {
    const check = checks.find((each) => each.flaw === 'mocked-subject');
    if (!check) return undefined;
    return {
      line: check.line,
      description: `The test replaces ${call ? code(call.name) : 'its subject'} with a mock, calls that, and checks the outcome.`,
      fix: `Remove the mock, so that ${code((call ?? check).text)} runs the real code. Mock only what it depends on.`,
    };
  }),
};
