import { code, eachTest, example, type TestRule } from './rule.js';
import { PLAYLIST } from './subjects.js';

export const sharedState: TestRule = {
  id: 'shared-state',
  criterion: 'no_shared_mutable_state',
  title: 'Test that changes shared state',
  why: 'What one test leaves in an outer variable, the next one finds. Results then depend on which tests ran before.',
  example: example(
    PLAYLIST,
    `
const playlist = new Playlist();

it('starts empty', () => {
  expect(playlist.titles()).toEqual([]);
});

it('lists a track once it is added', () => {
  playlist.add('Blue in Green');
  expect(playlist.titles()).toEqual(['Blue in Green']);
});`,
    `
let playlist: Playlist;

beforeEach(() => {
  playlist = new Playlist();
});

it('starts empty', () => {
  expect(playlist.titles()).toEqual([]);
});

it('lists a track once it is added', () => {
  playlist.add('Blue in Green');
  expect(playlist.titles()).toEqual(['Blue in Green']);
});`,
  ),
  find: eachTest(
    ['effective'],
    ({ sharedWrites: [write] }) =>
      write && {
        line: write.line,
        description: `The test changes ${code(write.name)}, which other tests share and nothing resets.`,
        fix: `Make or reset ${code(write.name)} in \`beforeEach\`, or let ${code(write.text)} work on a copy of its own.`,
      },
  ),
};
