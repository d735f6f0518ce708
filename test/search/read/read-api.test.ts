import { describe, expect, test } from 'vitest';
import { readExports } from '../../../src/search/read/exports.js';
import { apiReader } from '../../../src/search/read/read-api.js';
import { syntaxOf } from '../../support/syntax.js';
import { call, FILE } from '../scenarios.js';
import { shapeText } from './shape-text.js';

function apiOfFiles(texts, seeds = []) {
  const syntax = syntaxOf(texts);
  return apiReader(syntax, readExports(syntax))(Object.keys(texts), seeds);
}

const parameterText = ({ name, shape, optional, rest }) =>
  `${rest ? '...' : ''}${name}${optional ? '?' : ''}: ${shapeText(shape)}`;
const signaturesOf = ({ callables }) =>
  [...callables].map(
    ([key, { constructs, parameters }]) =>
      `${constructs ? `new ${constructs} ` : ''}${key.replace(FILE, '')}(${parameters.map(parameterText).join(', ')})`,
  );

describe('what a test may call', () => {
  test.each([
    [
      'a function, without its this',
      "export default function (this: Till, grams: number, zone: string = 'home', { isGift }?, ...labels: string[]) {}",
      ['#default(grams: number, zone?: string | undefined, options?: ~{ isGift: any }, ...labels?: string)'],
    ],
    ['an untyped rest parameter', 'export default (...labels) => labels;', ['#default(...labels?: any)']],
    [
      'the widest overload',
      'export declare function ship(): void;\nexport declare function ship(grams: 1): void;',
      ['#ship(grams: 1)'],
    ],
    ['no constant', 'export const VAT = 20;', []],
    ['a class without a constructor', 'export class Cart {}', ['new Cart #Cart()']],
    ['a class without a name', 'export default class { add() {} }', ['new default #default()', '.add()']],
    ['no abstract class', 'export abstract class Cart {}', []],
    ['no private constructor', 'export class Cart { private constructor() {} }', []],
    [
      'a constructor and the methods of its class',
      'export class Cart { constructor(limit: number) {} add = ((count: number) => 1) as Add; get total() { return 1; } }',
      ['new Cart #Cart(limit: number)', 'Cart.add(count: number)', '.add(count: number)'],
    ],
    [
      'the public members of an exported object',
      'declare function open(): void;\nexport const till = { open, _reset: open,\n/** @internal */\naudit: open };',
      ['#till.open()'],
    ],
    [
      'the method of an object before a function of its name',
      'function add(first: string) {}\nconst make = () => ({ add(count: number) {} });\n{ function add(last: boolean) {} }',
      ['.add(count: number)', '.make()'],
    ],
  ])('includes %s', (_, text, expected) => {
    expect(signaturesOf(apiOfFiles({ [FILE]: text }))).toEqual(expected);
  });

  test('takes a method from the first file before its namesake in another', () => {
    const api = apiOfFiles({
      [FILE]: 'function add(count: number) {}',
      'src/till.ts': 'function add(coin: string) {}',
    });

    expect(signaturesOf(api)).toEqual(['.add(count: number)']);
  });
});

test.each([
  ['decide an untyped parameter', 'grams', [[5]], 'grams: ~number'],
  ['come before a guess', "grams = 'light'", [[5]], 'grams?: ~number | string'],
  ['make a parameter optional that one leaves out', 'grams', [[5], []], 'grams?: ~number'],
  ['say nothing when all leave it out', 'grams', [[]], 'grams: any'],
  ['leave a type that half of them fit', 'grams: number', [[5], ['light']], 'grams: number'],
  ['overrule a type that most of them break', 'grams: number', [['light']], 'grams: ~string | number'],
])("the suite's own calls %s", (_, parameter, calls, expected) => {
  const seeds = [...calls.map((args) => [call(0, 'ship', ...args)]), [call(0, 'pack', true)]];

  const { callables } = apiOfFiles({ [FILE]: `export function ship(${parameter}) {}` }, seeds);

  expect(callables.get(`${FILE}#ship`).parameters.map(parameterText)).toEqual([expected]);
});

describe('the hidden members of a class', () => {
  test('include those of its base and of a namesake', () => {
    const { classes } = apiOfFiles({
      [FILE]: `class Store { protected rows = []; constructor(private limit: number, public name: string) {} }
        class Cart extends Store implements Sized {\n/** @internal */\nrecount() {} add() {} }
        class Late extends Error {}`,
      'src/old.ts': 'const Store = class { private cache; };',
    });

    expect(Object.fromEntries(classes)).toEqual({
      Store: ['rows', 'limit', 'cache'],
      Cart: ['recount', 'rows', 'limit', 'cache'],
      Late: [],
    });
  });

  test('leave out one that has no name', () => {
    const { classes } = apiOfFiles({
      [FILE]: 'class Cart { private rows = [];\n/** @internal */\n[key: string]: unknown; }',
    });

    expect(Object.fromEntries(classes)).toEqual({ Cart: ['rows'] });
  });

  test('are listed once when the names of its bases come round again', () => {
    const { classes } = apiOfFiles({
      [FILE]: 'class Cart extends Base { private rows; }',
      'src/old.ts': 'class Base extends Cart {}',
    });

    expect(classes.get('Cart')).toEqual(['rows']);
  });
});
