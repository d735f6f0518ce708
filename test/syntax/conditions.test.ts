import { expect, test } from 'vitest';
import { conditionOf, guardOf, isAssertCall, isComparison } from '../../src/syntax/source/conditions.js';
import { marked, parsed } from './parsed.js';

const statement = (text) => parsed(text).statements[0];

test.each([
  ['age < 18', true],
  ['age != 18', true],
  ['age + 18', false],
  ['age', false],
])('whether `%s` is a comparison is %s', (text, compares) => {
  expect(isComparison(marked(`«${text}»;`))).toBe(compares);
});

test.each([
  ['«if (due) pay();»', 'due'],
  ['«while (due) pay();»', 'due'],
  ['«do pay(); while (due);»', 'due'],
  ['«for (; due; ) pay();»', 'due'],
  ['fee = «due ? 1 : 0»;', 'due'],
  ['«for (const bill of due) pay();»', undefined],
])('the condition of %j is %s', (code, condition) => {
  expect(conditionOf(marked(code))?.getText()).toBe(condition);
});

test.each([
  ['assert(paid);', true],
  ['await this.#assertOpen();', true],
  ['void (invariant(paid));', true],
  ['assert.equal(paid, due);', true],
  ['console.assert(paid);', false],
  ['assertive(paid);', false],
  ['assert;', false],
  ['throw assert(paid);', false],
])('whether %j is an assertion is %s', (text, asserts) => {
  expect(isAssertCall(statement(text))).toBe(asserts);
});

test.each([
  ['if (late) { warn(); throw error; }', [true, '{ warn(); throw error; }', undefined, true]],
  ['if (late) return; else pay();', [true, 'return;', 'pay();', false]],
  ['if (late) continue;', [true, 'continue;', undefined, false]],
  ['if (late) process.exit(1);', [true, 'process.exit(1);', undefined, false]],
  ['if (due) pay(); else throw error;', [false, 'throw error;', 'pay();', true]],
  ['if (due) pay(); else return;', null],
  ['if (due) {}', null],
  ['while (due) return;', null],
])('the guard of %j has the trigger, exit, rest and throw %j', (text, parts) => {
  const guard = guardOf(statement(text));
  expect(guard && [guard.firesWhen, guard.exit.getText(), guard.rest?.getText(), guard.throws]).toEqual(parts);
});
