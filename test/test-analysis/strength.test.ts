import { expect, it } from 'vitest';
import { firstTestOf, inTest } from './sample.js';

const strengthsOf = (code, files = {}) => firstTestOf(code, files).checks.map((check) => check.strength);

it.each([
  'expect(register(GUEST)).not.toBe(undefined)',
  'expect(register(GUEST)).not.toBeFalsy()',
  'expect(new Hotel()).toBeTruthy()',
  'const guest = register(GUEST); expect(guest).toBeDefined()',
  'expect(!!register(GUEST)).toBe(true)',
  "expect(typeof slug('A') === 'string').to.be.true",
  'expect(fullHotel().names()).toBeInstanceOf(Array)',
  "expect(slug('A')).toEqual(expect.stringContaining(''))",
  "expect(slug('A')).to.be.a('string')",
  'const { container } = render(fullHotel()); expect(container.firstChild).toBeInTheDocument()',
  'render(fullHotel()); expect(document.body).toBeTruthy()',
])('calls %j weak', (body) => {
  expect(strengthsOf(inTest(body))).toEqual(['weak']);
});

it.each([
  'expect(register(GUEST)).not.toBe(GUEST)',
  'expect(register(GUEST)).not.toEqual()',
  'expect(register(GUEST)).not.toBeInstanceOf(Array)',
  'expect(!register(GUEST)).toBe(true)',
  'expect(nightlyRate(1) > 80).toBeTruthy()',
  'expect(nightlyRate(1) % 2).toBeTruthy()',
  "expect(~slug('A').indexOf('a')).toBeTruthy()",
  'expect(register(GUEST) === null).toBe(true)',
  'expect(fullHotel() instanceof Hotel).toBe(true)',
  "expect(typeof register(GUEST).age === 'undefined').toBe(true)",
  "expect(typeof register(GUEST).age).toBe('undefined')",
  "expect(register(GUEST).age).toBeTypeOf('undefined')",
  "expect(slug('A')).to.equal('a').and.be.a('string')",
  "expect(!!slug('A').match(/a/)).toBe(true)",
  'expect(register(GUEST).vip).toBeTruthy()',
  'expect(register(GUEST).upgrade()).toBeTruthy()',
  'expect(register(GUEST)).toEqual(expect.any(Hotel))',
  'expect(register(GUEST)).toEqual(expect.any())',
  'expect(register(GUEST)).toEqual(expect.objectContaining())',
  'expect(register(GUEST)).toEqual(expect.not.objectContaining({}))',
  'expect(fullHotel().names()).toMatchObject([])',
  "expect(slug('A')).toMatch(/a/)",
  'expect([97, 114]).toContain(nightlyRate(1))',
  'expect(new schema.ParseError()).toBeInstanceOf(schema.ParseError)',
  "await expect(loadGuest('')).rejects.toBeDefined()",
  "render(fullHotel()); expect(screen.getByRole('list').firstChild).toBeInTheDocument()",
])('takes %j for a check of a value', (body) => {
  expect(strengthsOf(inTest(body))).toEqual(['value']);
});

it.each([
  ['weak', 'async function book() { return { room: 1 } }'],
  ['value', 'async function book() { return 1 > 0 }'],
  ['value', 'async function book<T>(): Promise<T> { return load() }'],
  ['value', 'function book(): string | false { return false }'],
])('rates the truth of a result as "%s" for %s', (strength, source) => {
  const code = `import { book } from '../src/book'; ${inTest('expect(await book()).toBeTruthy()')}`;
  expect(strengthsOf(code, { 'src/book.ts': `export ${source}` })).toEqual([strength]);
});
