import { expect, it } from 'vitest';
import { firstTestOf, inTest } from './sample.js';

const SEEN = 'expect(hotel.size).toBe(1);';

it.each([
  [
    `hotel.checkIn('Ana'); hotel.checkIn('Bo'); ${SEEN} ${SEEN} fireEvent.click(door); ${SEEN}`,
    ["hotel.checkIn('Ana')", 'fireEvent.click(door)'],
  ],
  [
    `const ana = hotel.lookUp('Ana'); ${SEEN} const bo = hotel.findGuest('Bo'); ${SEEN}`,
    ["const ana = hotel.lookUp('Ana')"],
  ],
  [`hotel.checkIn<string>('Ana'); ${SEEN} hotel.checkIn('Bo')`, []],
  [
    `fits(1); ${SEEN} const low = slug('A'); ${SEEN} const loud = shout('A'); ${SEEN}`,
    ['fits(1)', "const low = slug('A')", "const loud = shout('A')"],
  ],
])('the rounds of %j start at %j', (body, starts) => {
  expect(firstTestOf(inTest(`const hotel = new Hotel(); ${body}`)).rounds.map((round) => round.text)).toEqual(starts);
});

it.each([
  ["expect(fits(2)).toBe(true); expect(slug('A')).toBe('a')", []],
  ["expect(fits(2)).toBe(true); expect(slug('A')).toBe('a'); expect(GUEST.name).toBe('Ana')", ['fits', 'slug']],
  [
    'expect(fits(MAX_GUESTS)).toBe(true); expect(copy(MAX_GUESTS)).toBe(6); costs(1, 97)',
    ['fits', 'copy', 'nightlyRate'],
  ],
  [
    "const name = 'A'; expect(slug(name)).toBe('a'); expect(shout(name)).toBe('A!'); costs(1, 97)",
    ['slug', 'nightlyRate'],
  ],
  [
    "slug(shout('A')); expect(slug('A')).toBe('a'); expect(shout('A')).toBe('A!'); costs(1, 97)",
    ['nightlyRate', 'slug'],
  ],
])('the separate subjects of %j are %j', (body, names) => {
  expect(
    firstTestOf(inTest(body))
      .subjects.map((subject) => subject.name)
      .sort(),
  ).toEqual(names.toSorted());
});

it.each([
  ['fits(1); copy([\n1,\n]); costs(1, 97); fits(2)', [1, 3]],
  ['fits(1); fits(2)', []],
])('the set-up of %j has statements of %j lines', (body, lines) => {
  expect(firstTestOf(inTest(body)).setup.map((statement) => statement.lines)).toEqual(lines);
});
