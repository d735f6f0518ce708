import { describe, expect, it } from 'vitest';
import { findInTests, judgeTests } from '../../src/rules/tests/index.js';
import { factsOf, factsOfFile, inTest, kindsIn, rulesIn } from './sample.js';

describe('a test whose check depends on production code', () => {
  it.each([
    'expect(nightlyRate(1)).toBe(97)',
    'expect(97).toBe(nightlyRate(1))',
    'expect(MAX_GUESTS).toBe(6)',
    "const fc = require('fast-check'); fc.assert(fc.property(fc.nat(), (n) => { expect(fits(n)).toBe(n <= 6) }))",
    "const fc = require('fast-check'); fc.assert(fc.property(fc.nat(), (n) => { fc.modelRun(() => fullHotel(), [n]) }))",
    "const checks = { positive(n) { if (n <= 0) throw new Error('free') } }; checks.positive(nightlyRate(1))",
    "expect(fullHotel().names()).toContain('')",
    "expect(register(GUEST)).toEqual(expect.objectContaining({ name: 'Ana' }))",
    'expect(await openHotel()).toBeInstanceOf(Hotel)',
    'const rate = nightlyRate(1); assert.ok(rate !== null && rate > 80)',
    "fullHotel(); expect(document.querySelector('h1')).not.toBeNull()",
    "fullHotel(); expect(document.querySelector('h1')).to.exist",
    "await require('supertest')(fullHotel()).get('/rooms').expect(200)",
    "const fc = require('fast-check'); fc.assert(fc.property(fc.nat(), (n) => fits(n) === n <= 6))",
    'expect(fits(2)).to.be.true',
    "expect(new Hotel().names()).to.be.an('array').that.includes('Ana')",
    'nightlyRate(1).should.equal(97)',
    'expect.soft(nightlyRate(1)).toBe(97)',
    'await expect.poll(() => nightlyRate(1)).toBe(97)',
    'const check = expect(nightlyRate(1)); check.toBe(97)',
    'assert(nightlyRate(1) === 97)',
    'assert.strictEqual(nightlyRate(1), 97)',
    'demand(nightlyRate(1)).toBe(97)',
    'costs(1, 97)',
    'same(nightlyRate(1), 97)',
    'new Desk().shows(1)',
    '[1].forEach((guests) => costs(guests, 97))',
    'const check = (guests) => { expect(fits(guests)).toBe(true) }; [1, 2].forEach(check)',
    'expect(() => nightlyRate(1)).not.toThrow()',
    'assertAdult(30)',
    "schema.parse('suite')",
    "if (nightlyRate(1) !== 97) throw new Error('wrong rate')",
    "try { nightlyRate(1) } catch { expect.fail('it threw') }",
    'try { nightlyRate(0); expect(true).toBe(false) } catch (error) { expect(error.name).toBe("RangeError") }',
    'let caught; try { nightlyRate(0) } catch (error) { caught = error } expect(caught).toBeDefined()',
    'let threw = false; try { nightlyRate(0) } catch { threw = true } expect(threw).toBe(true)',
    'try { expect(nightlyRate(1)).toBe(97) } finally { vi.useRealTimers() }',
    'expect(fits(2)).toBeTruthy()',
    'expect(await isFree(2)).toBeTruthy()',
    'await expect(isFree(2)).resolves.toBeTruthy()',
    "expect(new Hotel().lookUp('Ana')).toBeUndefined()",
    "expect(fullHotel().names().find((name) => name === 'Ana')).toBeDefined()",
    "const names = []; addTo(names, 'Ana'); expect(names).toEqual(['Ana'])",
    "const seen = []; new Hotel((name) => seen.push(name)).checkIn('Ana'); expect(seen).toEqual(['Ana'])",
    "let calls = 0; const count = () => { calls++ }; new Hotel(count).checkIn('Ana'); expect(calls).toBe(1)",
    "let calls = 0; function count() { calls++ } new Hotel(count).checkIn('Ana'); expect(calls).toBe(1)",
    "const send = vi.fn(); const mailer = { send }; new Hotel(undefined, mailer).checkIn('Ana'); expect(send).toHaveBeenCalledWith('Ana')",
    "const log = vi.spyOn(console, 'log'); register(GUEST); expect(log).toHaveBeenCalledWith('registered')",
    "const guest = { name: 'Ana', email: 'ana@example.com' }; register(guest); expect(guest).toEqual({ name: 'Ana', email: 'ana@example.com' })",
    'const rates = []; for (const guests of [1, 2]) rates.push(nightlyRate(guests)); expect(rates).toEqual([97, 114])',
    'const hotel = fullHotel(); expect(hotel.names()).toBe(hotel.names())',
    'const hotel = fullHotel(); const before = hotel.size; hotel.names(); expect(hotel.size).toBe(before)',
    "vi.spyOn(audit, 'latest').mockResolvedValue({ by: 'Ana' }); expect(await lastAuthor()).toBe('Ana')",
    "const spy = vi.spyOn(audit, 'latest').mockResolvedValue({ by: 'Ana' }); spy.mockRestore(); expect(await audit.latest()).toEqual({ by: 'desk' })",
    "const { nightlyRate: rate } = await import('../src/rooms'); expect(rate(1)).toBe(97)",
    "const fake = () => { const lines = []; return { lines, log: (line) => lines.push(line) } }; const { lines, log } = fake(); new Hotel(log).checkIn('Ana'); expect(lines).toEqual(['Ana'])",
    "expect('Night Porter').toSlugAs('night-porter')",
    "await new Promise((resolve) => new Hotel().on('open', resolve))",
    "expect.assertions(1); new Hotel(() => expect(true).toBe(true)).checkIn('Ana')",
    "return loadGuest('Ana').then((guest) => expect(guest.name).toBe('Ana'))",
  ])('is effective: %s', (body) => {
    expect(kindsIn(factsOfFile(inTest(body)))).toEqual(['effective']);
  });
});

describe('a test that cannot catch a wrong result', () => {
  it.each([
    ['no-assertion', 'nightlyRate(1)'],
    ['no-assertion', ''],
    [
      'no-assertion',
      "const fc = require('fast-check'); fc.assert(fc.property(fc.nat(), (n) => { fits(n); return true }))",
    ],
    ['no-assertion', "const fc = require('fast-check'); fc.property(fc.nat(), (n) => fits(n))"],
    ['no-assertion', "const mailer = { send(to) { throw new Error('down') } }; new Hotel(undefined, mailer)"],
    ['tautology', "fullHotel(); expect(screen.queryByText('Ana')).toBeDefined()"],
    ['tautology', "fullHotel(); expect(document.querySelectorAll('li')).toBeTruthy()"],
    ['tautology', 'expect(() => nightlyRate).not.toThrow()'],
    ['unawaited-assertion', "require('supertest')(fullHotel()).get('/rooms').expect('Vary', 'Accept').expect(200)"],
    ['weak-assertion', 'demand(nightlyRate(1)).toEqual(demand.anything())'],
    ['weak-assertion', 'expect(register(GUEST)).toMatchObject({})'],
    ['weak-assertion', 'expect(fullHotel().names()).toEqual(expect.arrayContaining([]))'],
    ['weak-assertion', "expect(shout('a')).toContain('')"],
    ['weak-assertion', "expect(slug('A')).toMatch(/.*/)"],
    ['weak-assertion', 'expect([true, false]).toContain(fits(2))'],
    ['weak-assertion', 'expect(register(GUEST) instanceof Object).toBe(true)'],
    ['weak-assertion', 'expect(new Hotel()).toBeInstanceOf(Hotel)'],
    ['weak-assertion', 'const rate = nightlyRate(1); assert.ok(rate !== null && rate !== undefined)'],
    ['no-assertion', 'verifyRate(1)'],
    ['no-assertion', "validateCode('1234')"],
    ['no-assertion', '// expect(nightlyRate(1)).toBe(97)\nnightlyRate(1)'],
    ['no-assertion', 'const check = () => expect(nightlyRate(1)).toBe(97); nightlyRate(1)'],
    ['no-assertion', 'const expect = (value) => ({ toBe() {} }); expect(nightlyRate(1)).toBe(97)'],
    ['no-assertion', 'console.assert(nightlyRate(1) === 97)'],
    ['no-assertion', 'nightlyRate(1) === 97'],
    ['no-assertion', "new Hotel(() => { throw new Error('closed') })"],
    ['no-assertion', 'try { nightlyRate(0) } catch {}'],
    ['no-assertion', "const hotel: Hotel = new Hotel(); hotel.checkIn('Ana')"],
    ['tautology', 'nightlyRate(1); expect(1).toBe(1)'],
    ['tautology', 'nightlyRate(1); assert.ok(true)'],
    ['no-production-call', "expect('abc'.length).toBe(3)"],
    ['tautology', 'const rate = nightlyRate(1); const wanted = rate; expect(rate).toEqual(wanted)'],
    ['tautology', 'const guest = register(GUEST); expect(guest.name).toBe(guest.name)'],
    ['tautology', 'const names = fullHotel().names(); expect(names).toEqual([...names])'],
    ['tautology', 'expect(MAX_GUESTS).toBe(MAX_GUESTS)'],
    ['tautology', 'expect(fullHotel().names().length).toBeGreaterThanOrEqual(0)'],
    ['tautology', 'expect(() => nightlyRate(0)).toBeDefined()'],
    ['tautology', 'const rate = nightlyRate(1); expect(rate === rate).toBe(true)'],
    ['tautology', 'try { nightlyRate(0) } catch { expect(true).toBe(true) }'],
    ['no-production-call', 'const guests = 2; nightlyRate(guests); expect(guests).toBe(2)'],
    ['no-production-call', 'const rate = (guests) => 80 + guests * 17; expect(rate(1)).toBe(97)'],
    ['no-production-call', 'function nightlyRate(guests) { return 97 } expect(nightlyRate(1)).toBe(97)'],
    ['no-production-call', "expect(GUEST.name).toBe('Night Porter')"],
    ['no-production-call', "const names = ['Ana']; names.push('Bo'); expect(names).toHaveLength(2)"],
    ['no-production-call', 'nightlyRate(1); same(97, 97)'],
    ['no-production-call', "expect(() => { throw new RangeError('no guests') }).toThrow(RangeError)"],
    ['no-production-call', 'await expect(Promise.resolve(97)).resolves.toBe(97)'],
    [
      'no-production-call',
      "const hotel = new Hotel(); const wanted = { size: 1 }; hotel.checkIn('Ana'); expect(wanted.size).toBe(1)",
    ],
    ['matcher-not-called', 'expect(nightlyRate(1))'],
    ['matcher-not-called', 'expect(nightlyRate(1) === 97, "wrong rate")'],
    ['matcher-not-called', 'expect(() => nightlyRate(0)).toThrow'],
    ['matcher-not-called', 'expect(nightlyRate(1)).not.toBeNull'],
    ['matcher-not-called', "await expect(loadGuest('')).rejects"],
    ['swallowed-assertion', 'try { expect(nightlyRate(1)).toBe(97) } catch {}'],
    ['swallowed-assertion', 'try { costs(1, 97) } catch (error) { console.error(error) }'],
    ['swallowed-assertion', "await loadGuest('Ana').then((guest) => expect(guest.name).toBe('Ana')).catch(() => {})"],
    ['unawaited-assertion', "loadGuest('Ana').then((guest) => { expect(guest.name).toBe('Ana') })"],
    ['unawaited-assertion', 'setTimeout(() => expect(nightlyRate(1)).toBe(97), 10)'],
    ['unawaited-assertion', '[2, 3].forEach(async (room) => { expect(await isFree(room)).toBe(true) })'],
    ['mock-only', 'const rate = vi.fn(() => 97); expect(rate(1)).toBe(97)'],
    ['mock-only', "const listener = vi.fn(); listener('Ana'); expect(listener).toHaveBeenCalledWith('Ana')"],
    ['mock-only', "const listener = vi.fn(); new Hotel().checkIn('Ana'); expect(listener).not.toHaveBeenCalled()"],
    ['mock-only', "const hotel = { names: vi.fn().mockReturnValue(['Ana']) }; expect(hotel.names()).toEqual(['Ana'])"],
    [
      'mock-only',
      "const hotel = new Hotel(); const spy = vi.spyOn(hotel, 'checkIn'); hotel.checkIn('Ana'); expect(spy).toHaveBeenCalledTimes(1)",
    ],
    [
      'mock-only',
      "const hotel = new Hotel(); hotel.names = vi.fn(() => ['Ana']); expect(hotel.names()).toEqual(['Ana'])",
    ],
    [
      'mock-only',
      "vi.spyOn(Hotel.prototype, 'names').mockReturnValue(['Ana']); expect(new Hotel().names()).toEqual(['Ana'])",
    ],
    [
      'mock-only',
      "const entry = { by: 'Ana' }; vi.spyOn(audit, 'latest').mockResolvedValueOnce(entry); expect(await lastEntry()).toBe(entry)",
    ],
    ['mock-only', "const log = new Log({ all: vi.fn().mockReturnValue(['in']) }); expect(log.lines()).toEqual(['in'])"],
    ['weak-assertion', 'expect(nightlyRate(1)).toBeDefined()'],
    ['weak-assertion', "expect(new Hotel().lookUp('Ana')).not.toBeNull()"],
    ['weak-assertion', 'expect(register(GUEST)).toBeTruthy()'],
    ['weak-assertion', 'expect(fullHotel().names()).toBeTruthy()'],
    ['weak-assertion', "const guest = await loadGuest('Ana'); expect(guest).toBeTruthy()"],
    ['weak-assertion', "await expect(loadGuest('Ana')).resolves.toBeDefined()"],
    ['weak-assertion', "expect(typeof nightlyRate(1)).toBe('number')"],
    ['weak-assertion', "expect(nightlyRate(1)).toBeTypeOf('number')"],
    ['weak-assertion', 'expect(Array.isArray(fullHotel().names())).toBe(true)'],
    ['weak-assertion', 'expect(nightlyRate(1)).toEqual(expect.any(Number))'],
    ['weak-assertion', 'assert.ok(register(GUEST))'],
    ['weak-assertion', 'expect(register(GUEST)).to.exist'],
    ['weak-assertion', 'expect(nightlyRate).toBeDefined()'],
    [
      'weak-assertion',
      "try { nightlyRate(1); throw new Error('no throw') } catch (error) { expect(error).toBeDefined() }",
    ],
  ])('is reported as %s: %s', (rule, body) => {
    const facts = factsOfFile(inTest(body));
    const costly = findInTests(facts, null).filter((finding) => !finding.advisory && finding.rule !== 'mocked-subject');
    expect({ kinds: kindsIn(facts), rules: costly.map((finding) => finding.rule) }).toEqual({
      kinds: [rule === 'weak-assertion' ? 'weak' : 'hollow'],
      rules: [rule],
    });
  });

  it('is reported when its subject comes from a mocked module', () => {
    const code = `vi.mock('../src/rooms');\n${inTest('vi.mocked(nightlyRate).mockReturnValue(97); expect(nightlyRate(1)).toBe(97)')}`;
    expect(rulesIn(code)).toEqual(['mock-only', 'mocked-subject']);
  });

  it('is not reported when the mock keeps the real subject', () => {
    const mock = "vi.mock('../src/rooms', async (real) => ({ ...(await real()), fits: vi.fn() }));";
    expect(rulesIn(`${mock}\n${inTest('expect(nightlyRate(1)).toBe(80 + 17)')}`)).toEqual([]);
  });

  it('is not reported when it reads a mocked collaborator that real code wrote to', () => {
    const code = `vi.mock('../src/audit');\n${inTest("register(GUEST); expect(await lastEntry()).toEqual({ by: 'Night Porter' })")}`;
    expect(rulesIn(code)).toEqual([]);
  });

  it('is not reported when an outer callback records what production code does', () => {
    const outer =
      'const seen = []; const record = (name) => seen.push(name); beforeEach(() => { new Hotel(record).checkIn(GUEST.name) });';
    expect(kindsIn(factsOfFile(outer + inTest('expect(seen).toContain(GUEST.name)')))).toEqual(['effective']);
  });

  it('is hollow when only the hook of another suite hands its data to production code', () => {
    const other =
      "const guest = { name: 'Ana' }; describe('by night', () => { beforeEach(() => { register(guest) }) });";
    expect(kindsIn(factsOfFile(other + inTest("fullHotel(); expect(guest.name).toBe('Ana')")))).toEqual(['hollow']);
  });

  it('is hollow though a hook runs production code', () => {
    const code = `let hotel; beforeEach(() => { hotel = fullHotel() });\n${inTest('const guest = { ...GUEST }; expect(guest.email).toContain("@")')}`;
    expect(kindsIn(factsOfFile(code))).toEqual(['hollow']);
  });
});

describe('a test for the compiler', () => {
  it.each([
    'expectTypeOf(nightlyRate).returns.toBeNumber()',
    "// @ts-expect-error\nnightlyRate('two')",
    'const hotel: Hotel = fullHotel()',
    'const first: Hotel = fullHotel(); const second: Hotel = new Hotel(); [first, second]',
    '<T extends string>(name: T) => copy(name)',
    'const sameType = <A, B>(_: boolean) => {}; sameType<1, 1>(true)',
  ])('is a type test: %s', (body) => {
    expect(kindsIn(factsOfFile(inTest(body)))).toEqual(['type']);
  });
});

describe('an unawaited `rejects`', () => {
  const test =
    "import { loadGuest } from '../src/rooms'; it('refuses a blank name', () => { expect(loadGuest('')).rejects.toThrow() })";

  it('is hollow under Jest, which does not wait for it', () => {
    expect(kindsIn(factsOf({ 'test/a.test.ts': `import { expect, it } from '@jest/globals'; ${test}` }))).toEqual([
      'hollow',
    ]);
  });

  it('costs nothing under Vitest, which does', () => {
    const findings = findInTests(factsOf({ 'test/a.test.ts': `import { expect, it } from 'vitest'; ${test}` }), null);
    expect(findings).toMatchObject([{ rule: 'unawaited-assertion', advisory: true }]);
  });
});

describe('asserting an error', () => {
  it.each([
    [true, 'expect(() => nightlyRate(0)).toThrow()'],
    [true, "await expect(loadGuest('')).rejects.toBeInstanceOf(Error)"],
    [true, "expect(register(GUEST).errors).toEqual(['no email'])"],
    [true, 'expect(register(GUEST).success).toBe(false)'],
    [true, 'expect(register(GUEST).status).toBe(404)'],
    [true, "expect(register(GUEST)).toEqual({ error: 'no email' })"],
    [false, 'expect(() => nightlyRate(1)).not.toThrow()'],
    [false, 'expect(register(GUEST).errors).toEqual([])'],
    [false, 'expect(register(GUEST).status).toBe(200)'],
  ])('is %s for %s', (assertsError, body) => {
    expect([...judgeTests(factsOfFile(inTest(body)), null).values()]).toEqual([{ kind: 'effective', assertsError }]);
  });
});

it.each([
  ['test/keys.test.ts', 'If this is a test of the helper test/keys.ts'],
  ['test/rooms.test.ts', 'Import the code that the title speaks of'],
])('tells a check on a helper in %s: %s', (file, advice) => {
  const facts = factsOf({
    'test/keys.ts': 'export const spareKeys = (count: number) => Array.from({ length: count }, String);',
    [file]: `import { expect, it } from 'vitest'; import { spareKeys } from './keys';
      it('makes as many keys as asked for', () => { expect(spareKeys(2)).toHaveLength(2); });`,
  });

  const { fix } = findInTests(facts, null).find(({ rule }) => rule === 'no-production-call');

  expect(fix).toContain(advice);
});
