import { expect, it } from 'vitest';
import { chain, firstTestOf, inTest, OTHER } from './sample.js';

const writesOf = (outer, body, files = {}) =>
  firstTestOf(`${outer};\n${inTest(body)}\n${OTHER}`, files).sharedWrites.map((write) => write.name);

const MEMO =
  'const rates = new Map(); function rateFor(guests) { if (!rates.has(guests)) rates.set(guests, nightlyRate(guests)); return rates.get(guests) }';

it.each([
  [['guest'], 'const guest = {}', "Object.assign(guest, { name: 'Ana' })"],
  [[], 'const guest = {}', 'Object.keys(guest)'],
  [[], 'const guest = {}', "Object.assign({}, guest, { name: 'Ana' })"],
  [['flags'], 'let flags = 0', 'flags ^= 1'],
  [['count'], 'let count = 0', 'count--; count--'],
  [[], 'let count = 0', 'copy(-count)'],
  [['names'], 'const names = load()', "names.push('Ana')"],
  [[], 'const names = load()', "const longer = names.add('Ana')"],
  [[], 'const names = []', "names.length = 0; names.push('Ana')"],
  [[], 'const names = new Set()', "names.clear(); names.add('Ana')"],
  [[], 'const names = Object.freeze([])', "expect(() => { names.push('Ana') }).toThrow()"],
  [['names'], 'const names = []', "expect(() => { names.push('Ana') }).not.toThrow()"],
  [[], 'const names = []; beforeEach(() => { names.splice(0) })', "names.push('Ana')"],
  [['names'], 'const names = []; beforeEach(() => { copy([...names]) })', "names.push('Ana')"],
  [[], 'const names = []; const forget = () => names.pop()', "names.push('Ana'); onTestFinished(forget)"],
  [
    [],
    "const undo = () => { settings.currency = 'EUR' }",
    "settings.currency = 'NOK'; try { fits(1) } finally { undo() }",
  ],
  [[], 'beforeEach(() => { vi.resetModules() })', "settings.currency = 'NOK'"],
  [[], 'beforeEach(() => { createTally() })', "settings.currency = 'NOK'"],
  [['settings'], "beforeEach(() => { slug('A') })", "settings.currency = 'NOK'"],
  [[], MEMO, 'rateFor(1)'],
  [['rates'], MEMO, 'rateFor(1); copy(rates.get(2))'],
  [['rates'], 'const rates = new Map(); const keep = (guests) => { rates.set(guests, 97) }', 'keep(1)'],
  [['rates'], 'const rates = new Map()', 'rates.set(1, 97); copy(rates.get(1))'],
  [[], '', 'audit.record = vi.fn()'],
])('finds the shared writes %j after %j in %s', (names, outer, body) => {
  expect(writesOf(outer, body)).toEqual(names);
});

const steps = (count) => chain(count, (n) => `step${n}() { ${n === 1 ? 'this.count++' : `this.step${n - 1}()`} }`);

it.each([
  [['till'], 'use() { const item = this.items.get(1); item.count++ }'],
  [['till'], 'use() { const all = this.items; const item = all.first; item.count++ }'],
  [[], 'use() { const all = this.items; const item = all.first; const part = item.part; part.count++ }'],
  [[], 'use() { let count = this.count; count++ }'],
  [[], 'use() { const item = make(); item.count++ }'],
  [[], 'use(item) { item.count++; unknown.count++ }'],
  [[], 'use() { this.items ??= []; this.cache.set(1, 2) }'],
  [[], 'use() { this.use(); this.inherited(); report(this) }'],
  [['till'], 'use() { Object.assign(this, { count: 1 }) }'],
  [['till'], `use() { this.step12() } ${steps(12)}`],
  [[], `use() { this.step13() } ${steps(13)}`],
])('finds the shared writes %j of a call of %j', (names, members) => {
  const files = { 'src/till.ts': `export class Till { ${members} }` };
  expect(writesOf("import { Till } from '../src/till'; const till = new Till()", 'till.use()', files)).toEqual(names);
});

const TILL = 'export interface Till { add(): void; use(): void }';

it.each([
  [['till'], `${TILL} export function open(): Till { let count = 0; return { use() { count++ } } }`, 'till.use()'],
  [[], `${TILL} export function open(): Till { return { add() {} } }`, 'till.add()'],
  [['till'], `${TILL} export const open = load()`, 'till.add()'],
  [[], `${TILL} export const open = load()`, 'till.use()'],
  [['till'], 'export function open(till) { till.count = 0 }', 'open(till)'],
  [[], 'export function open(till) { till = { ...till }; till.count = 0 }', 'open(till)'],
  [[], 'export function open(till, log) { log.push(till) }', 'open(till, [])'],
])('finds the shared writes %j when production code is %j and the test is %s', (names, source, body) => {
  expect(writesOf("import { open } from '../src/till'; const till = open()", body, { 'src/till.ts': source })).toEqual(
    names,
  );
});

it.each([
  [['count'], "let count = 0; it.each([1, 2])('counts %i', () => { count++ })"],
  [[], `let count = 0; ${inTest('count++')}`],
  [[], `describe('alone', () => { let count = 0; ${inTest('count++')} }); ${OTHER}`],
])('finds the shared writes %j by how many tests see the variable in %j', (names, code) => {
  expect(firstTestOf(code).sharedWrites.map((write) => write.name)).toEqual(names);
});

it.each([
  [['listener'], 'toHaveBeenCalledOnce()', {}],
  [[], "toHaveBeenCalledWith('Ana')", {}],
  [[], 'toHaveBeenCalledOnce()', { 'vitest.config.ts': 'export default { test: { clearMocks: true } }' }],
])('finds the shared writes %j of a common mock checked by %s beside %j', (names, matcher, files) => {
  const tests = inTest(`new Hotel(listener).checkIn('Ana'); expect(listener).${matcher}`).concat(';').repeat(2);
  expect(firstTestOf(`const listener = vi.fn(); ${tests}`, files).sharedWrites.map((write) => write.name)).toEqual(
    names,
  );
});
