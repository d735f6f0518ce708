import { expect, it } from 'vitest';
import { chain, factsOf, firstTestOf, inTest } from './sample.js';

const flawsOf = (code, files = {}) => firstTestOf(code, files).checks.map((check) => check.flaw ?? 'none');
const SAME = 'function agree(left, right) { expect(left).toBe(right) }';

it.each([
  ["import { agree } from './kit'", { 'test/kit.ts': "export { same as agree } from './helpers'" }],
  [
    "import { agree } from './kit'",
    { 'test/kit.ts': "export { agree } from './core'", 'test/core.ts': `export ${SAME}` },
  ],
  ["import { kit } from './kit'; const agree = kit.same", { 'test/kit.ts': "export * as kit from './helpers'" }],
  ["import agree from './kit'", { 'test/kit.ts': `export default ${SAME}` }],
  ["import kit = require('./helpers'); const { same: agree } = require('./helpers')", {}],
  ["import { agree } from '../src/kit'", { 'src/kit.ts': `import { expect } from 'vitest';\nexport ${SAME}` }],
])('follows the helper of %s', (top, files) => {
  expect(flawsOf(`${top};\n${inTest('agree(97, 97)')}`, files)).toEqual(['no-production']);
});

it.each([
  [['tautology'], "export * from 'chai'"],
  [['tautology'], ''],
])('finds %j with an `expect` from a helper file that holds %j', (flaws, text) => {
  const [{ tests }] = factsOf({
    'test/rate.test.ts': `import { expect } from './kit'; ${inTest('expect(1).toBe(1)')}`,
    'test/kit.ts': text,
  });
  expect(tests[0].checks.map((check) => check.flaw)).toEqual(flaws);
});

it.each([
  ['tautology', 'kit.demand(1).toBe(1)'],
  ['no-production', "expect(kit.GUEST.name).toBe('Night Porter')"],
  ['none', 'expect(kit.fullHotel().size).toBe(1)'],
])('finds the flaw "%s" in %j, where `kit` is a whole helper file', (flaw, body) => {
  expect(flawsOf(`import * as kit from './helpers'; ${inTest(body)}`)).toEqual([flaw]);
});

it('takes a declared `expect` for the global one', () => {
  const [{ tests }] = factsOf({ 'test/rate.test.ts': `declare const expect; ${inTest('expect(1).toBe(1)')}` });
  expect(tests[0].checks.map((check) => check.flaw)).toEqual(['tautology']);
});

it.each([
  [20, `export ${SAME}`, ['no-production']],
  [20, `${SAME} export { agree }`, ['no-production']],
  [21, `export ${SAME}`, []],
])('follows a helper through %i files to %j only up to the limit', (count, home, flaws) => {
  const texts = chain(count - 1, (n) => `export { agree } from './kit${n - 1}'`).split('\n');
  const files = Object.fromEntries([home, ...texts].map((text, n) => [`test/kit${n}.ts`, text]));
  expect(flawsOf(`import { agree } from './kit${count - 1}'; ${inTest('agree(97, 97)')}`, files)).toEqual(flaws);
});

it.each([
  [8, ['tautology']],
  [9, []],
])('follows `expect` through %i aliases only up to the limit', (count, flaws) => {
  const aliases = chain(count, (n) => `const want${n} = ${n === 1 ? 'expect' : `want${n - 1}`};`);
  expect(flawsOf(aliases + inTest(`want${count}(1).toBe(1)`))).toEqual(flaws);
});

it.each([
  [8, 'names'],
  [9, undefined],
])('follows a result through %i variables only up to the limit', (count, callee) => {
  const copies = chain(count, (n) => `const names${n} = ${n === 1 ? 'new Hotel().names()' : `names${n - 1}`};`);
  expect(firstTestOf(inTest(`${copies} expect(names${count}).toEqual([])`)).checks[0].callee).toBe(callee);
});

it.each([
  [8, [8]],
  [9, []],
])('follows an assertion through %i helpers only up to the limit', (count, depths) => {
  const helpers = chain(
    count,
    (n) => `function step${n}() { ${n === 1 ? 'expect(fits(2)).toBe(true)' : `step${n - 1}()`} }`,
  );
  expect(firstTestOf(helpers + inTest(`step${count}()`)).checks.map((check) => check.depth)).toEqual(depths);
});
