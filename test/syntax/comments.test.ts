import { expect, test } from 'vitest';
import { commentsStartingWith, nodeAfter } from '../../src/syntax/comments.js';
import { parsed } from './parsed.js';

test.each([
  ['pay();// note: close', ['note: close']],
  ['/* note: one\n * two */pay();', ['note: one two']],
  ['pay(/* note: inside */);', ['note: inside']],
  ['pay();\n// note: last', ['note: last']],
  ["pay('// note: text');", []],
  ['// notebook\npay();', []],
  ['pay();', []],
])('the notes of %j are %j', (text, notes) => {
  expect(commentsStartingWith(parsed(text), 'note').map((comment) => comment.text)).toEqual(notes);
});

test.each([
  ['pay();|ship();', 'ship();'],
  ['pay(net, |tax);', 'tax'],
  ['if (due) { pay(); |} ship();', undefined],
  ['pay();|', undefined],
  ['<ul>|\n  {/* note */}\n  <li />\n</ul>;', '<li />'],
])('the node after the bar in %j is %j', (code, next) => {
  expect(nodeAfter(parsed(code.replace('|', ''), 'cart.tsx'), code.indexOf('|'))?.getText()).toBe(next);
});
