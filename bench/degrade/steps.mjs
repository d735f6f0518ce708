// Each step takes the text of a test file and returns a worse one whose tests should still pass.
import MagicString from 'magic-string';
import { ts } from 'ts-morph';

export const STEPS = {
  'weaken-half': (file, text) =>
    rewrite(file, text, assertionsIn, (found, index) => (index % 2 === 0 ? weakened(found) : null)),
  'weaken-all': (file, text) => rewrite(file, text, assertionsIn, weakened),
  'strip-assertions': (file, text) => rewrite(file, text, assertionsIn, stripped),
  'delete-half': (file, text) =>
    rewrite(file, text, testsIn, (found, index) => (index % 2 === 1 ? deleted(found) : null)),
  'delete-error-tests': (file, text) =>
    rewrite(file, text, testsIn, (found) => (checksAnError(found.node) ? deleted(found) : null)),
};

function rewrite(file, text, find, replace) {
  const edited = new MagicString(text);
  for (const [index, found] of find(ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true)).entries()) {
    const replacement = replace(found, index);
    if (replacement !== null) edited.overwrite(found.node.getStart(), found.node.end, replacement);
  }
  return edited.toString();
}

/** The outermost nodes that `read` recognises. */
function outermost(root, read) {
  const found = [];
  const visit = (node) => {
    const match = ts.isCallExpression(node) && read(node);
    if (match) found.push(match);
    else ts.forEachChild(node, visit);
  };
  visit(root);
  return found;
}

function assertionsIn(root) {
  return outermost(root, (node) => {
    const names = [];
    let head = node.expression;
    for (; ts.isPropertyAccessExpression(head); head = head.expression) names.unshift(head.name.text);
    if (ts.isIdentifier(head) && head.text === 'expect' && /^(assertions|hasAssertions)$/.test(names[0]))
      return { node, names, actual: null };
    const isExpect = ts.isCallExpression(head) && head.expression.getText() === 'expect' && head.arguments.length > 0;
    return isExpect && names.length > 0 && { node, names, actual: head.arguments[0].getText() };
  });
}

function testsIn(root) {
  return outermost(
    root,
    (node) =>
      /^(it|test)\b(?!\.(extend|scoped))/.test(node.expression.getText()) &&
      ts.isExpressionStatement(node.parent) && { node },
  );
}

function weakened({ node, names, actual }) {
  if (actual === null) return null;
  const settled = names
    .filter((name) => name === 'resolves' || name === 'rejects')
    .map((name) => `.${name}`)
    .join('');
  const expected = `${names.join('.')}(${node.arguments.map((argument) => argument.getText()).join()})`;
  const mayBeUndefined = /(toBeUndefined|toBeFalsy|not\.toBeDefined|not\.toBeTruthy)\(|\(undefined\)/.test(expected);
  return `expect(${actual})${settled}${mayBeUndefined ? '.not.toBeNull()' : '.toBeDefined()'}`;
}

/** The checked expression still runs, so coverage stays as it was. */
function stripped({ names, actual }) {
  if (actual === null) return 'void 0';
  if (names.includes('rejects') || names.includes('resolves')) return `Promise.resolve(${actual}).catch(() => {})`;
  if (names.at(-1).startsWith('toThrow')) return `void (() => { try { (${actual})(); } catch {} })()`;
  return `void (${actual})`;
}

/** Vitest fails a suite that has no tests, so a placeholder stays. */
function deleted({ node }) {
  return `${/^\w+/.exec(node.getText())[0]}.todo('deleted')`;
}

function checksAnError(test) {
  return assertionsIn(test).some(
    ({ node, names }) => !names.includes('not') && /toThrow|rejects|error/i.test(node.getText()),
  );
}
