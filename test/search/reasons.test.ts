import { expect, test } from 'vitest';
import { whyUnsolved } from '../../src/search/run-search.js';

const BAN = { callee: 'src/shop.ts#save', touches: 'files' };
const HINT = 'That hints at an equivalent mutant, but does not prove one.';
const UNREACHED = 'No call of an exported function or public method reached it.';

test.each([
  [{ ban: BAN, finished: false }, 'Skipped: `save` was seen to touch files.'],
  [
    { obstacle: 'will-not-load', finished: false },
    'Its file cannot be imported without the mocks or set-up of its own tests, or without the real environment.',
  ],
  [{ obstacle: 'accident', finished: false }, 'The budget ran out first.'],
  [{ obstacle: 'misuse', reached: 5 }, `Only inputs outside the parameter types told them apart. ${HINT}`],
  [{ reached: 1 }, `No input told them apart, in 1 call that reached it. ${HINT}`],
  [{ reached: 40 }, `No input told them apart, in 40 calls that reached it. ${HINT}`],
  [{}, UNREACHED],
  [
    { otherBans: [{ callee: '.roll', touches: 'randomness' }, BAN] },
    `${UNREACHED} Some calls were skipped: \`roll\` was seen to touch randomness.`,
  ],
])('explains the attempt %j', (attempt, why) => {
  expect(whyUnsolved('shift', { attempts: new Map([['shift', { reached: 0, finished: true, ...attempt }]]) })).toBe(
    why,
  );
});

test.each([
  ['a call hung', 'The search broke off: a call hung.'],
  [undefined, 'The budget ran out first.'],
])('explains a mutant that was never tried when the failure is %s', (failure, why) => {
  expect(whyUnsolved('shift', { attempts: new Map(), failure })).toBe(why);
});
