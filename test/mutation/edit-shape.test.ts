import { expect, test } from 'vitest';
import { shapeOf } from '../../src/mutation/make/edit-shape.js';
import { syntaxOf } from '../support/syntax.js';

function shapeIn(text, original, replacement) {
  const start = text.indexOf(original);
  const { kind, node, value } = shapeOf(syntaxOf({ 'a.ts': text }).sourceFile('a.ts').compilerNode, {
    span: { start, end: start + original.length },
    replacement,
  });
  return `${kind === 'constant' ? value : kind}: ${node.getText()}`;
}

test.for([
  ['go(a < b);', 'a < b', 'a <= b', 'shift: a < b'],
  ['go(a < b);', 'a < b', 'a >= b', 'negation: a < b'],
  ['go(a < b);', 'a < b', '!(a < b)', 'negation: a < b'],
  ['go(a < b);', 'a < b', 'a > b', 'other: a < b'],
  ['go(a < b);', 'a < b', 'true', 'true: a < b'],
  ['go(a < b);', 'a < b', 'false', 'false: a < b'],
  ['go(!a);', '!a', 'a', 'negation: !a'],
  ['go(a && b);', 'a && b', 'a || b', 'swap: a && b'],
  ['go(a || b);', 'a || b', 'a && b', 'swap: a || b'],
  ['go(a ?? b);', 'a ?? b', 'a && b', 'other: a ?? b'],
  ['go(a?.b);', 'a?.b', 'a.b', 'required-link: a?.b'],
  ['go(a?.[b]);', 'a?.[b]', 'a[b]', 'required-link: a?.[b]'],
  ['go(a?.b);', 'a?.b', 'a?.c', 'other: a?.b'],
  ['go(() => a);', '() => a', 'true', 'other: () => a'],
  ['if (a) throw e;', 'if (a) throw e;', '', 'false: a'],
  ['if (a) { go(); } else throw e;', 'if (a) { go(); } else throw e;', '{ go(); }', 'true: a'],
  ['if (a) go();', 'if (a) go();', '', 'other: if (a) go();'],
  ['if (a) { go(); }', '{ go(); }', '{}', 'emptied: { go(); }'],
  ['if (a) { go(); }', '{ go(); }', '{ stop(); }', 'other: { go(); }'],
  ['class A { static { go(); } }', '{ go(); }', '{}', 'other: { go(); }'],
  ['if (a) { throw e; }', 'throw e;', ';', 'emptied: { throw e; }'],
  ['if (a) { go(); throw e; }', 'throw e;', ';', 'other: throw e;'],
  ['if (a) { throw e; }', 'throw e;', 'return;', 'other: throw e;'],
  ['switch (a) { case 1: go(); }', 'case 1: go();', 'case 1:', 'emptied: case 1: go();'],
  ['switch (a) { case 1: go(); }', 'case 1: go();', 'case 2:', 'other: case 1: go();'],
  ['go()\nstop()', 'go()', '', 'dropped: go()'],
  ['go(); stop();', 'go();', 'wait();', 'other: go();'],
  ['go(a, b);', 'a, b', 'true', 'other: go(a, b)'],
])('in %j, replacing %j with %j is "%s"', ([text, original, replacement, shape]) => {
  expect(shapeIn(text, original, replacement)).toBe(shape);
});
