import { expect, it } from 'vitest';
import { firstTestOf, inTest } from './sample.js';

const FILES = {
  'src/desk.ts': 'export function book(party, name, fileName) {} export class Desk { constructor(email: string) {} }',
};
const placeholdersOf = (code) =>
  firstTestOf(`import * as desk from '../src/desk'; ${code}`, FILES).placeholders.map((each) => each.name);

it.each([
  ["desk.book({ host: { home: { city: 'foo' } } })", ["'foo'"]],
  ["desk.book({ host: { home: { old: { city: 'foo' } } } })", []],
  ["desk.book({ names: ['foo', 'Ana'] })", ["'foo'"]],
  ["desk.book(['foo', 'bar'])", []],
  ["const city = 'foo'; desk.book({ ...GUEST, city })", ["'foo'"]],
  ["const party = { city: 'foo' }; desk.book(party)", ["'foo'"]],
  ["desk.book({ a: 'Ana', b: 'Bo' })", ["{ a: 'Ana', b: 'Bo' }"]],
  ['desk.book({ a: GUEST, b: GUEST })', []],
  ['desk.book({ a: 1 })', []],
  ["desk.book({ note: 'foo', wish: 'foo' })", ["'foo'", "'foo'"]],
  ["desk.book('foo'); desk.book('foo')", []],
  ["desk.book({ name: 'test' })", []],
  ["desk.book({ name: 'foo42' })", []],
  ["desk.book({ name: 'foo123' })", ["'foo123'"]],
  ["desk.book({ guestId: 'foo', roomKey: 'bar' })", []],
  ["desk.book(1, 'foo')", []],
  ["desk.book(1, 'asdf')", ["'asdf'"]],
  ["desk.book(1, 2, 'foo', 'bar')", []],
  ["new desk.Desk('foo@bar.com')", ["'foo@bar.com'"]],
])('the placeholders of %j are %j', (body, names) => {
  expect(placeholdersOf(inTest(body))).toEqual(names);
});

it('allows nonsense in a test that is about bad input', () => {
  expect(placeholdersOf("it('rejects an unknown city', () => { desk.book({ city: 'foo' }) })")).toEqual([]);
});
