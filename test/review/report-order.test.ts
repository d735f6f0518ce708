import { expect, test } from 'vitest';
import { byPlace, inReportOrder } from '../../src/review/gathered.js';

test('mutants go by file, then by offset, then by id', () => {
  const ordered = [
    ['cart.js', 9, 'shift'],
    ['cart.js', 10, 'negation'],
    ['cart.js', 10, 'shift'],
    ['tax.js', 1, 'guard'],
  ].map(([file, start, id]) => ({ file, span: { start }, id }));

  expect(ordered.toReversed().sort(byPlace)).toEqual(ordered);
});

test('instabilities go by file, line, name and kind, and each is listed once', () => {
  const ordered = [
    ['cart.test.js', 9, 'pays', 'slow'],
    ['cart.test.js', 10, 'adds', 'slow'],
    ['cart.test.js', 10, 'pays', 'flaky'],
    ['cart.test.js', 10, 'pays', 'order'],
    ['tax.test.js', 1, 'adds', 'flaky'],
  ].map(([file, line, name, kind]) => ({ test: { file, line, name }, kind }));

  expect(inReportOrder([...ordered.toReversed(), ...structuredClone(ordered)])).toEqual(ordered);
});
