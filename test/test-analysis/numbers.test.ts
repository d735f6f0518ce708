import { expect, it } from 'vitest';
import { firstTestOf, inTest } from './sample.js';

const numbersOf = (code) => firstTestOf(code).magicNumbers.map((number) => number.name);
const MAGIC = 'expect(nightlyRate(3)).toBe(131)';

it.each([
  ['13', 'expect(fullHotel().rate).toBe(13)'],
  ['321', 'expect(nightlyRate(56.321)).toBe(321)'],
  ['321', "expect(nightlyRate('at 56.321, or so')).toBe(321)"],
  ['1.25', 'expect(fullHotel().rate).toBe(1.25)'],
  ['-131', 'expect(fullHotel().rate).toBe(-131)'],
  ['99', 'expect(fullHotel().httpReply).toBe(99)'],
  ['600', 'expect(fullHotel().httpReply).toBe(600)'],
  ['5001', 'expect(settings.timeoutMs).toBe(5001)'],
  ['5000', 'expect(settings.deposit).toBe(5000)'],
  ['131', `// the suite\nfits(1); fits(1); fits(1); ${MAGIC}`],
  ['131', `fits(1); // the suite\nfits(1); fits(1); fits(1); ${MAGIC}`],
  ['131', `${MAGIC}\n// 80 and 17 for each\nfits(1)`],
  ['1990', 'expect(total(1, 2, 3, 4, 5, 6, 7, 9, 995)).toBe(1990)'],
  ['0.000001', 'expect(nightlyRate(0)).toBe(0.000001)'],
])('finds %s unexplained in %j', (name, body) => {
  expect(numbersOf(inTest(body))).toEqual([name]);
});

it.each([
  'expect(fullHotel().rate).toBe(12)',
  "expect(nightlyRate('22:41:56.321')).toBe(321)",
  'expect(fullHotel().rate).toBe(0.5)',
  'expect(fullHotel().rate).toBe(365)',
  'expect(fullHotel().httpReply).toBe(599)',
  'expect(fullHotel().guestCount).toBe(131)',
  'expect(settings.timeoutMs).toBe(5000)',
  "expect(nightlyRate(3), 'the rate for three').toBe(131)",
  'expect().toBe(131)',
  `// the suite\nfits(1); fits(1); ${MAGIC}`,
  `// 80 and 17 for each\nfits(1); fits(1); fits(1); ${MAGIC}`,
  `fits(1); // 80 and 17 for each\nfits(1); fits(1); fits(1); ${MAGIC}`,
  'expect(nightlyRate(3)).toBe(/* for three */ 131)',
  'expect(total(37, 37)).toBe(1369)',
  'expect(total(37, 37, 2, 3, 4, 5, 6, 7)).toBe(1369)',
  'expect(total(1, 2, 3, 4, 5, 6, 7, 7, 995)).toBe(1990)',
  'expect(total(120, 2, 35, 3)).toBe(345)',
  'expect(total(120, 2, 9, 35, 3, 7)).toBe(345)',
  'expect(total(120, 2, 35, 3, 19, 7)).toBe(174)',
  'expect(total(140, 15)).toBe(119)',
  "expect(slug('forty-two')).toBe(42)",
])('finds nothing unexplained in %j', (body) => {
  expect(numbersOf(inTest(body))).toEqual([]);
});

it.each([
  `it('charges 131 for three', () => { ${MAGIC} })`,
  `// 80 and 17 for each\n${inTest(MAGIC)}`,
  `const SUITE = { rate: 131 }; ${inTest('expect(total(SUITE)).toBe(131)')}`,
  `beforeEach(() => { copy(131) }); ${inTest(MAGIC)}`,
  `it.each([131])('charges for three', () => { ${MAGIC} })`,
  `function check() { ${MAGIC} } ${inTest('check()')}`,
])('finds the explanation outside the body in %j', (code) => {
  expect(numbersOf(code)).toEqual([]);
});
