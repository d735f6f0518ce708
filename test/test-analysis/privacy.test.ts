import { expect, it } from 'vitest';
import { firstTestOf, inTest } from './sample.js';

const usesOf = (code, files = {}) => firstTestOf(code, files).privateUses.map((use) => use.name);

it.each([
  [['_code'], 'export const safe = { _code: 1, open() {} }', 'safe._code'],
  [[], 'export const safe = { _code: 1 }', 'safe._code'],
  [[], 'export const safe = { _id: 1, open() {} }', 'safe._id'],
  [[], 'export interface Coded { _code: number } export const safe = { _code: 1, open() {} }', 'safe._code'],
  [[], 'export function _code() {} export const safe = load()', 'safe._code'],
  [['code'], 'class Safe { private code } export const safe = load()', '(safe as any).code'],
  [[], 'class Safe { private code } export const safe = load()', 'safe.code'],
  [[], 'class Safe { private code } export const safe = load()', '(load() as any).code'],
  [[], 'class Safe { private code } export const safe = load()', '(safe as any).code; report({ ...GUEST, code: 1 })'],
  [[], 'class Safe { private code } const door = { code: 1 }; export const safe = load()', '(safe as any).code'],
  [
    ['code'],
    'class Safe { private code } const door = { code: 1 }; export async function safe(): Promise<Safe> {}',
    '(await safe()).code',
  ],
  [[], 'class Safe { private code } export async function safe() {}', '(await safe()).code'],
  [
    [],
    'class Safe { private code } export const safe = new Safe()',
    'safe[key]; Reflect.get(safe, key); expect(safe).toHaveProperty(key)',
  ],
  [[], 'class Safe { private code } export const safe = new Safe()', "expect(safe).not.toHaveProperty('code')"],
  [[], 'export class safe { protected code }', 'class Open extends safe { show() { return this.code } }'],
])('finds the private uses %j when production code is %j and the test is %s', (names, source, body) => {
  expect(usesOf(`import { safe } from '../src/safe'; ${inTest(body)}`, { 'src/safe.ts': source })).toEqual(names);
});

it('knows the class of a fixture from the code that makes it', () => {
  expect(usesOf("hotelTest('has three floors', ({ hotel }) => { expect(hotel.floors).toBe(3) })")).toEqual(['floors']);
});
