// A check in the words of each assertion library.
import { callDoc, flat, quoted, valueDoc, wrap, type Doc, type PrintStyle } from '../scenario/print.js';
import { isPrimitive, type Check } from '../scenario/scenario.js';

export type AssertionLibrary = 'expect' | 'chai' | 'assert';

/** Takes what is looked at: a value, a function that may throw, or with `isAwaited` its promise. */
type Writer = (check: Check, actual: string, isAwaited: boolean, style: PrintStyle) => Doc;

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** Both `expect`s take a text for a part of the message. */
function thrown(check: Extract<Check, { kind: 'throws' }>, { quote }: PrintStyle): string {
  const whole = `new RegExp(${quoted(`^${escaped(check.message)}$`, quote)})`;
  return { part: quoted(check.message, quote), whole, class: check.name }[check.by];
}

export function matcherOf(check: Check, style: PrintStyle): Doc {
  if (check.kind === 'completes') return '.not.toThrow()';
  if (check.kind === 'throws') return callDoc('.toThrow', [thrown(check, style)]);
  const { expected, strict } = check;
  if (expected === undefined || expected === null) return expected === null ? '.toBeNull()' : '.toBeUndefined()';
  return callDoc(isPrimitive(expected) ? '.toBe' : strict ? '.toStrictEqual' : '.toEqual', [valueDoc(expected, style)]);
}

const withExpect: Writer = (check, actual, isAwaited, style) => {
  const settled = `await expect(${actual}).${check.kind === 'throws' ? 'rejects' : 'resolves'}`;
  return wrap(check.kind === 'equals' || !isAwaited ? `expect(${actual})` : settled, matcherOf(check, style));
};

const withAssert: Writer = (check, actual, isAwaited, style) => {
  if (check.kind === 'completes')
    return isAwaited ? `await assert.doesNotReject(${actual})` : `assert.doesNotThrow(${actual})`;
  if (check.kind === 'equals') {
    const method = isPrimitive(check.expected) ? 'strictEqual' : 'deepStrictEqual';
    return wrap(`assert.${method}(${actual}, `, valueDoc(check.expected, style), ')');
  }
  const message = flat({
    open: '{',
    items: [`message: ${quoted(check.message, style.quote)}`],
    close: '}',
    padded: style.bracketSpacing,
  });
  return callDoc(isAwaited ? 'await assert.rejects' : 'assert.throws', [
    actual,
    check.by === 'class' ? check.name : message,
  ]);
};

/** chai needs a plugin for promises. */
const withChai: Writer = (check, actual, isAwaited, style) => {
  if (check.kind !== 'equals' && isAwaited) return withAssert(check, actual, isAwaited, style);
  if (check.kind === 'completes') return `expect(${actual}).to.not.throw()`;
  if (check.kind === 'throws') return callDoc(`expect(${actual}).to.throw`, [thrown(check, style)]);
  const { expected } = check;
  const isSame = isPrimitive(expected) && !Number.isNaN(expected);
  return callDoc(`expect(${actual}).to.${isSame ? 'equal' : 'deep.equal'}`, [valueDoc(expected, style)]);
};

export const ASSERTION_WRITERS: Record<AssertionLibrary, Writer> = {
  expect: withExpect,
  chai: withChai,
  assert: withAssert,
};
