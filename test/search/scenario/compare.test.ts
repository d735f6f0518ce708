import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  agreed,
  describeObserved,
  fails,
  findCheck,
  observationsDiffer,
} from '../../../src/search/scenario/compare.js';
import { COMPLETES, data, equals, throws } from '../scenarios.js';

const RESULT = { kind: 'result', step: 0 };
const UNKNOWN = { kind: 'unknown' };
const FUNCTION = { kind: 'opaque', name: 'function' };
const anyData = fc.anything({
  maxDepth: 3,
  withDate: true,
  withSet: true,
  withMap: true,
  withBigInt: true,
  stringUnit: 'binary',
});
const seeing = (...seen) => ({
  handling: ['plain'],
  seen: seen.map(([subject, live]) => ({ subject, value: data(live) })),
});
const returning = (live) => seeing([RESULT, live]);
const throwing = (message, name = 'RangeError') => ({ handling: ['plain'], seen: [], thrown: { name, message } });
/** A string that is this long with its quotes. */
const textOf = (length) => 'o'.repeat(length - 2);
const noteOf = (length, total) => ({ note: textOf(length - '{ note: , total: 1 }'.length), total });
const cart = (total, name = 'Cart') => ({ kind: 'instance', name, keys: ['total'], items: [total] });

describe('the assertion that tells two results apart', () => {
  test('holds for the original and fails for the mutant', () => {
    const holdsOnlyForFirst = (first, second) => {
      const check = findCheck(returning(first), returning(second));
      fc.pre(check !== null);
      expect([fails(check, returning(first)), fails(check, returning(second))]).toEqual([false, true]);
    };

    fc.assert(fc.property(anyData, anyData, holdsOnlyForFirst), { seed: 9, numRuns: 200 });
  });

  test.each([
    ['a short result whole', noteOf(160, 1), noteOf(160, 2), equals(noteOf(160, 1))],
    ['only the field that differs in a longer one', noteOf(161, 1), noteOf(161, 2), equals(1, { path: ['total'] })],
    ['a long text whole', textOf(600), '', equals(textOf(600))],
    ['the length of a long list', [textOf(200), 1], [textOf(200)], equals(2, { path: ['length'] })],
    ['an item of a long list', [textOf(200), 1], [textOf(200), 2], equals(1, { path: [1] })],
    ['the size of a large set', new Set([textOf(200), 1]), new Set([1]), equals(2, { path: ['size'] })],
    ['a long error whole', new Error(textOf(200)), new Error('Late'), equals(new Error(textOf(200)))],
    ['a field of an instance', cart(1), cart(2), equals(1, { path: ['total'] })],
    ['a field that the mutant loses with its object', cart(1), null, equals(1, { path: ['total'] })],
    [
      'a field that only the mutant has',
      { pay: FUNCTION },
      { pay: FUNCTION, total: 1 },
      equals(undefined, { path: ['total'] }),
    ],
    [
      'an undefined key of the mutant strictly',
      { size: 1 },
      { size: 1, gift: undefined },
      equals({ size: 1 }, { strict: true }),
    ],
    [
      'an undefined key of the original strictly',
      { gift: undefined },
      {},
      equals({ gift: undefined }, { strict: true }),
    ],
    ['a date', new Date(0), new Date(1), equals(new Date(0))],
    ['a list against an object', [], {}, equals([])],
    [
      'a set in which another member has a look-alike',
      new Set([[1], [2], [1]]),
      new Set([[2], [1], [2]]),
      equals(new Set([[1], [2], [1]])),
    ],
    ['a set against a map', new Set(), new Map(), equals(new Set())],
  ])('asserts %s', (_, original, mutated, check) => {
    expect(findCheck(returning(original), returning(mutated))).toEqual(check);
  });

  test.each([
    ['sets that differ in order', new Set([1, 2]), new Set([2, 1]), false],
    ['sets with look-alike members that differ in order', new Set([[1], [2], [1]]), new Set([[2], [1], [1]]), false],
    [
      'maps that differ in order',
      new Map(Object.entries({ pears: 1, figs: 2 })),
      new Map(Object.entries({ figs: 2, pears: 1 })),
      false,
    ],
    ['objects that differ in order', { pears: 1, figs: 2 }, { figs: 2, pears: 1 }, false],
    ['an unknown part', [1, UNKNOWN], [1, 2], false],
    ['a very long text', textOf(601), '', true],
    ['a function', FUNCTION, null, true],
    ['an instance against a function', cart(1), FUNCTION, true],
    ['instances of two classes', cart(1), cart(1, 'Till'), true],
  ])('does not exist for %s', (_, first, second, differ) => {
    const [original, mutated] = [returning(first), returning(second)];

    expect({ check: findCheck(original, mutated), differ: observationsDiffer(original, mutated) }).toEqual({
      check: null,
      differ,
    });
  });

  test.each([
    [{ kind: 'result', step: 1 }],
    [{ kind: 'argument', step: 0, index: 1 }],
    [{ kind: 'spy', name: 'onPaid' }],
  ])('looks at %j when nothing else differs', (subject) => {
    const others = [RESULT, { kind: 'argument', step: 0, index: 0 }, { kind: 'spy', name: 'onSent' }].map(
      (other, index) => [other, index],
    );

    expect(findCheck(seeing(...others, [subject, 'paid']), seeing(...others, [subject, 'open']))).toEqual(
      equals('paid', { subject }),
    );
  });
});

describe('the assertion when a call throws', () => {
  test.each([
    ['the message when the mutant returns', throwing('Too heavy'), returning(1), throws('Too heavy')],
    ['the message when the mutant has another', throwing('Too heavy'), throwing('Too light'), throws('Too heavy')],
    [
      'the whole message when the mutant adds to it',
      throwing('Too heavy'),
      throwing('Too heavy: 31 kg'),
      throws('Too heavy', 'whole'),
    ],
    [
      'the class when only that differs',
      throwing('Too heavy'),
      throwing('Too heavy', 'Error'),
      throws('Too heavy', 'class'),
    ],
    ['nothing for a class that would need an import', throwing('Too heavy', 'ScaleError'), throwing('Too heavy'), null],
    ['nothing for the same error', throwing('Too heavy'), throwing('Too heavy'), null],
    ['a long message', throwing('o'.repeat(600)), returning(1), throws('o'.repeat(600))],
    ['nothing for a very long message', throwing('o'.repeat(601)), returning(1), null],
    [
      'nothing for a crash',
      throwing("Cannot read properties of null (reading 'length')", 'TypeError'),
      returning(0),
      null,
    ],
    [
      "the project's own error with the words of a crash",
      throwing('Cannot read it', 'Error'),
      returning(0),
      throws('Cannot read it', 'part', 'Error'),
    ],
    ['the result when only the mutant throws', returning(textOf(600)), throwing('Late'), equals(textOf(600))],
    ['completion when that result is very long', returning(textOf(601)), throwing('Late'), COMPLETES],
    ['completion when there is no result', returning(undefined), throwing('Late'), COMPLETES],
    ['completion when the result is no data', returning(FUNCTION), throwing('Late'), COMPLETES],
  ])('pins %s', (_, original, mutated, check) => {
    expect(findCheck(original, mutated)).toEqual(check);
  });

  test.each([
    [throws('heavy'), returning(1), true, '1'],
    [throws('heavy'), throwing('Too heavy'), false, 'throws RangeError: Too heavy'],
    [throws('heavy'), throwing('Late'), true, 'throws RangeError: Late'],
    [throws('heavy', 'whole'), throwing('Too heavy'), true, 'throws RangeError: Too heavy'],
    [throws('Too heavy', 'whole'), throwing('Too heavy'), false, 'throws RangeError: Too heavy'],
    [throws('Late', 'class'), throwing('Late', 'Error'), true, 'throws Error: Late'],
    [throws('Late', 'class'), throwing('Early'), false, 'throws RangeError: Early'],
    [COMPLETES, returning(1), false, 'does not throw'],
    [COMPLETES, throwing('Late'), true, 'throws RangeError: Late'],
    [equals(1, { path: ['total'] }), returning(cart(2)), true, '2'],
    [equals(1, { path: ['total'] }), returning(new Set()), false, '…'],
    [equals(1), seeing(), false, '…'],
  ])('judges and describes an outcome by %j (%#)', (check, outcome, hasFailed, words) => {
    expect([fails(check, outcome), describeObserved(check, outcome)]).toEqual([hasFailed, words]);
  });
});

describe('what two runs of the same code agree on', () => {
  test.each([
    ['all of equal results', { total: 5 }, { total: 5 }, { total: 5 }],
    ['the fields that stay', { ticket: 1, total: 5 }, { ticket: 2, total: 5 }, { ticket: UNKNOWN, total: 5 }],
    ['nothing of lists of two lengths', [1], [1, 2], UNKNOWN],
    ['nothing of objects with other keys', { pears: 1 }, { figs: 1 }, UNKNOWN],
    ['nothing of a list and a number', [1], 1, UNKNOWN],
  ])('is %s', (_, first, second, expected) => {
    expect(agreed(returning(first), returning(second))).toEqual(returning(expected));
  });

  test.each([
    ['throws', throwing('Late')],
    ['returns a promise', { ...returning(1), handling: ['await'] }],
  ])('is nothing when only one %s', (_, second) => {
    expect(agreed(returning(1), second)).toBeNull();
  });
});
