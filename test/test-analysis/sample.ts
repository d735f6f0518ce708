import { findInTests, judgeTests } from '../../src/rules/tests/index.js';
import { readTestFiles } from '../../src/syntax/tests/read-test-files.js';
import { syntaxOf } from '../support/syntax.js';

const SOURCES = {
  'src/rooms.ts': `
    import { audit } from './audit';
    export const MAX_GUESTS = 6;
    export interface Guest { _id?: string; name: string; email: string }
    export const settings = { currency: 'EUR' };
    export function nightlyRate(guests: number, floor = 0): number {
      if (guests < 1) throw new RangeError('no guests');
      return 80 + guests * 17 + floor;
    }
    export const fits = (guests: number) => guests <= MAX_GUESTS;
    export async function isFree(room: number): Promise<boolean> { return room > 1; }
    export async function loadGuest(name: string): Promise<Guest> { return { name, email: '' }; }
    export function register(guest: Guest): Guest { audit.record(guest.name); return { ...guest, _id: guest.email }; }
    export function seat(host: string, companion: string): string { return host + companion; }
    export function copy<T>(value: T): T { return value; }
    export function total(prices: Record<string, number>): number { return 0; }
    export function addTo(names: string[], name: string): void { names.push(name); }
    export function assertAdult(age: number): void { if (age < 18) throw new Error('too young'); }
    export function validateCode(code: string): boolean { return code.length === 4; }
    export const schema = { parse(input: unknown) { if (!input) throw new Error('empty'); return input; } };
    export function createTally() { let count = 0; return { bump() { count += 1; }, read: () => count }; }
    export class Hotel {
      _keys = new Map<number, string>();
      _shape = 'tower';
      public _flag = true;
      private guests: string[] = [];
      protected floors = 3;
      private cachedNames?: string[];
      constructor(private onCheckIn: (name: string) => void = () => {}, readonly mailer?: Mailer) {}
      get size() { return this.guests.length; }
      checkIn(name: string): void { this.store(name); this.onCheckIn(name); this.mailer?.send(name); }
      names(): string[] { this.cachedNames = [...this.guests]; return this.cachedNames; }
      lookUp(name: string): Guest | undefined { return undefined; }
      on(event: string, listener: () => void): void {}
      private store(name: string) { this.guests.push(name); }
    }
    export async function openHotel(): Promise<Hotel> { return new Hotel(); }
    export class Mailer { send(to: string): void {} }
    export const shapeOf = (hotel: Hotel) => hotel._shape;`,
  'src/audit.ts': `
    export const audit = { record(line: string): void {}, async latest(): Promise<{ by: string }> { return { by: 'desk' }; } };
    export async function lastEntry() { return await audit.latest(); }
    export async function lastAuthor() { return (await audit.latest()).by; }
    export class Log { constructor(private store: { all(): string[] }) {} lines() { return this.store.all(); } }`,
  'src/text.ts': `export const slug = (text: string) => text.toLowerCase(); export const shout = (text: string) => text + '!';`,
  'test/helpers.ts': `
    import { expect, test } from 'vitest';
    import { Hotel, nightlyRate } from '../src/rooms';
    export const GUEST = { name: 'Night Porter', email: 'porter@example.com' };
    export const hotelTest = test.extend({ hotel: async ({}, use) => use(new Hotel()) });
    export function costs(guests: number, price: number) { expect(nightlyRate(guests)).toBe(price); }
    export function same(left: unknown, right: unknown) { expect(left).toEqual(right); }
    export function verifyRate(guests: number) { return nightlyRate(guests); }
    export function fullHotel() { const hotel = new Hotel(); hotel.checkIn(GUEST.name); return hotel; }
    export class Desk { shows(guests: number) { expect(nightlyRate(guests)).toBe(97); } }
    export { expect as demand };`,
};

const IMPORTS = `
  import { afterAll, afterEach, assert, beforeAll, beforeEach, describe, expect, expectTypeOf, it, onTestFinished, test, vi } from 'vitest';
  import { MAX_GUESTS, Hotel, Mailer, addTo, assertAdult, copy, createTally, fits, isFree, loadGuest, nightlyRate } from '../src/rooms';
  import { openHotel, register, schema, seat, settings, total, validateCode } from '../src/rooms';
  import { Log, audit, lastAuthor, lastEntry } from '../src/audit';
  import { shout, slug } from '../src/text';
  import { Desk, GUEST, costs, demand, fullHotel, hotelTest, same, verifyRate } from './helpers';`.replaceAll('\n', '');

export function factsOf(files, config = {}) {
  return readTestFiles(syntaxOf({ ...SOURCES, ...files }, config));
}

/** The facts of one test file, which may use all of the sample project without importing it. */
export function factsOfFile(code, config = {}) {
  return factsOf({ 'test/sample.test.ts': `${IMPORTS}\n${code}` }, config);
}

/** The first test of such a file, beside any further files. */
export function firstTestOf(code, files = {}) {
  return factsOf({ 'test/sample.test.ts': `${IMPORTS}\n${code}`, ...files })[0].tests[0];
}

/** One line for each step from 1 up to the count, for code that nests to a given depth. */
export function chain(count, lineOf) {
  return Array.from({ length: count }, (_, index) => lineOf(index + 1)).join('\n');
}

export const OTHER = "it('lets two guests share a room', () => { expect(fits(2)).toBe(true) });";

export function inTest(body) {
  return `it('charges each guest for the night', async () => {\n${body}\n});`;
}

export function kindsIn(facts, run = null) {
  return [...judgeTests(facts, run).values()].map((judgement) => judgement.kind);
}

export function rulesIn(code, run = null) {
  return findInTests(factsOfFile(code), run).map((finding) => finding.rule);
}
