import { expect, test } from 'vitest';
import { parseExpression, parsesAfter, parseStatements } from '../../src/syntax/syntax-errors.js';
import { parsed } from './parsed.js';

test.each([
  ['await pay(); yield receipt; // done', ['await pay();', 'yield receipt;']],
  ['', []],
  ['pay(', undefined],
  ['} function ship() {', undefined],
])('the statements of %j are %j', (text, statements) => {
  expect(parseStatements(text, parsed(''))?.statements.map((each) => each.getText())).toEqual(statements);
});

test.each([
  ['net + tax // gross', 'cart.ts', 'net + tax'],
  ['<Cart />', 'cart.tsx', '<Cart />'],
  ['<Cart />', 'cart.ts', undefined],
  ['net); (tax', 'cart.ts', undefined],
  ['net) + (tax', 'cart.ts', undefined],
])('the one expression of %j in %s is %j', (text, file, expression) => {
  expect(parseExpression(text, parsed('', file))?.getText()).toBe(expression);
});

test.each([
  ['leaves its statement whole', 'pay(net);', { start: 4, end: 7, replacement: 'tax' }, true],
  ['breaks its statement', 'pay(net);', { start: 4, end: 7, replacement: 'tax +' }, false],
  [
    'replaces a whole statement beside a broken one',
    'pay(); const = 1;',
    { start: 0, end: 6, replacement: 'ship();' },
    true,
  ],
  ['spans two statements', 'pay(); ship();', { start: 4, end: 12, replacement: 'net' }, true],
  ['spans two statements and breaks them', 'pay(); ship();', { start: 3, end: 12, replacement: '' }, false],
])('code parses or not after an edit that %s', (_what, text, edit, parses) => {
  expect(parsesAfter(parsed(text), edit)).toBe(parses);
});
