import { ts } from 'ts-morph';
import { expect, test } from 'vitest';
import { guessShape } from '../../../src/search/read/shapes.js';
import { shapeText } from './shape-text.js';

test.each([
  ['([first]) => first', 'Array<any>'],
  [
    '({ grams: weight, isGift = false, note, ...rest }) => weight * 2',
    '{ grams: number, isGift?: boolean, note: any }',
  ],
  ["(zone = 'home') => zone * 2", 'string'],
  ['(count = 1) => count', 'number'],
  ['(isGift = true) => isGift', 'boolean'],
  ['(name = fallback) => name.trim()', 'string'],
  ["(name) => name.startsWith('Dr')", 'string'],
  ['(booking) => booking.startsAt < booking.endsAt', '{ startsAt: number, endsAt: number }'],
  [
    '(box) => [box.padding, box.matches, box.candidates, box.flatRate]',
    '{ padding: any, matches: any, candidates: any, flatRate: any }',
  ],
  ['(day) => day.getUTCMonth()', 'date'],
  ['(names) => names.join()', 'Array<any>'],
  ['(names) => names.map(String)', 'Array<any>'],
  ['(names) => names.length && names.map((name) => name.trim())', 'Array<string>'],
  ['(lines) => lines.reduce((sum, line) => sum + line.price * 2, 0)', 'Array<{ price: number }>'],
  ['(lines) => { for (const line of lines) line.price.toFixed(); }', 'Array<{ price: number }>'],
  ['(pairs) => { for (const [name] of pairs) name.trim(); }', 'Array<any>'],
  ['(lines) => { for (line of lines) line.trim(); }', 'Array<any>'],
  ['(code) => code.slice(1)', 'string | Array<any>'],
  ['(notify) => notify()', '() => any'],
  ["(zone) => zone === 'home'", 'string'],
  ['(count) => 0 === count', 'number'],
  ['(zone) => zone === home', 'unknown'],
  ['(order) => order.buyer.address.city.name', '{ buyer: { address: { city: any } } }'],
  ['(note) => send(note, letter.note.trim())', 'unknown'],
])('guesses the parameter of %s to be %s', (source, expected) => {
  const { statements } = ts.createSourceFile('ship.js', source, ts.ScriptTarget.ESNext, true);

  expect(shapeText(guessShape(statements[0].expression.parameters[0]))).toBe(expected);
});
