import { expect, test } from 'vitest';
import { oneLineDiff, whatIsMissing } from '../../src/report/survivor.js';
import { aSurvivor } from './sample-review.js';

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
