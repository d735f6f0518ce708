import type { JudgedTest } from './effectiveness.js';
import { eachTest, example, type TestRule, about, code } from './rule.js';
import { POSTAGE, PLAYLIST } from './subjects.js';

export const duplicateTest: TestRule = {
  id: 'duplicate-test',
  criterion: 'appropriate_dry',
  title: 'Copy of another test',
  why: 'The copy catches nothing new. Often it was meant to test another case and was never edited.',
  example: example(
    POSTAGE,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBe(4);
});

it('still charges the flat rate at 500 grams', () => {
  expect(postage(200)).toBe(4);
});`,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBe(4);
});

it('still charges the flat rate at 500 grams', () => {
  expect(postage(500)).toBe(4);
});`,
  ),
  find: eachTest(['effective'], (test, { tests }) => {
    const first = tests.find((other) => other.copyHash === test.copyHash && other.kind === 'effective')!;
    if (first === test) return undefined;
    return {
      description: `Its body is that of "${first.title}" at line ${first.line}.`,
      fix: `Change "${test.title}" to test what its title says, or delete it.`,
    };
  }),
};

const MIN_COPIES = 3;
const LONG_STATEMENTS = 5;
const LONG_LINES = 15;

/** The hash of the shortest start of the set-up that counts as long. */
function longSetupOf({ setup }: JudgedTest): string | undefined {
  let lines = 0;
  return setup.find((statement, index) => (lines += statement.lines) >= LONG_LINES || index + 1 >= LONG_STATEMENTS)
    ?.hash;
}

export const repeatedSetup: TestRule = {
  id: 'repeated-setup',
  criterion: 'appropriate_dry',
  title: 'Long set-up repeated in several tests',
  why: 'The line that makes each test different is lost among those that are the same, and a change has to be made in every copy.',
  example: example(
    PLAYLIST,
    `
it('finds a track by its first word', () => {
  const playlist = new Playlist();
  playlist.add('So What');
  playlist.add('Naima');
  playlist.add('Footprints');
  playlist.add('Peace');
  expect(playlist.search('So')).toEqual(['So What']);
});

it('finds a track by part of a word', () => {
  const playlist = new Playlist();
  playlist.add('So What');
  playlist.add('Naima');
  playlist.add('Footprints');
  playlist.add('Peace');
  expect(playlist.search('print')).toEqual(['Footprints']);
});

it('lists every track', () => {
  const playlist = new Playlist();
  playlist.add('So What');
  playlist.add('Naima');
  playlist.add('Footprints');
  playlist.add('Peace');
  expect(playlist.titles()).toHaveLength(4);
});`,
    `
function jazzPlaylist() {
  const playlist = new Playlist();
  playlist.add('So What');
  playlist.add('Naima');
  playlist.add('Footprints');
  playlist.add('Peace');
  return playlist;
}

it('finds a track by its first word', () => {
  expect(jazzPlaylist().search('So')).toEqual(['So What']);
});

it('finds a track by part of a word', () => {
  expect(jazzPlaylist().search('print')).toEqual(['Footprints']);
});

it('lists every track', () => {
  expect(jazzPlaylist().titles()).toHaveLength(4);
});`,
  ),
  find: ({ tests }) => {
    const copies = new Map<string, JudgedTest[]>();
    for (const test of tests.filter((each) => each.kind === 'effective')) {
      const hash = longSetupOf(test);
      if (hash === undefined) continue;
      const group = copies.get(hash) ?? [];
      if (!group.some((other) => other.bodyHash === test.bodyHash)) copies.set(hash, [...group, test]);
    }
    return [...copies.values()]
      .filter((group) => group.length >= MIN_COPIES)
      .flatMap(([first, ...others]) =>
        others.map((test) =>
          about(test, {
            description: `${others.length + 1} tests start with the same long set-up, first at line ${first?.line}.`,
            fix: `Move the shared lines, from ${code(test.setup[0]!.text)} on, into a named helper or \`beforeEach\`.`,
          }),
        ),
      );
  },
};

const MAX_DEPTH = 2;

export const helperMaze: TestRule = {
  id: 'helper-maze',
  criterion: 'appropriate_dry',
  title: 'Assertions behind layers of helpers',
  why: 'To learn what the test checks, the reader has to open one helper after another.',
  example: example(
    POSTAGE,
    `
const compare = (grams, price) => expect(postage(grams)).toBe(price);
const runCase = (parcel) => compare(parcel.grams, parcel.price);
const runLightCase = () => runCase({ grams: 200, price: 4 });

it('charges the flat rate for a light parcel', () => {
  runLightCase();
});`,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBe(4);
});`,
  ),
  find: eachTest(['effective'], ({ live }) => {
    const depth = Math.min(...live.map((check) => check.depth));
    if (depth <= MAX_DEPTH) return undefined;
    const first = live[0]!;
    return {
      line: first.line,
      description: `Its nearest assertion lies ${depth} helpers deep.`,
      fix: `Replace ${code(first.text)} with the input and the expected result, written in the test.`,
    };
  }),
};
