import { describe, expect, it } from 'vitest';
import { inTest, OTHER, rulesIn } from './sample.js';

const HOTEL = "const hotel = new Hotel(); hotel.checkIn('Ana');";
const titled = (title) =>
  `describe('nightlyRate', () => { it('${title}', () => { expect(nightlyRate(1)).toBe(80 + 17) }) })`;
const COUNTS = "new Hotel(listener).checkIn('Ana'); expect(listener).toHaveBeenCalledTimes(1)";
const beside = (outer, body) => `${outer}\n${inTest(body)}\n${OTHER}`;

/** For each rule, files that it must flag and look-alikes that it must not. */
const CASES = {
  'private-member': {
    flagged: [
      'expect(hotel._keys.size).toBe(1)',
      'expect((hotel as any).guests).toHaveLength(1)',
      "expect(hotel['floors']).toBe(3)",
      'const peek = (inside: any) => inside.guests; expect(peek(hotel)).toHaveLength(1)',
      'const opened = await openHotel(); expect((opened as any).guests).toEqual(copy({ guests: [] }).guests)',
      '// @ts-expect-error\nexpect(hotel.guests).toHaveLength(1)',
      'const inside = hotel as unknown as { guests: string[] }; expect(inside.guests).toHaveLength(1)',
      'const inside: any = hotel; expect(inside.guests).toHaveLength(1)',
      'const { guests } = hotel as any; expect(guests).toHaveLength(1)',
      "expect(Reflect.get(hotel, 'guests')).toHaveLength(1)",
      "const key = 'guests'; expect((hotel as any)[key]).toHaveLength(1)",
      "expect(Object.getOwnPropertyDescriptor(hotel, 'guests').value).toHaveLength(1)",
      "Object.assign(hotel, { guests: ['Bo'] }); expect(hotel.size).toBe(1)",
      "expect(hotel).toMatchObject({ guests: ['Ana'] })",
      "expect(hotel).toHaveProperty('guests', ['Ana'])",
      "(hotel as any).store('Bo'); expect(hotel.size).toBe(2)",
      "const store = vi.spyOn(Hotel.prototype as any, 'store'); hotel.checkIn('Bo'); expect(store).toHaveBeenCalledWith('Bo')",
    ].map((body) => inTest(HOTEL + body)),
    innocent: [
      "expect(register(GUEST)._id).toBe('porter@example.com')",
      "expect(hotel._shape).toBe('tower')",
      'expect(hotel._flag).toBe(true)',
      "expect(hotel['size']).toBe(1)",
      'expect((hotel as any).size).toBe(1)',
      'expect((copy({ guests: 2 }) as any).guests).toBe(2)',
      'const plan = { floors: 3, _keys: 1 }; expect(hotel.size).toBe(plan.floors - plan._keys)',
    ].map((body) => inTest(HOTEL + body)),
  },
  'call-count-only': {
    flagged: [
      inTest("const record = vi.spyOn(audit, 'record'); register(GUEST); expect(record).toHaveBeenCalled()"),
      inTest("vi.spyOn(audit, 'record'); register(GUEST); expect(audit.record).toHaveBeenCalledOnce()"),
      inTest("const record = vi.spyOn(audit, 'record'); register(GUEST); expect(record.mock.calls).toHaveLength(1)"),
      inTest("const record = vi.spyOn(audit, 'record'); register(GUEST); expect(record.mock.calls.length).toBe(1)"),
      `vi.mock('../src/audit'); ${inTest('register(GUEST); expect(vi.mocked(audit.record)).toHaveBeenCalledTimes(1)')}`,
      `let record; beforeEach(() => { record = vi.spyOn(audit, 'record') }); ${inTest('register(GUEST); expect(record).toHaveBeenCalledTimes(1)')}`,
    ],
    innocent: [
      "const listener = vi.fn(); new Hotel(listener).checkIn('Ana'); expect(listener).toHaveBeenCalledTimes(1)",
      "const mailer = new Mailer(); const send = vi.spyOn(mailer, 'send'); new Hotel(undefined, mailer).checkIn('Ana'); expect(send).toHaveBeenCalledOnce()",
      "const record = vi.spyOn(audit, 'record'); expect(register(GUEST).name).toBe(GUEST.name); expect(record).toHaveBeenCalledTimes(1)",
      "const record = vi.spyOn(audit, 'record'); register(GUEST); expect(record).toHaveBeenCalledWith(GUEST.name)",
      "const warn = vi.spyOn(console, 'warn'); register(GUEST); expect(warn).toHaveBeenCalledTimes(1)",
    ].map(inTest),
  },
  'unrelated-assertions': {
    flagged: [
      "expect(fits(2)).toBe(true); expect(slug('A')).toBe('a'); expect(await lastAuthor()).toBe('desk')",
      "const hotel = fullHotel(); expect(hotel.size).toBe(1); const name = slug('A'); expect(name).toBe('a'); expect(() => nightlyRate(0)).toThrow()",
    ].map(inTest),
    innocent: [
      'expect(fits(1)).toBe(true); expect(fits(2)).toBe(true); expect(fits(6)).toBe(true); expect(fits(7)).toBe(false)',
      `${HOTEL} expect(hotel.size).toBe(1); expect(hotel.names()).toEqual(['Ana']); expect(hotel.lookUp('Bo')).toBeUndefined()`,
      "const guest = register(GUEST); expect(slug(guest.name)).toBe('a'); expect(shout(guest.name)).toBe('A!'); expect(guest.email).toBe('b')",
    ].map(inTest),
  },
  'vague-name': {
    flagged: [
      'it works',
      'test1',
      'case 3',
      'should work as expected',
      'handles input',
      'does the right thing',
      'calculates correctly',
      'nightlyRate works',
      'nightlyRate',
      'returns the correct value',
      'happy path',
      'edge cases',
      'basic test',
      'handles errors',
      'is ok',
      'misc',
      'works fine',
      'sanity check',
      'works empty null',
      'test 1 (edge case)',
    ].map(titled),
    innocent: [
      'works offline',
      'works with a single guest',
      'handles an empty list by returning zero',
      'rounds up',
      'returns 0',
      'returns null',
      'is idempotent',
      'correctly rounds half a cent up',
      'rejects zero',
      'tests the door before opening it',
      '料金を返す',
      '1 + 1 = 2',
    ].map(titled),
  },
  'many-rounds': {
    flagged: [
      `const hotel = new Hotel(); ${"hotel.checkIn('Ana'); expect(hotel.names()).toContain('Ana');".repeat(4)}`,
      [1, 2, 3, 4].map((n) => `const rate${n} = nightlyRate(rate${n - 1}); expect(rate${n}).toBe(0);`).join(''),
    ].map(inTest),
    innocent: [
      [1, 2, 3, 4].map((n) => `const rate${n} = nightlyRate(${n}); expect(rate${n}).toBe(0);`).join(''),
      `const hotel = new Hotel(); expect(hotel.size).toBe(0); ${"hotel.checkIn('Ana'); expect(hotel.names()).toContain('Ana');".repeat(3)}`,
      `const hotel = new Hotel(); ${"hotel.checkIn('Ana');".repeat(5)} ${'expect(hotel.size).toBe(5);'.repeat(5)}`,
    ].map(inTest),
  },
  'shared-state': {
    flagged: [
      `const listener = vi.fn(); ${inTest(COUNTS).repeat(2)}`,
      beside('let guests = 0;', 'guests += 1; expect(fits(guests)).toBe(true)'),
      beside('let names = [];', "names = [...names, 'Ana']; expect(copy(names)).toEqual(['Ana'])"),
      beside(
        "const hotel = new Hotel(); beforeEach(() => { hotel.checkIn('Bo') });",
        "hotel.checkIn('Ana'); expect(hotel.size).toBe(2)",
      ),
      beside('const rates = new Map();', 'rates.set(1, nightlyRate(1)); expect(rates.size).toBe(1)'),
      beside(
        'let hotel; beforeAll(() => { hotel = new Hotel() });',
        "hotel.checkIn('Ana'); expect(hotel.size).toBe(1)",
      ),
      beside('const hotel = fullHotel();', "hotel.checkIn('Ana'); expect(hotel.size).toBe(2)"),
      beside('const tally = createTally();', 'tally.bump(); expect(tally.read()).toBe(1)'),
      beside('const names = [];', "addTo(names, 'Ana'); expect(names).toEqual(['Ana'])"),
      beside("const names = ['Bo', 'Ana'];", "expect(copy(names.sort())).toEqual(['Ana', 'Bo'])"),
      beside(
        "const guest = { name: 'Ana' };",
        "const mine = guest; mine.name = 'Bo'; expect(register(mine).name).toBe('Bo')",
      ),
      beside('', "GUEST.name = 'Ana'; expect(register(GUEST).name).toBe('Ana')"),
      beside('', "settings.currency = 'NOK'; expect(fits(1)).toBe(true)"),
      `let guest; ${inTest('guest = register(GUEST); expect(guest.name).toBe(GUEST.name)')} it('keeps the id', () => { expect(guest._id).toBe('a') })`,
    ],
    innocent: [
      beside(
        'let hotel; beforeEach(() => { hotel = new Hotel() });',
        "hotel.checkIn('Ana'); expect(hotel.size).toBe(1)",
      ),
      `const listener = vi.fn(); afterEach(vi.clearAllMocks); ${inTest(COUNTS).repeat(2)}`,
      beside('const listener = vi.fn();', COUNTS),
      beside('let hotel;', "hotel = new Hotel(); hotel.checkIn('Ana'); expect(hotel.size).toBe(1)"),
      beside(
        'const names = []; afterEach(() => { names.length = 0 });',
        "addTo(names, 'Ana'); expect(names).toEqual(['Ana'])",
      ),
      beside('const hotel = fullHotel();', "expect(hotel.names()).toEqual(['Night Porter'])"),
      beside("const names = ['Bo', 'Ana'];", "expect(copy([...names].sort())).toEqual(['Ana', 'Bo'])"),
      beside('const names = [];', "const names = []; addTo(names, 'Ana'); expect(names).toEqual(['Ana'])"),
      beside(
        'let serial = 0; const nextGuest = () => ({ ...GUEST, _id: serial++ });',
        'expect(register(nextGuest()).name).toBe(GUEST.name)',
      ),
      beside('', "settings.currency = 'NOK'; try { expect(fits(1)).toBe(true) } finally { settings.currency = 'EUR' }"),
    ],
  },
  'leaked-stub': {
    flagged: [
      ...[
        'vi.useFakeTimers()',
        "vi.stubEnv('TZ', 'UTC')",
        "vi.stubGlobal('fetch', vi.fn())",
        "process.env.TZ = 'UTC'",
        "vi.spyOn(Date, 'now').mockReturnValue(0)",
        "const now = vi.spyOn(Date, 'now'); now.mockReturnValue(0)",
      ].map((change) => beside('', `${change}; expect(fits(1)).toBe(true)`)),
      `describe('at noon', () => { beforeEach(() => { vi.useFakeTimers() }); ${inTest('costs(1, 97)')} }); ${OTHER}`,
    ],
    innocent: [
      beside('afterEach(() => { vi.useRealTimers() });', 'vi.useFakeTimers(); costs(1, 97)'),
      beside('afterEach(vi.unstubAllEnvs);', "vi.stubEnv('TZ', 'UTC'); costs(1, 97)"),
      beside(
        'const env = process.env; afterEach(() => { process.env = env });',
        "process.env.TZ = 'UTC'; costs(1, 97)",
      ),
      beside('', 'vi.useFakeTimers(); onTestFinished(() => vi.useRealTimers()); costs(1, 97)'),
      beside(
        '',
        "const hotel = new Hotel(); vi.spyOn(hotel, 'lookUp').mockReturnValue(GUEST); expect(hotel.size).toBe(0)",
      ),
      beside('beforeEach(() => { vi.useFakeTimers() });', 'vi.setSystemTime(0); costs(1, 97)'),
    ],
  },
  'cleanup-on-success': {
    flagged: [beside('', "process.env.TZ = 'UTC'; costs(1, 97); delete process.env.TZ")],
    innocent: [
      beside('', 'vi.useFakeTimers(); try { costs(1, 97) } finally { vi.useRealTimers() }'),
      beside('', 'vi.useFakeTimers(); const rate = nightlyRate(1); vi.useRealTimers(); expect(rate).toBe(80 + 17)'),
    ],
  },
  'magic-number': {
    flagged: [
      'expect(nightlyRate(3)).toBe(131)',
      'expect(nightlyRate(2, 5)).toBeCloseTo(119.5)',
      'assert.equal(nightlyRate(1), 42)',
      '// Assert\nexpect(nightlyRate(3)).toEqual(131)',
    ].map(inTest),
    innocent: [
      'const rateForThree = 131; expect(nightlyRate(3)).toBe(rateForThree)',
      'expect(nightlyRate(3)).toBe(131) // 80 and 17 for each',
      'expect(copy(131)).toBe(131)',
      'expect(copy(2)).toBe(120_000)',
      'expect(total({ room: 120, breakfast: 35 })).toBe(155)',
      'expect(nightlyRate(3, 45)).toBe(135)',
      'expect(register(GUEST).status).toBe(422)',
      'expect(MAX_GUESTS).toBe(48)',
      'expect(fullHotel().names()).toHaveLength(31)',
      "expect(slug('$19.99')).toBe(1999)",
      "expect(copy('3 weeks')).toBe(1814400000)",
      'expect(nightlyRate(3)).toBe(-1)',
      'expect(register(GUEST)).toEqual({ deposit: 731 })',
    ].map(inTest),
  },
  'placeholder-data': {
    flagged: [
      "register({ name: 'foo', email: 'bar' })",
      "register({ name: 'test', email: 'test@test.com' })",
      "register({ name: 'aaa', email: 'ana@example.com' })",
      "seat('foo', 'bar')",
      'total({ a: 1, b: 2 })',
      "register({ name: 'a', email: 'b' })",
    ].map((call) => inTest(`expect(${call}).toEqual({})`)),
    innocent: [
      "register({ name: 'Barbara Foote', email: 'bar.foote@example.com' })",
      "register({ name: '', email: ' ' })",
      "copy({ name: 'foo', email: 'bar' })",
      "slug('Foo Bar')",
      'copy({ a: 1, b: 2 })',
      'total({ x: 1, y: 2 })',
    ].map((call) => inTest(`expect(${call}).toEqual({})`)),
  },
  'duplicate-test': {
    flagged: [`${OTHER} it('lets a couple in', () => {\n  expect(fits(2)).toBe(true); // again\n})`],
    innocent: [
      "it.each([1])('admits %i', (n) => { expect(fits(n)).toBe(true) }); it.each([6])('still admits %i', (n) => { expect(fits(n)).toBe(true) })",
      `describe('by day', () => { beforeEach(() => { fullHotel() }); ${OTHER} }); describe('by night', () => { ${OTHER} })`,
    ],
  },
  'orphan-empty-check': {
    flagged: [inTest('expect(new Hotel().names()).toHaveLength(0)')],
    innocent: [
      `${inTest('expect(new Hotel().names()).toEqual([])')} it('lists a guest', () => { expect(fullHotel().names()).toHaveLength(1) })`,
    ],
  },
};

describe.each(Object.entries(CASES))('%s', (rule, { flagged, innocent }) => {
  it.each(flagged)('flags %j', (code) => {
    expect(rulesIn(code)).toContain(rule);
  });

  it.each(innocent)('passes %j', (code) => {
    expect(rulesIn(code)).not.toContain(rule);
  });
});
