import { describe, expect, it } from 'vitest';
import { firstTestOf, inTest } from './sample.js';

const NODE =
  "import fs, { readFileSync } from 'node:fs'; import { readFile } from 'node:fs/promises'; import path from 'node:path';";
const lastCheck = (body, above = '', files = {}) =>
  firstTestOf(`${NODE}\n${above}\n${inTest(body)}`, files).checks.at(-1);

describe('a check on the text of the source', () => {
  it.each([
    ["expect(readFileSync('src/rooms.ts', 'utf8')).toMatchSnapshot()"],
    ["fits(2); expect(fs.readFileSync('./src/rooms.ts').toString()).toContain('<=')"],
    ["const text = await readFile(new URL('../src/rooms.ts', import.meta.url), 'utf8'); expect(text).toMatch(/17/)"],
    ["expect(readFileSync(path.join(__dirname, '..', 'src', 'text.ts'), 'utf8').length).toBe(112)"],
    ["for (const name of ['rooms', 'text']) expect(readFileSync(`src/${name}.ts`, 'utf8')).toMatchSnapshot()"],
    [
      "expect(sourceOf('rooms')).toMatchSnapshot()",
      "const sourceOf = (name) => readFileSync('src/' + name + '.ts', 'utf8');",
    ],
    ["expect(text).toContain('17')", "const text = readFileSync('src/rooms.ts', 'utf8');"],
    ["expect(text).toContain('17')", "import text from '../src/rooms.ts?raw';"],
    ["const { default: text } = await import('../src/rooms.ts?raw'); expect(text).toContain('17')"],
    ["expect(nightlyRate.toString()).toContain('17')"],
    ["expect(String(fits)).toContain('<=')"],
    ["expect(`${fits}`).toContain('<=')"],
    ["expect(Hotel.prototype.checkIn.toString()).toContain('store')"],
  ])('is seen in %s', (body, above) => {
    expect(lastCheck(body, above).flaw).toBe('source-text');
  });

  it.each([
    ['a fixture', "expect(slug('A')).toBe(readFileSync('test/fixtures/slug.txt', 'utf8'))"],
    ['an output file', "register(GUEST); expect(readFileSync('out/guests.json', 'utf8')).toContain('Night')"],
    ['a path that is known only at run time', "expect(readFileSync(slug('SRC/ROOMS.TS'), 'utf8')).toContain('17')"],
    ['source as the input of production code', "expect(slug(readFileSync('src/rooms.ts', 'utf8'))).toContain('hotel')"],
    ['source as what production code must give', "expect(shout('a')).toBe(readFileSync('src/text.ts', 'utf8'))"],
    [
      'a file of that name in another folder',
      "process.chdir('out'); register(GUEST); expect(readFileSync('src/rooms.ts', 'utf8')).toBe('')",
    ],
    ['a result turned into a string', "expect(nightlyRate(1).toString()).toBe('97')"],
    ['a constant turned into a string', "expect(String(MAX_GUESTS)).toBe('6')"],
    ['source that is run', 'expect(new Function(`return ${fits}`)()(2)).toBe(true)'],
  ])('is not seen in %s', (_, body) => {
    expect(lastCheck(body).flaw).toBeUndefined();
  });

  it('is not seen in a source that the project writes', () => {
    const files = {
      'src/emit.ts':
        "import fs from 'node:fs'; export const emit = () => fs.writeFileSync('src/table.ts', 'export {}');",
      'src/table.ts': 'export const table = [1];',
    };
    const body = "emit(); expect(readFileSync('src/table.ts', 'utf8')).toContain('export')";
    expect(lastCheck(body, "import { emit } from '../src/emit';", files).flaw).toBeUndefined();
  });
});

describe('a call compared with itself', () => {
  it.each([
    ['value', 'expect(nightlyRate(2)).toBe(nightlyRate(2))'],
    ['value', 'const expected = nightlyRate(2); expect(nightlyRate(2)).toBe(expected)'],
    ['value', 'const one = register(GUEST); const other = register(GUEST); expect(one.name).toBe(other.name)'],
    ['value', "expect(await loadGuest('Ana')).toStrictEqual(await loadGuest('Ana'))"],
    ['value', 'expect(nightlyRate(2) === nightlyRate(2)).toBe(true)'],
    ['value', 'assert.deepEqual(register(GUEST), register(GUEST))'],
    ['value', 'same(nightlyRate(2), nightlyRate(2))'],
    ['identity', 'const hotel = fullHotel(); expect(hotel.names()).toBe(hotel.names())'],
    ['either', 'expect(await openHotel()).toBe(await openHotel())'],
    [undefined, "expect(slug(slug('A'))).toBe(slug('A'))"],
    [undefined, "expect(slug('A')).toBe(slug('a'))"],
    [undefined, 'expect(register(GUEST)).not.toBe(register(GUEST))'],
    [
      undefined,
      "const hotel = fullHotel(); const before = hotel.names(); hotel.lookUp('Ana'); expect(hotel.names()).toEqual(before)",
    ],
  ])('is %s in %s', (compared, body) => {
    expect(lastCheck(body).selfComparison).toBe(compared);
  });
});
