import { ts } from 'ts-morph';
import { expect, test } from 'vitest';
import { exactEdit } from '../../src/mutation/stryker/exact-edit.js';
import { nodeAround } from '../../src/syntax/source/nodes.js';

/** `go(original)` after Stryker has printed a replacement for the argument. */
function edited(original, mutatorName, printed) {
  const text = `go(${original});`;
  const start = text.indexOf(original);
  const node = nodeAround(ts.createSourceFile('fare.ts', text, ts.ScriptTarget.ESNext, true), {
    start,
    end: start + original.length,
  });
  const edit = exactEdit(node, mutatorName, printed);
  return edit && text.slice(0, edit.start) + edit.replacement + text.slice(edit.end);
}

test.for([
  ['name.startsWith( prefix )', 'MethodExpression', 'name.endsWith(prefix)', 'go(name.endsWith( prefix ));'],
  ['rows[ 0 ].trim()', 'MethodExpression', 'rows[0]', 'go(rows[ 0 ]);'],
  ["name['trim']()", 'MethodExpression', 'name', 'go(name);'],
  ['name.trim()', 'MethodExpression', 'name.trim[0]', 'go(name.trim[0]);'],
  ['/^\\d+$/u', 'Regex', '/\\d+$/u', 'go(/\\d+$/u);'],
])("%s changed by %s to %s keeps the user's own text", ([original, mutatorName, printed, expected]) => {
  expect(edited(original, mutatorName, printed)).toBe(expected);
});

test.for([
  ['/(?<year>\\d)\\k<year>/u', 'Regex', '/\\k<year>/u'],
  ['price * 2', 'ArithmeticOperator', 'price /'],
])('%s changed by %s to %s is no valid code, and so no edit', ([original, mutatorName, printed]) => {
  expect(edited(original, mutatorName, printed)).toBeNull();
});
