import { ts } from 'ts-morph';
import { describe, expect, it } from 'vitest';
import { piecesOf } from '../../src/review/change/test-pieces.js';

const cut = (text) => piecesOf(ts.createSourceFile('cart.test.ts', text, ts.ScriptTarget.Latest));

describe('piecesOf', () => {
  it.each([
    [
      "import cart, { add } from './cart';",
      [
        ['name', "cart './cart'"],
        ['name', "add './cart'"],
      ],
    ],
    ["import * as cart from './cart';", [['name', "* as cart './cart'"]]],
    ["import cart from './cart';", [['name', "cart './cart'"]]],
    ["import './setup';", [['other', "import './setup' ;"]]],
    ['const spy = vi.fn();', [['other', 'const spy = vi . fn ( ) ;']]],
    ['beforeEach(clear);', [['other', 'beforeEach ( clear ) ;']]],
    ['test.beforeEach(clear);', [['other', 'test . beforeEach ( clear ) ;']]],
    ['if (isLocal) stop();', [['other', 'if ( isLocal ) stop ( ) ;']]],
    ["it('adds', add);", [['test', 'it add']]],
    ["describe('cart', () => { it('adds', add); });", [['test', 'it add']]],
    ["describe('cart', cases);", [['other', "describe ( 'cart' , cases ) ;"]]],
    ["describe('cart', () => cases);", [['other', "describe ( 'cart' , ( ) => cases ) ;"]]],
    ['describe();', [['other', 'describe ( ) ;']]],
  ])('cuts %s', (text, pieces) => {
    expect(cut(text).map(({ kind, code }) => [kind, code])).toEqual(pieces);
  });

  it('makes the options of a group a part of its tests', () => {
    const [slow, brisk] = ['slowly', 'briskly'].map((options) =>
      cut(`describe('cart', ${options}, () => { it('adds', add); });`),
    );

    expect(slow).not.toEqual(brisk);
  });

  it.each([
    ['function stock() {}', ['stock']],
    ['const tea = 3, milk = 2;', ['tea', 'milk']],
  ])('knows the names that %s declares', (text, names) => {
    expect(cut(text)).toMatchObject([{ kind: 'name', names }]);
  });
});
