import { describe, expect, it } from 'vitest';
import { changedCode } from '../../src/review/change/changed-code.js';
import { compared } from './versions.js';

const FILE = 'src/cart.js';
const FEE = '(weight) => {\n  return weight + 1;\n}';

/** What is new in `FILE`, when the base has `before` in a file that is gone. */
function afterMove(before, after) {
  const { diff, comparison, today } = compared({ 'src/old.js': before }, { [FILE]: after });
  const { lines, changedFunctions, addedFunctions } = changedCode(diff, comparison, today);
  const names = (ids) => ids.map((id) => id.replace(`${FILE}#`, ''));
  return { lines: lines[FILE], changed: names(changedFunctions), added: names(addedFunctions) };
}

describe('a function that moved', () => {
  it.each([
    ['stands alone', `export const fee = ${FEE}; // per parcel\n`, []],
    [
      'lies between new lines',
      `start();\nexport const fee = ${FEE};\nstop();\nrest();\n`,
      [
        [1, 1],
        [5, 6],
      ],
    ],
    ['shares its first line with other logic', `start(); export const fee = ${FEE};\n`, [[1, 1]]],
    ['shares its last line with other logic', `export const fee = ${FEE}; stop();\n`, [[3, 3]]],
  ])('is old code on the lines that are its own, when it %s', (_, after, lines) => {
    expect(afterMove(`export const fee = ${FEE};\n`, after)).toEqual({ lines, changed: [], added: [] });
  });

  it('is changed and not added when it was also edited', () => {
    expect(afterMove(`export const fee = ${FEE};\n`, 'export const fee = (weight) => weight;\n')).toEqual({
      lines: [[1, 1]],
      changed: ['fee'],
      added: [],
    });
  });

  it('is new code as a part of a new function', () => {
    const { lines } = afterMove(
      `export const fee = ${FEE};\n`,
      `export function total() {\n  const fee = ${FEE};\n  return fee(1);\n}\n`,
    );

    expect(lines).toEqual([[1, 6]]);
  });

  it('is new code as the very end of a new function', () => {
    expect(
      afterMove(`export const fee = ${FEE};\n`, `export const feeBy = (zone) => zone.fee = ${FEE};\n`).lines,
    ).toEqual([[1, 3]]);
  });

  it('is the same after a formatter adds a last comma and drops a last semicolon', () => {
    expect(
      afterMove(
        'export function fee(weight) { return [weight]; }\n',
        'export function fee(weight,) { return [weight,] }\n',
      ).changed,
    ).toEqual([]);
  });

  it('is not the same without a use of its own name in its body', () => {
    expect(
      afterMove('export const fee = (weight) => fee(weight);\n', 'export const fee = (weight) => (weight);\n').changed,
    ).toEqual(['fee']);
  });
});
