import { expect, test } from 'vitest';
import { judgeFromTheStart } from '../../src/mutation/judge/global-setup.js';
import { INVERTED } from './club.js';
import { checksAdult, KILLED, openCourt, SURVIVED, whenBroken } from './court.js';

const READS = { tests: { 'the seeded member is admitted': ({ fixture }) => fixture.admitted } };
const IGNORES = { tests: { 'a child rides free': ({ fareFor }) => fareFor(2) === 0 } };
const seedsMember = ({ isAdult }) => ({ admitted: isAdult(30) });
const throwsWhenBroken = whenBroken(() => {
  throw new Error('No member to seed.');
});

async function outcomesOf(files, options) {
  const { runner, juries, court } = await openCourt(
    Object.fromEntries(files.map((file, position) => [`test/part-${position}.test.js`, file])),
    options,
  );
  return (await judgeFromTheStart(runner, INVERTED, juries, court)).map(({ outcome }) => outcome);
}

test('every file judges what global setup made, until one kills with credit', async () => {
  const outcomes = await outcomesOf([IGNORES, { ...READS, hollow: [0] }, READS, IGNORES], { globalSetup: seedsMember });

  expect(outcomes).toEqual([SURVIVED, { ...KILLED, credited: false }, KILLED]);
});

test.each([
  ['with credit when the first file has an effective test', IGNORES, true],
  ['without credit when it has none', { ...IGNORES, hollow: [0] }, false],
])('a mutant that keeps Vitest from starting is killed %s', async (_how, first, credited) => {
  expect(await outcomesOf([first, IGNORES], { globalSetup: throwsWhenBroken })).toEqual([
    { status: 'killed', how: 'crash', credited },
  ]);
});

test('a mutant that breaks the build is not measured', async () => {
  expect(await outcomesOf([IGNORES, IGNORES], { builds: checksAdult })).toEqual([
    { status: 'not-measured', note: 'The build command fails with this edit.' },
  ]);
});

test('a failure that is not one of starting is passed on', async () => {
  await expect(outcomesOf([IGNORES], { builds: throwsWhenBroken })).rejects.toThrow('No member to seed.');
});
