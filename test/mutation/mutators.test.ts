import { describe, expect, test } from 'vitest';
import { mutatedBy } from './harness.js';

const EXPECTED = {
  'negate-condition': [
    ['if (a > 1) go();', 'if (!(a > 1)) go();'],
    ['while (!done) go();', 'while (done) go();'],
    ['x = ready() ? 1 : 2;', 'x = !ready() ? 1 : 2;'],
    ['go()\n!(a) ? 1 : 2', 'go()\n;(a) ? 1 : 2'],
    ['function f() { return!a?1:2 }', 'function f() { return a?1:2 }'],
    ['while (true) go();'],
    ['do go(); while (false);'],
    ['for (;;) go();'],
    ['type T<A> = A extends string ? 1 : 2;'],
    ['if (import.meta.vitest) { if (a) go(); }'],
  ],
  'negate-comparison': [
    ['const big = a > 1;', 'const big = !(a > 1);'],
    ['const f = () => (a === b) as boolean;', 'const f = () => (!(a === b)) as boolean;'],
    ['x = { big: a > 1 };', 'x = { big: !(a > 1) };'],
    ['function f() { return a !== b; }', 'function f() { return !(a !== b); }'],
    ['class A { big = a > 1; }', 'class A { big = !(a > 1); }'],
    ['big ||= a > 1;', 'big ||= !(a > 1);'],
    ['const sum = a + 1;'],
    ['if (a > 1) go();'],
  ],
  'swap-and-or': [
    ['x = a && b && c;', 'x = a && b || c;', 'x = (a || b) && c;'],
    ['x = a || b || c;', 'x = (a || b) && c;', 'x = a && b || c;'],
    ['go()\na && b && c()', 'go()\na && b || c()', 'go()\n;(a || b) && c()'],
    ['x = a ?? b;'],
  ],
  'shift-boundary': [
    ['x = a < b;', 'x = a <= b;'],
    ['x = a /* at least */ >=\n b;', 'x = a /* at least */ >\n b;'],
    ['f<number>(a << 1);'],
  ],
  'remove-guard': [
    ['if (!a) throw new Error(); go();', ' go();'],
    ['for (;;) if (a) break;', 'for (;;) {}'],
    ['if (a) go(); else if (b) throw e;', 'if (a) go(); else {}'],
    ['if (a) throw e; else if (b) go();', 'if (b) go();'],
    ['if (a) go(); else throw e;', '{ go(); }'],
    ['x = y\nif (a) { throw e }\n[1].map(go)', 'x = y\n;\n[1].map(go)'],
    ['x = y\nif (a) throw e\n;[1].map(go)', 'x = y\n;[1].map(go)'],
    ['if (a) go();'],
  ],
  'remove-assertion': [
    ['invariant(a, "why"); go();', ' go();'],
    ['if (a) assert.ok(b);', 'if (a) {}'],
    ['const a = assertName(b);'],
    ['asserted(a); console.assert(a);'],
  ],
  'empty-body': [
    ['export function* f() { yield 1; }', 'export function* f() {}'],
    ['export const f = async (a) => ({ a });', 'export const f = async (a) => undefined;'],
    ['export class A extends B { constructor() { super(); } private p() { go(); } }'],
    ['export function f() { return; } export const g = () => undefined;'],
    ['export function f() { ; return void 0; }'],
    ['export function f() { return 1; }', 'export function f() {}'],
    [
      'export function f(a: 1): void; export function f(a) { go(a); }',
      'export function f(a: 1): void; export function f(a) {}',
    ],
    ['function f() { return 1; }'],
  ],
  'remove-statement': [
    ['function f() { a = 1; return a; }', 'function f() {  return a; }'],
    ['function f() { go(); }'],
    ['open(); close();'],
    ['function f() { "use strict"; assert(a); return a; }'],
    ['class A extends B { constructor() { super(); go(); } }', 'class A extends B { constructor() { super();  } }'],
  ],
  'unwrap-call': [
    ['const f = (a) => decode(a, b);', 'const f = (a) => a;'],
    ['const f = (a) => a.replace(b, c);', 'const f = (a) => a;'],
    ['const f = (a) => 2 * Math.round(a + 1);', 'const f = (a) => 2 * (a + 1);'],
    ['const f = (a) => [decode("a"), decode(...a), later(() => a), require(a), a.get(b)];'],
    ['function f(a) { if (isReady(a)) send(a); }'],
    ['const once = decode(a);'],
  ],
  'narrow-regex': [
    ['x = /a/giu;', 'x = /a/iu;', 'x = /a/gu;'],
    ['x = /^(?:a|b)$/;', 'x = /^(?:a)$/;', 'x = /^(?:b)$/;'],
    ['x = /1{2,}/ims;'],
    ['x = /(a)|b/;', 'x = /(a)/;'],
    ['x = /\\\\(a)|b/;', 'x = /\\\\(a)/;'],
    ['x = /(?<$n>a|b)/;', 'x = /(?<$n>a)/;', 'x = /(?<$n>b)/;'],
    ['x = /[a|b]\\|c/;'],
  ],
};

describe.for(Object.entries(EXPECTED))('%s', ([mutator, rows]) => {
  test.for(rows)('mutates %j', async ([source, ...expected]) => {
    expect(await mutatedBy(mutator, source)).toEqual(expected);
  });
});
