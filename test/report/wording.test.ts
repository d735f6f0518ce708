import { expect, it, test } from 'vitest';
import { oneLineDiff, whatIsMissing } from '../../src/report/survivor.js';
import { clip, clipStart, gradeOf, headlineText, percent, pointsGain } from '../../src/report/wording.js';
import { aReview, aSurvivor } from './sample-review.js';

it('only all of it is 100%', () => {
  expect([99, 99.9, 100].map(percent)).toEqual(['99%', '99%', '100%']);
});

it('a gain that rounds to nothing is not shown', () => {
  expect([0.04, 0.96, 2.25].map(pointsGain)).toEqual([null, '+1 pt', '+2.3 pts']);
});

it.for([
  ['tram', 'tram', 'tram'],
  ['trams', 'tra…', '…ams'],
  ['🚋🚋🚋🚋', '🚋🚋🚋🚋', '🚋🚋🚋🚋'],
])('%s is clipped to four characters from either end', ([text, start, end]) => {
  expect([clip(text, 4), clipStart(text, 4)]).toEqual([start, end]);
});

it('four fifths of the points are good, and under half are bad', () => {
  expect([0.8, 0.79, 0.5, 0.49].map(gradeOf)).toEqual(['good', 'warn', 'warn', 'bad']);
});

it.for([
  [{}, {}, 'APPROVED, 95/100'],
  [{}, { score: null, decision: null }, 'NO DECISION'],
  [{ mode: 'nothing' }, { score: null }, 'APPROVED, nothing to review'],
  [{ mode: 'static' }, { score: null, decision: null }, 'STATIC REVIEW'],
  [{ mode: 'shard', shard: { index: 2, total: 3 } }, { score: null, decision: null }, 'SHARD 2/3'],
  [{ shard: { index: 2, total: 3 } }, { score: 0, decision: 'IMPROVE' }, 'IMPROVE, 0/100'],
])('the scope %j with the result %j is headed "%s"', ([scope, result, text]) => {
  expect(headlineText(aReview({ scope, result }).review)).toBe(text);
});

test.each([
  [{ status: 'no-coverage', detail: undefined }, 'A test is missing.'],
  [{ reason: 'not-asserted', detail: 'the result differs' }, 'An assertion is missing: the result differs.'],
  [
    { detail: undefined, witness: { call: 'canVote(18)', original: 'true', mutated: 'false' } },
    'An input is missing. `canVote(18)` gives `true`, the mutant `false`.',
  ],
])('a mutant with %j reads "%s"', (fields, text) => {
  expect(whatIsMissing(aSurvivor(fields))).toBe(text);
});

test.each([
  ['that just fit are whole', '12345678+9', '12345678-9', '12345678+9', '12345678-9'],
  ['that part late lose their start', '12345678+90', '12345678-90', '…5678+90', '…5678-90'],
  [
    'that part within three fifths of the width keep their start',
    '123456+7890',
    '123456-7890',
    '123456+78…',
    '123456-78…',
  ],
  ['of which one only adds to the other show where it does', '1234567890', '1234567890+1', '…7890', '…7890+1'],
  ['of which the second holds no code show a removal', '{ save(); }', '{}', '{ save();…', ''],
])('in ten columns, lines %s', (_, original, replacement, before, after) => {
  expect(oneLineDiff(aSurvivor({ original, replacement }), {}, 10)).toEqual({ before, after });
});

test('an edit over several lines is shown on one, with what stands around it', () => {
  const texts = { 'src/vote.js': '// Rules\nif (isAdult &&\n    isCitizen) vote();\n' };
  const location = { start: { line: 2, column: 5 }, end: { line: 3, column: 14 } };
  expect(
    oneLineDiff(aSurvivor({ location, original: 'isAdult &&\n    isCitizen', replacement: 'true' }), texts, 70),
  ).toEqual({
    before: 'if (isAdult && isCitizen) vote();',
    after: 'if (true) vote();',
  });
});

test('an emptied function is shown without the end of its signature', () => {
  const texts = { 'src/vote.js': 'function count(\n  ballots,\n): Tally<Party> { return tally(ballots); }\n' };
  const location = { start: { line: 3, column: 17 }, end: { line: 3, column: 43 } };
  const emptied = aSurvivor({ family: 'body', location, original: '{ return tally(ballots); }', replacement: '{}' });
  expect(oneLineDiff(emptied, texts, 70)).toEqual({ before: '… { return tally(ballots); }', after: '… {}' });
});

test("an edit is shown without Stryker's filler", () => {
  const filled = aSurvivor({ original: '[]', replacement: '["Stryker was here"]' });
  expect(oneLineDiff(filled, {}, 70).after).toBe('["some text"]');
});
