import { expect, it } from 'vitest';
import { factsOf, firstTestOf, inTest } from './sample.js';

const flawsOf = (code, files = {}) => firstTestOf(code, files).checks.map((check) => check.flaw ?? 'none');
const DESK = 'const desk = { find: vi.fn().mockReturnValue({ floor: 2 }) }; const hotel = new Hotel(desk); ';
const SPY = "const hotel = new Hotel()\nconst spy = vi.spyOn(hotel, 'checkIn')\n";
const STUB = "vi.spyOn(audit, 'latest').mockResolvedValue({ by: 'Ana' })\n";

it.each([
  ['tautology', 'expect(fits(2) || true).toBe(true)'],
  ['tautology', 'expect(fullHotel().size).toBeGreaterThan(-1)'],
  ['tautology', 'expect(() => fits(2)).toBeTruthy()'],
  ['tautology', "fullHotel(); expect(screen.queryByText('Ana')).not.toBeUndefined()"],
  ['tautology', "fullHotel(); expect(screen.queryAllByText('Ana')).not.toBeNull()"],
  ['none', "fullHotel(); expect(screen.queryByText('Ana')).toBeTruthy()"],
  ['none', "fullHotel(); expect(document.body?.querySelector('h1')).toBeDefined()"],
  ['none', "expect(fullHotel().querySelector('h1')).toBeDefined()"],
  ['none', 'expect(fullHotel().size).toBeGreaterThan(0)'],
  ['none', 'expect(fullHotel().size).toBeGreaterThanOrEqual(1)'],
  ['none', 'expect(fullHotel().size).not.toBeGreaterThanOrEqual(0)'],
  ['none', 'expect(nightlyRate(1)).toBeGreaterThanOrEqual(0)'],
  ['none', 'const rate = nightlyRate(1); expect(rate !== rate).toBe(false)'],
  ['none', 'const names = fullHotel().names(); expect(names).not.toBe([...names])'],
  ['none', 'const rate = nightlyRate(1); expect(rate).not.toBe(rate)'],
  ['none', 'const rate = nightlyRate(1); expect(rate).toBe()'],
  ['none', 'const hotel = fullHotel(); expect(hotel.size).toBe(hotel.size)'],
  ['none', 'let rate = nightlyRate(1); const before = rate; rate = nightlyRate(2); expect(rate).toBe(before)'],
  ['own-mock', `${SPY}hotel.checkIn('Ana'); expect(spy).toHaveBeenCalled()`],
  ['none', `${SPY}hotel.checkIn('Ana'); expect(spy).toHaveBeenCalledTimes(2)`],
  ['own-mock', `${DESK}desk.find('Ana'); expect(desk.find).toHaveBeenCalledWith('Ana')`],
  ['own-mock', `${DESK}const room = desk.find('Ana'); expect(room.floor).toBe(2)`],
  ['none', `${DESK}desk.find('Ana'); expect(desk.find).toHaveBeenCalledWith('Ben')`],
  ['none', `${DESK}desk.find('Ana'); expect(desk.find).toHaveBeenCalledTimes(2)`],
  ['none', `${DESK}desk.find('Ana'); hotel.checkIn('Ana'); expect(desk.find).toHaveBeenCalledWith('Ana')`],
  ['none', `${SPY}hotel.names(); expect(spy).toHaveBeenCalled()`],
  ['none', `${SPY}expect(spy).toHaveBeenCalled()`],
  ['mocked-subject', `${STUB}audit.latest(); expect(audit.latest).toHaveBeenCalled()`],
  ['mocked-subject', `${STUB}register(GUEST); expect(await audit.latest()).toEqual({ by: 'Ana' })`],
  ['none', `${STUB}register(GUEST); expect(await audit.latest()).toEqual({ by: 'Night Porter' })`],
  ['none', `const before = await audit.latest(); ${STUB}expect(before.by).toBe('desk')`],
  [
    'mocked-subject',
    "vi.spyOn(audit, 'latest').mockResolvedValueOnce(GUEST); expect(await audit.latest()).toBe(GUEST)",
  ],
  [
    'none',
    "vi.spyOn(audit, 'latest').mockResolvedValueOnce(GUEST); audit.latest(); expect(await audit.latest()).toBe(GUEST)",
  ],
  ['mocked-subject', "sinon.stub(audit, 'latest').resolves(GUEST); expect(await audit.latest()).toBe(GUEST)"],
  [
    'mocked-subject',
    "const spy = vi.spyOn(audit, 'latest'); spy.mockResolvedValue(GUEST); expect(await audit.latest()).toBe(GUEST)",
  ],
  ['none', "audit.latest = vi.fn(audit.latest); expect(await audit.latest()).toEqual({ by: 'desk' })"],
  ['none', "vi.spyOn(audit, method).mockResolvedValue(GUEST); expect(await audit.latest()).toEqual({ by: 'desk' })"],
  ['echoed-stub', `${STUB}expect((await lastEntry()).by).toBe('Ana')`],
  ['none', `${STUB}expect(await lastEntry()).not.toBe({ by: 'Ana' })`],
  ['none', `${STUB}expect(settings).toEqual({ by: 'Ana' })`],
  ['no-production', "expect(document.title).toBe('Hotel')"],
  ['no-production', 'expect(new Date(0).getTime()).toBe(0)'],
  ['no-production', "const log = vi.spyOn(console, 'log'); expect(log).toHaveBeenCalled()"],
  ['none', 'fullHotel(); expect(new Date().getFullYear()).toBe(2030)'],
  ['none', 'fullHotel(); expect(new Date).toEqual(new Date(0))'],
  ['none', 'fullHotel(); expect({}.polluted).toBeUndefined()'],
  ['none', "if (document.title !== 'Hotel') expect.fail('no title')"],
  ['no-production', "if (GUEST.name === '') expect.fail('no name')"],
  ['no-production', "for (const name of ['Ana']) expect(name).toBe('Ana')"],
  ['none', "for (const name in settings) expect(name).toBe('currency')"],
])('finds the flaw "%s" in %j', (flaw, body) => {
  expect(flawsOf(inTest(body))).toEqual([flaw]);
});

it.each([
  ['echoed-stub', '() => audit.latest()'],
  ['echoed-stub', 'async () => { const entry = await audit.latest(); return entry }'],
  ['none', 'async () => { const entry = await audit.latest(); return { ...entry } }'],
  ['none', 'async () => { const entry = await audit.latest(); return entry; function unused() {} }'],
  ['none', 'async () => { audit.record(); return audit.latest() }'],
  ['none', '() => audit.latest().then(Object.freeze)'],
  ['echoed-stub', '(load) => load()'],
  ['echoed-stub', 'function () { return this.load() }'],
  ['none', '() => entries.at(-1)'],
  ['none', '() => {}'],
  ['none', '() => { audit.latest() }'],
  ['none', '() => retry(() => audit.latest())'],
])('finds the flaw "%s" in expecting a stubbed value from %s', (flaw, source) => {
  const files = { 'src/desk.ts': `import { audit } from './audit'; export const newest = ${source};` };
  const test = inTest(`${STUB}expect(await newest()).toEqual({ by: 'Ana' })`);
  expect(flawsOf(`import { newest } from '../src/desk'; ${test}`, files)).toEqual([flaw]);
});

it.each([
  ['mocked-subject', "vi.mock('../src/text', () => ({ slug: vi.fn() }))"],
  ['mocked-subject', "vi.mock(import('../src/text'))"],
  [
    'mocked-subject',
    "vi.mock('../src/text', async () => ({ ...(await vi.importActual('../src/text')), slug: vi.fn() }))",
  ],
  [
    'mocked-subject',
    "import * as text from '../src/text'; beforeEach(() => { vi.spyOn(text, 'slug').mockReturnValue('ana') })",
  ],
  ['none', "vi.mock('../src/text', { spy: true })"],
  ['none', "vi.mock('../src/text', async (load) => { const real = await load(); return { slug: vi.fn(real.slug) } })"],
  ['none', "vi.doMock('../src/text')"],
  ['none', "vi.mock('../src/text'); beforeEach(() => { register(GUEST) })"],
  ['none', "server.mock('../src/text')"],
  ['none', "vi.mock('../src/audit'); beforeEach(() => { vi.spyOn(audit, 'slug').mockReturnValue('ana') })"],
])('finds the flaw "%s" in a check of `slug` after %s', (flaw, setup) => {
  expect(flawsOf(`${setup};\n${inTest("expect(slug('Ana')).toBe('ana')")}`)).toEqual([flaw]);
});

it('takes a whole module for real when a mock replaces only some of its exports', () => {
  const setup =
    "import * as text from '../src/text'; vi.mock('../src/text', (real) => ({ ...real(), shout: vi.fn() }));";
  expect(flawsOf(setup + inTest("expect(Object.keys(text)).toEqual(['slug', 'shout'])"))).toEqual(['none']);
});

it.each([
  ['none', "import '../src/rooms'", "expect(document.title).toBe('Hotel')"],
  ['no-production', "import 'jsdom-global'", "expect(document.title).toBe('Hotel')"],
  ['none', "import { openHotel } from '../src/rooms'; openHotel()", "expect(document.title).toBe('Hotel')"],
  ['none', "import { audit } from '../src/audit'; vi.mock('../src/audit')", 'expect(audit.record).toHaveBeenCalled()'],
  ['no-production', "import path from 'node:path'", "expect(path.sep).toBe('/')"],
  ['none', "import { inject } from 'vitest'", "expect(inject('port')).toBe(80)"],
  ['none', "import { rate } from '@/rates'", 'expect(rate(1)).toBe(97)'],
  ['no-production', 'let guests; beforeEach(() => (guests = 2))', 'expect(guests).toBe(2)'],
])('finds the flaw "%s" after %s in %s', (flaw, top, body) => {
  const [{ tests }] = factsOf({ 'test/title.test.ts': `${top};\n${inTest(body)}` });
  expect(tests[0].checks.map((check) => check.flaw ?? 'none')).toEqual([flaw]);
});

it.each([
  ['none', 'the context', "it('starts empty', ({ hotel }) => { expect(hotel.size).toBe(0) })"],
  ['no-production', 'a table', "it.each([{ size: 0 }])('starts empty', (hotel) => { expect(hotel.size).toBe(0) })"],
])('finds the flaw "%s" in a check of a value from %s', (flaw, _origin, code) => {
  expect(flawsOf(code)).toEqual([flaw]);
});
