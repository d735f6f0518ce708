import { expect, test } from 'vitest';
import { parseExpression } from '../../src/syntax/syntax-errors.js';
import { fitsOperator, fitsPlace } from '../../src/syntax/source/precedence.js';
import { marked, parsed } from './parsed.js';

const expression = (text) => parseExpression(text, parsed(''));

test.each([
  ['net - tax', 'left', '+', true],
  ['net - tax', 'right', '+', false],
  ['net * tax', 'right', '+', true],
  ['net + tax', 'left', '*', false],
  ['paid && sent', 'left', '??', false],
  ['paid && sent', 'left', '||', true],
  ['paid === sent', 'left', '??', true],
  ['net', 'left', '**', true],
  ['2', 'left', '**', true],
  ['-net', 'left', '**', false],
  ['-net', 'right', '**', true],
  ['net ** 2', 'right', '**', true],
  ['net -= tax', 'right', '+=', true],
  ['paid ? 1 : 0', 'right', '=', true],
  ['paid ? 1 : 0', 'right', '??', false],
  ['() => net', 'right', '||', false],
  ['yield net', 'right', '||', false],
  ['net as number', 'left', '+', false],
  ['net satisfies number', 'left', '+', false],
  ['net as number', 'left', '===', true],
])('whether `%s` needs no parentheses %s of %s is %s', (text, side, operator, fits) => {
  expect(fitsOperator(expression(text), operator, side)).toBe(fits);
});

test.each([
  ['net - tax', '«sum» - fee', true],
  ['net - tax', 'fee - «sum»', false],
  ['late ? 1 : 0', '«paid» ? 1 : 0', false],
  ['late ?? due', '«paid» ? 1 : 0', true],
  ['late ? 1 : 0', 'paid ? «sum» : 0', true],
  ['net, tax', '(«sum»)', true],
  ['net, tax', 'pay(«sum»)', false],
  ['net = tax', 'pay(«sum»)', true],
  ['cart.net', '«sum».toFixed()', true],
  ['1', '«sum».toFixed()', false],
  ['new Money', '«sum».toFixed()', false],
  ['new Money()', '«sum».toFixed()', true],
  ['!late', '!«paid»', true],
  ['late || due', '!«paid»', false],
  ['bold || plain', '«style»`text`', false],
  ['items || []', '[...«cart»]', true],
  ['late || due', '<p>{«paid»}</p>', true],
  ['late || due', 'if («paid») {}', true],
])('whether `%s` needs no parentheses in %j is %s', (text, place, fits) => {
  expect(fitsPlace(expression(text), marked(place, 'cart.tsx'))).toBe(fits);
});
