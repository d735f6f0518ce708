import { runInThisContext } from 'node:vm';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { portableSource } from '../../src/suggest/read/callbacks.js';
import { regexSamples } from '../../src/suggest/read/regex-samples.js';
import { capture } from '../../src/suggest/scenario/capture.js';
import { agreed, fails, findCheck } from '../../src/suggest/scenario/compare.js';
import { linesOf, PLAIN_STYLE, show, valueDoc } from '../../src/suggest/scenario/print.js';

const RUNS = { seed: 9, numRuns: 200 };
const anyData = fc.anything({ maxDepth: 3, withDate: true, withSet: true, withMap: true, withBigInt: true, stringUnit: 'binary' });
const taken = (live) => capture(live, { limit: 100_000 });
const returning = (live) => ({ handling: ['plain'], seen: [{ subject: { kind: 'result', step: 0 }, value: taken(live) }] });
const throwing = (name, message) => ({ handling: ['plain'], seen: [], thrown: { name, message } });

describe('a value written as source text', () => {
  it.each(["'", '"'])('evaluates to an equal value with %s for quotes', (quote) => {
    const written = (live) => linesOf(valueDoc(taken(live), { ...PLAIN_STYLE, quote }), '  ', 0).join('\n');

    fc.assert(
      fc.property(anyData, (live) => void expect(runInThisContext(`(${written(live)})`)).toEqual(live)),
      RUNS,
    );
  });

  it('keeps an own key named __proto__ as a key', () => {
    expect(show(taken(JSON.parse('{"__proto__": 1}')))).toBe("{ ['__proto__']: 1 }");
  });

  it('spells out characters that an editor would hide or break a line at', () => {
    expect(show('tab\t\u2028\u200b')).toBe(String.raw`'tab\t\u{2028}\u{200b}'`);
  });

  it('ends at a cycle', () => {
    const ring = { name: 'ring' };
    ring.next = ring;

    expect(show(taken(ring))).toBe("{ name: 'ring', next: … }");
  });
});

describe('the assertion that tells two outcomes apart', () => {
  it('holds for the original and fails for the mutant', () => {
    const holdsOnlyForFirst = (first, second) => {
      const check = findCheck(returning(first), returning(second));
      fc.pre(check !== null);
      expect([fails(check, returning(first)), fails(check, returning(second))]).toEqual([false, true]);
    };

    fc.assert(fc.property(anyData, anyData, holdsOnlyForFirst), RUNS);
  });

  it('names only the field that differs in a large result', () => {
    const order = (total) => ({ note: 'Leave it at the door. '.repeat(10), sums: { total } });

    expect(findCheck(returning(order(12)), returning(order(13))).path).toEqual(['sums']);
  });

  it('is strict when only an undefined key differs', () => {
    expect(findCheck(returning({ size: 1 }), returning({ size: 1, colour: undefined })).strict).toBe(true);
  });

  it('does not exist for sets that differ only in order', () => {
    expect(findCheck(returning(new Set([1, 2])), returning(new Set([2, 1])))).toBeNull();
  });

  it('takes the whole message when the mutant only adds to it', () => {
    expect(findCheck(throwing('Error', 'Too heavy'), throwing('Error', 'Too heavy: 31 kg')).by).toBe('whole');
  });

  it('never pins a crash of the original', () => {
    expect(findCheck(throwing('TypeError', "Cannot read properties of null (reading 'length')"), returning(0))).toBeNull();
  });

  it('leaves out what changes between two runs of the original', () => {
    const original = agreed(returning({ ticket: 1, total: 5 }), returning({ ticket: 2, total: 5 }));

    expect(findCheck(original, returning({ ticket: 3, total: 6 }))).toMatchObject({ path: ['total'], expected: 5 });
  });
});

describe('material for inputs', () => {
  it.each([/^[a-z]+@[a-z]+\.(com|org)$/, /^#(?:[\da-f]{3}){1,2}$/, /^\d{4}-\d\d?\s*\w$/])(
    'has only strings that match %s',
    (pattern) => {
      const samples = regexSamples(pattern.source);

      expect(new Set(samples.map((text) => pattern.test(text)))).toEqual(new Set([true]));
    },
  );

  it.each([
    ['(item) => {\n\treturn item.price > 2;\n}', '(item) => { return item.price > 2; }'],
    ['validate(value) { return value; }', 'function (value) { return value; }'],
    ['function Number() { [native code] }', 'Number'],
    ['(item) => item.price > limit', null],
    ['() => ({ limit })', null],
    ['function () { return this.price; }', null],
  ])('turns the recorded callback %j into %j', (source, portable) => {
    expect(portableSource(source)).toBe(portable);
  });
});
