import { code, eachTest, example, RUNNING, type TestRule } from './rule.js';
import { PLAYLIST, FORECAST, POSTAGE } from './subjects.js';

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

export const callCountOnly: TestRule = {
  id: 'call-count-only',
  criterion: 'behavior_not_implementation',
  code: 'EPI-GRN/M',
  title: 'Only a count of internal calls',
  why: 'That an inner function was called says nothing of the result, and stops being true when the code is reorganised.',
  example: example(
    FORECAST,
    `
it('warns of frost below zero', async () => {
  const celsius = vi.spyOn(station, 'celsius');
  await forecast('Oslo');
  expect(celsius).toHaveBeenCalledTimes(1);
});`,
    `
it('warns of frost below zero', async () => {
  vi.spyOn(station, 'celsius').mockResolvedValueOnce(-3);
  expect(await forecast('Oslo')).toBe('frost');
});`,
  ),
  find: eachTest(['effective'], ({ live, lastAct }) => {
    const strong = live.filter((check) => check.strength === 'value');
    if (!strong.every((check) => check.topic === 'internal-call')) return undefined;
    const first = strong[0]!;
    return {
      line: first.line,
      description: `The test checks only whether ${code(first.actual)}, an inner collaborator, was called.`,
      fix: `Beside ${code(first.text)}, or in its place, assert what ${lastAct ? code(lastAct.text) : 'the code'} returns or changes.`,
    };
  }),
};

const MOCKS_PER_ASSERTION = 2;

export const mockHeavy: TestRule = {
  id: 'mock-heavy',
  criterion: 'behavior_not_implementation',
  code: 'EPI-GRN/L',
  advisory: true,
  title: 'More mocks than the assertions justify',
  why: 'A file that mocks more than two modules for each assertion mostly tests its mocks. The behaviour is better tested at another layer.',
  example: example(
    POSTAGE,
    `
vi.mock('node:fs');
vi.mock('node:os');
vi.mock('node:http');

it('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBe(4);
});`,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBe(4);
});`,
  ),
  find: ({ moduleMocks, tests }) => {
    const assertions = tests.reduce((sum, test) => sum + test.checks.length, 0);
    const [first] = moduleMocks;
    if (!first || tests.length === 0 || moduleMocks.length <= MOCKS_PER_ASSERTION * Math.max(assertions, 1)) return [];
    return [
      {
        line: first.line,
        anchor: 'file',
        description: `The file mocks ${moduleMocks.length} modules for ${assertions} assertion${assertions === 1 ? '' : 's'}.`,
        fix: `Test the logic apart from its collaborators, or use the real ones: start by removing ${code(first.text)}.`,
      },
    ];
  },
};
