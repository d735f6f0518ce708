import { expect, it } from 'vitest';
import { chain, factsOfFile, firstTestOf, inTest } from './sample.js';

const checksOf = (code, files = {}) => firstTestOf(code, files).checks.map(({ strength, flaw }) => flaw ?? strength);
const FC = "const fc = require('fast-check');";

it.each([
  'expect.assertions(0); fullHotel()',
  'await vi.waitUntil(() => fits(2))',
  'fullHotel(); sinon.mock(GUEST).verify()',
  'expectRate(nightlyRate(1))',
  "if (fits(9)) fail('too many')",
  'expect(fits(2)).toBe(true); screen.debug(screen.container)',
  'expect(schema.parse(GUEST)).toEqual(GUEST)',
  'const guest = schema.parse(GUEST); expect(guest).toEqual(GUEST)',
  'const rateOf = (guests) => expect(nightlyRate(guests)); rateOf(1).toBe(97)',
  'fits(2).should.be.true',
  'await Promise.all([isFree(2).should.eventually.be.true])',
  'const pending = isFree(2).should.eventually.be.true; vi.runAllTimers(); await pending',
  'expect(register(GUEST).bool.should[0].match).toEqual(GUEST)',
  'register(GUEST).should((guest) => guest)',
  `${FC} fc.assert(madeElsewhere)`,
  `${FC} fc.assert(fc.property(fc.nat(), fits))`,
  `${FC} fc.assert(fc.property(fc.nat(), (guests) => { if (guests > 6) return; return fits(guests) }))`,
  "function checkRate() { if (nightlyRate(1) !== 97) throw new Error('wrong'); return true } report(checkRate())",
])('finds one sound check in %j', (body) => {
  expect(checksOf(inTest(body))).toEqual(['value']);
});

it.each([
  'expect.assertions(1); fullHotel()',
  'expect.hasAssertions(); fullHotel()',
  'fullHotel(); report(expect.getState, assert.strict)',
  'fullHotel(); mailer.verify()',
  'register(GUEST).bool.should',
  'await new Promise; await new Promise(() => fullHotel())',
  'await new Promise((resolve) => setTimeout(resolve, nightlyRate(1)))',
  "new Promise((resolve) => new Hotel().on('open', resolve))",
  "const fake = { close() { throw new Error('closed') } }; fullHotel(); fake.close()",
  "function open() { if (!fits(2)) throw new Error('full'); return 1 } report(open())",
  `${FC} fc.assert(fc.property())`,
  'const rate: number = nightlyRate(1)',
  'register({ name: "Ana" } satisfies Guest)',
  'copy<number>(1)',
])('finds no check in %j', (body) => {
  expect(checksOf(inTest(body))).toEqual([]);
});

it.each(['type Rate = ReturnType<typeof nightlyRate>', 'nightlyRate(1) satisfies number', 'assertSame<1, 1>()'])(
  'leaves %j to the compiler',
  (body) => {
    expect(checksOf(inTest(body))).toEqual(['type']);
  },
);

it.each([
  [['value'], "it.fails('refuses no guests', () => { nightlyRate(0) })"],
  [['value'], "it.each([[(rate) => expect(rate).toBe(97)]])('prices', (check) => { check(nightlyRate(1)) })"],
  [['value'], "it.each([{ assert: isGuest }])('registers', ({ assert }) => { assert(register(GUEST)) })"],
  [['value'], "function priced(check) { it('prices', () => { check(nightlyRate(1)) }) }"],
  [['value'], "it('prices', (context) => { context.assert.equal(nightlyRate(1), 97) })"],
  [[], "it.each([[nightlyRate]])('prices', (price) => { price(1) })"],
  [[], "it('prices', () => { nightlyRate(1) }); afterEach(() => { vi.useRealTimers() })"],
  [[], "it('prices', () => {}); afterEach(() => { costs(1, 97) })"],
  [['matcher-not-called'], "it('prices', () => expect(nightlyRate(1)))"],
])('finds the checks %j in %s', (checks, code) => {
  expect(checksOf(code)).toEqual(checks);
});

const THROWS = "{ if (!code) throw new Error('empty') }";
const through = (count) =>
  `function step0(code) ${THROWS} ${chain(count, (n) => `function step${n}(code) { step${n - 1}(code) }`)}`;

it.each([
  [['value'], `${through(1)} export function checkCode(code) { step1(code) }`, 'checkCode(1)'],
  [[], `${through(2)} export function checkCode(code) { step2(code) }`, 'checkCode(1)'],
  [['value'], 'export function checkCode(code) { invariant(code); return code }', 'checkCode(1)'],
  [[], 'export function checkCode(code) { report(code) }', 'checkCode(1)'],
  [[], 'export function checkCode(code) { invariant(code); return [] }', 'checkCode(1)'],
  [[], 'export function checkCode(code) { invariant(code); this.codes.push(code) }', 'checkCode(1)'],
  [[], `export function checkCode(code) ${THROWS}`, 'const result = checkCode(1)'],
  [['value'], `export function parse(code) ${THROWS}`, 'parse(schema, 1)'],
  [[], `export function parse(code) ${THROWS}`, 'parse(1)'],
  [[], 'export function decode(code) { return code }', 'decode(1, 2)'],
  [['value'], "export * from 'vetting'", 'assertCode(1)'],
  [['value'], "export * from 'vetting'", 'findOrThrow(1)'],
  [[], "export * from 'vetting'", 'checkCode(1)'],
])('finds the checks %j when production code is %j and the test is %s', (checks, source, body) => {
  const imports = "import { assertCode, checkCode, decode, findOrThrow, parse } from '../src/codes';";
  expect(checksOf(imports + inTest(body), { 'src/codes.ts': source })).toEqual(checks);
});

it.each([
  ['contract.verify*', 1],
  ['verifyRate', 1],
  ['contract.verify', 0],
])('counts a call of `contract.verifyRate` as a check or not when the config names %s', (helper, count) => {
  const [{ tests }] = factsOfFile(inTest('contract.verifyRate(nightlyRate(1))'), { assertionHelpers: [helper] });
  expect(tests[0].checks).toHaveLength(count);
});
