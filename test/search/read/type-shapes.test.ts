import { ts } from 'ts-morph';
import { expect, test } from 'vitest';
import { shapeReader } from '../../../src/search/read/shapes.js';
import { syntaxOf } from '../../support/syntax.js';
import { shapeText } from './shape-text.js';

const DECLARATIONS = `
interface Parcel { grams: number; note?: string }
interface Letter extends Parcel { grams: 20; stamp: boolean }
type Tree = { children: Tree[] };
enum Zone { Home = 'home', Abroad = 'abroad' }
class Cart {}
const Size = { small: 1 };
type Size = 'small';
declare const isOpen: boolean, title: string, count: number;`;

/** The type of the first parameter of the file's first function. */
function firstParameter(file, text) {
  const syntax = syntaxOf({ [file]: text });
  const [parameter] = syntax.sourceFile(file).compilerNode.statements[0].parameters;
  return shapeText(shapeReader(syntax.checker())(parameter.type ?? ts.getJSDocType(parameter)));
}

test.each([
  ['[string, number, boolean, bigint, void]', '[string, number, boolean, bigint, undefined]'],
  ['[`id-${number}`, object, unknown]', '[string, ~Record<any>, any]'],
  ["('post' | 3 | true | false | null)[]", "Array<'post' | 3 | true | false | null>"],
  ['readonly [grams: number, string?]', '[number, string | undefined]'],
  ['[string, ...number[]]', 'Array<any>'],
  ['[() => number, { (): string }, Function]', '[() => number, () => string, () => any]'],
  [
    "{ 'unit price': number; total(): number; [Symbol.iterator]: 1; get size(): 1 }",
    '{ unit price: number, total: () => number }',
  ],
  ['{ [name: string]: number }', 'Record<number>'],
  ['{ [name: string]: number; total: number }', '~{ total: number }'],
  ['Parcel', '{ grams: number, note?: string | undefined }'],
  ['Letter', '{ grams: 20, note?: string | undefined, stamp: boolean }'],
  ['Tree', '{ children: Array<…> }'],
  ['[Zone, Cart, Size, keyof Parcel, Missing]', "['home' | 'abroad', Cart, 'small', 'grams' | 'note', any]"],
  ['[typeof isOpen, typeof title, typeof count]', '[false | true, string, number]'],
  ['[Free, Bound]', '[any, ~string]'],
  ["[string & { brand: 'id' }, { brand: 'kg' } & number]", '[string, number]'],
  ['{ grams: number } & Missing', '~{ grams: number }'],
  ['({ grams: number } | { litres: number }) & Missing', 'any'],
  ['[Iterable<string>, Set<number>]', '[Array<string>, new Set(Array<number>)]'],
  ['ReadonlyMap<string, number>', 'new Map(Array<[string, number]>)'],
  ['[Date, Error, Uint8Array, Promise<number>]', '[date, new Error(string), new Uint8Array(Array<number>), number]'],
  ['[Record<string, number>, Record<Zone, number>]', '[Record<number>, { home: number, abroad: number }]'],
  ['Partial<{ grams: number } | null>', '{ grams?: number } | null'],
  ["[Pick<Letter, 'stamp'>, Omit<Parcel, 'note'>]", '[{ stamp: boolean }, { grams: number }]'],
  ['[Pick<{ grams: 1 }, Missing>, Omit<{ grams: 1 }, Missing>]', '[{ grams: 1 }, { grams: 1 }]'],
])('reads %s as %s', (type, expected) => {
  const text = `export function ship<Free, Bound extends string>(input: ${type}) {}${DECLARATIONS}`;

  expect(firstParameter('src/ship.ts', text)).toBe(expected);
});

test.each([
  ['?number', 'number | null'],
  ['!string', 'string'],
  ['number=', 'number | undefined'],
  ['...number', 'number'],
  [
    '[Array, Map, Record, Promise, Partial, Pick, Omit]',
    '[Array<any>, new Map(Array<[any, any]>), Record<any>, any, any, any, any]',
  ],
])('reads the JSDoc type %s as %s', (type, expected) => {
  expect(firstParameter('src/ship.js', `/** @param {${type}} input */\nexport function ship(input) {}`)).toBe(expected);
});

test('reads a parameter without a type as anything', () => {
  expect(firstParameter('src/ship.js', 'export function ship(input) {}')).toBe('any');
});
