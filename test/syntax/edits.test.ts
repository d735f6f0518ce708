import { expect, test } from 'vitest';
import {
  armAlone,
  fitsOperator,
  fitsPlace,
  negate,
  removeStatement,
  replaceExpression,
  swapOperator,
} from '../../src/syntax/source/edits.js';
import { parseExpression } from '../../src/syntax/syntax-errors.js';
import { marked, parsed } from './parsed.js';

function edited(code, edit) {
  const node = marked(code);
  const { start, end, replacement } = edit(node);
  const { text } = node.getSourceFile();
  return text.slice(0, start) + replacement + text.slice(end);
}

test.each([
  ['sum = «net»;', 'net + tax', 'sum = net + tax;'],
  ['sum = «net» * 2;', 'net + tax', 'sum = (net + tax) * 2;'],
  ['sum = «net» * 2;', 'net +', 'sum = net + * 2;'],
  ['«cart».size;', '{}', '({}).size;'],
  ['«start»();', 'function () {}', '(function () {})();'],
  ['make = () => «cart»;', '{}', 'make = () => ({});'],
  ['make = () => «cart»;', 'function () {}', 'make = () => function () {};'],
  ['make(«cart»);', '{}', 'make({});'],
  ['make = («cart») => 1;', '{}', 'make = ({}) => 1;'],
  ['kind = typeof«(net)»;', 'tax', 'kind = typeof tax;'],
  ['has = «(key)»in cart;', 'name', 'has = name in cart;'],
  ['sum = net-«tax»;', '-1', 'sum = net- -1;'],
  ['open()\n«cart».clear()', '[]', 'open()\n;[].clear()'],
  ['open();\n«cart».clear()', '[]', 'open();\n[].clear()'],
  ['open()\n«cart».clear()', 'bag', 'open()\nbag.clear()'],
  ['«cart».clear()', '[]', '[].clear()'],
  ['open()\nif (full) «cart».clear()', '[]', 'open()\nif (full) [].clear()'],
])('replacing the expression in %j by %j gives %j', (code, text, result) => {
  expect(edited(code, (node) => replaceExpression(node, text))).toBe(result);
});

test.each([
  ['ok = «age  <\n18»;', '<=', 'ok = age  <=\n18;'],
  ['ok = «paid && sent && seen»;', '||', 'ok = paid && sent || seen;'],
  ['ok = «paid || sent || seen»;', '&&', 'ok = (paid || sent) && seen;'],
  ['ok = «paid || sent && seen»;', '??', 'ok = paid ?? (sent && seen);'],
  ['ok = «paid && sent» && seen;', '||', 'ok = (paid || sent) && seen;'],
  ['sum = «net+-tax»;', '-', 'sum = net- -tax;'],
  ['sum = «count++-tax»;', '+', 'sum = count++ +tax;'],
])('swapping the operator in %j for %s gives %j', (code, operator, result) => {
  expect(edited(code, (node) => swapOperator(node, operator))).toBe(result);
});

test.each([
  ['if («!paid») stop();', 'if (paid) stop();'],
  ['if («cart.isPaid()») stop();', 'if (!cart.isPaid()) stop();'],
  ['if («age < 18») stop();', 'if (!(age < 18)) stop();'],
])('negating the condition in %j gives %j', (code, result) => {
  expect(edited(code, negate)).toBe(result);
});

test.each([
  ['if (paid) «{ ship(); }»', '{ ship(); }'],
  ['if (paid) «ship();»', '{ ship(); }'],
  ['if (paid) ship(); else «if (late) remind();»', 'if (late) remind();'],
  ['if (paid) «if (late) remind();»', '{ if (late) remind(); }'],
])('the arm in %j stands alone as %j', (code, result) => {
  expect(armAlone(marked(code))).toBe(result);
});

test.each([
  ['open(); «pay();» close();', 'open();  close();'],
  ['open()\n«pay();»', 'open()\n'],
  ['if (due) «pay();»', 'if (due) {}'],
  ['open()\n«if (due) {}»\n[cart].map(close)', 'open()\n;\n[cart].map(close)'],
  ['open();\n«if (due) {}»\n[cart].map(close)', 'open();\n\n[cart].map(close)'],
  ['open()\n«if (due) {}»\nclose()', 'open()\n\nclose()'],
  ['«pay()\n;»[cart].map(close)', ';[cart].map(close)'],
])('removing the statement in %j gives %j', (code, result) => {
  expect(edited(code, removeStatement)).toBe(result);
});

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
