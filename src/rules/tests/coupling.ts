import { code, eachTest, example, RUNNING, type TestRule } from './rule.js';
import { PLAYLIST, BADGE } from './subjects.js';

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

export const styleCoupling: TestRule = {
  id: 'style-coupling',
  criterion: 'behavior_not_implementation',
  code: 'EPI-GRN/L',
  advisory: true,
  title: 'Assertion on CSS classes or styles',
  why: 'A class name changes with a restyling and can be right while the user sees the wrong thing.',
  example: example(
    BADGE,
    `
it('marks a member who is away', () => {
  const { container } = render({ name: 'Ines', away: true });
  expect(container.className).toContain('badge--grey');
});`,
    `
it('marks a member who is away', () => {
  const { container } = render({ name: 'Ines', away: true });
  expect(container.textContent).toBe('Ines (away)');
});`,
  ),
  find: eachTest(['effective'], ({ live, title, describePath }) => {
    const first = live[0]!;
    // Where the title says so, the class or style is the feature.
    if (!live.every((check) => check.topic === 'style') || /class|style|css/i.test([...describePath, title].join(' ')))
      return undefined;
    return {
      line: first.line,
      description: 'The test checks only classes or styles.',
      fix: `Replace ${code(first.text)} with a check of text, role or state that the user can perceive.`,
    };
  }),
};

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
