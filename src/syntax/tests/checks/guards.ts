import { ts } from 'ts-morph';
import type { Check } from '../../../model/test-facts.js';
import { chainOf, endsChain } from '../chains.js';
import { valueOf } from '../declarations.js';
import { contains, has, isAccess, isFunction, nameOf, oneLine, unwrap, wrapped, writtenBy } from '../nodes.js';
import { isProductionValue } from '../production.js';
import type { TracedTest } from '../traced-test.js';
import type { Step } from '../steps.js';
import type { Assertion } from './assertion.js';

export interface Guard {
  kind: NonNullable<Check['guard']>['kind'];
  /** The collection, condition or call that decides. */
  subject: ts.Node;
}

const ITERATES = /^(forEach|map|flatMap|every|some|filter|reduce|each)$/;

function guardBetween(parent: ts.Node, node: ts.Node): Guard | undefined {
  if (ts.isIterationStatement(parent, false) && parent.statement === node) {
    return {
      kind: 'loop',
      subject: (ts.isForStatement(parent) ? parent.condition : (parent as ts.WhileStatement).expression) ?? parent,
    };
  }
  if (ts.isCatchClause(parent)) return { kind: 'catch', subject: parent.parent.tryBlock };
  if ((ts.isIfStatement(parent) || ts.isSwitchStatement(parent)) && parent.expression !== node)
    return { kind: 'branch', subject: parent.expression };
  if (ts.isConditionalExpression(parent) && parent.condition !== node)
    return { kind: 'branch', subject: parent.condition };
  if (ts.isBinaryExpression(parent) && parent.right === node && /^(&&|\|\||\?\?)$/.test(parent.operatorToken.getText()))
    return { kind: 'branch', subject: parent.left };
  if (ts.isBlock(parent)) {
    const leaves = (each: ts.Node): boolean =>
      ts.isReturnStatement(each) ||
      ts.isContinueStatement(each) ||
      (!isFunction(each) && ts.forEachChild(each, leaves) === true);
    const exit = parent.statements.find(
      (each) => each.end <= node.pos && !ts.isExpressionStatement(each) && leaves(each),
    );
    return exit && { kind: 'branch', subject: ts.isIfStatement(exit) ? exit.expression : exit };
  }
  if (!isFunction(node) || ts.isFunctionDeclaration(node) || ts.isVariableDeclaration(parent)) return undefined;
  const callee = ts.isCallExpression(parent) ? unwrap(parent.expression) : undefined;
  if (callee && isAccess(callee) && ITERATES.test(nameOf(callee))) return { kind: 'loop', subject: callee.expression };
  if (callee && isAccess(callee) && nameOf(callee) === 'catch') return { kind: 'catch', subject: callee.expression };
  return { kind: 'callback', subject: callee ?? node };
}

/** Each node from the step up to the test's body, through the helpers that lead to it. */
function pathOf(traced: TracedTest, step: Step): ts.Node[] {
  return [step.node, ...step.via.toReversed()].flatMap((start, index) => {
    const path: ts.Node[] = [];
    const isInHelper = index < step.via.length;
    for (
      let node = start;
      node !== traced.body && !traced.outline.callbacks.has(node) && node.parent;
      node = node.parent
    ) {
      if (
        isInHelper &&
        isFunction(node) &&
        (ts.isFunctionDeclaration(node) || ts.isVariableDeclaration(wrapped(node).parent))
      )
        break;
      path.push(node);
    }
    return path;
  });
}

/** What decides whether a step runs, innermost first. */
export function guardsOf(traced: TracedTest, step: Step): Guard[] {
  const guards = pathOf(traced, step).flatMap((node) => guardBetween(node.parent, node) ?? []);
  const handedOver = step.via.find((node) => !ts.isCallExpression(node));
  return handedOver ? [...guards, { kind: 'callback', subject: handedOver }] : guards;
}

/** Whether the text alone shows that a passing test may never get past the guard. */
export function mayBeSkipped(traced: TracedTest, { kind, subject }: Guard): boolean {
  if (kind === 'catch') return true;
  if (kind !== 'loop') return false;
  const collection = ts.isBinaryExpression(subject) && isAccess(subject.right) ? subject.right.expression : subject;
  const value = valueOf(traced.reader, collection);
  if (ts.isArrayLiteralExpression(value)) return value.elements.length === 0;
  if (!ts.isCallExpression(value)) return false;
  return (
    /^(filter|queryAllBy.*|querySelectorAll)$/.test(nameOf(value.expression)) ||
    (!traced.followed.has(value) && isProductionValue(traced, value.expression))
  );
}

/** `expect(list.every(isValid)).toBe(true)` holds for an empty list: it is a loop, whose body is the predicate. */
export function hiddenLoopIn(
  traced: TracedTest,
  { actual, expected, matcher, negated }: Assertion,
): (Guard & { body: ts.Node }) | undefined {
  const call = actual && valueOf(traced.reader, actual);
  if (!call || !ts.isCallExpression(call) || !isAccess(call.expression) || nameOf(call.expression) !== 'every')
    return undefined;
  const [predicate] = call.arguments;
  const wantsTrue = !negated && (matcher === 'toBeTruthy' || matcher === 'true' || expected[0]?.getText() === 'true');
  if (!wantsTrue || !contains(traced.body, call) || !isFunction(predicate) || ts.isBlock(predicate.body))
    return undefined;
  return { kind: 'loop', subject: call.expression.expression, body: predicate.body };
}

export function describeGuard({ subject }: Guard): string {
  return oneLine(ts.isBlock(subject) ? (subject.statements.at(-1) ?? subject) : subject);
}

function handsOn(node: ts.Node): boolean {
  return (
    writtenBy(node) !== undefined ||
    ts.isReturnStatement(node) ||
    (ts.isCallExpression(node) && !node.expression.getText().startsWith('console.'))
  );
}

/** Whether a `catch` around the step hides its failure. A parser's throw is hidden by any `catch` that does not throw again. */
export function isSwallowed(traced: TracedTest, step: Step, byAnyCatch: boolean): boolean {
  return pathOf(traced, step).some((node) => {
    const { parent } = node;
    if (isAccess(parent) && nameOf(parent) === 'catch' && ts.isCallExpression(parent.parent)) {
      const [handler] = parent.parent.arguments;
      return isFunction(handler) && !has(handler.body, (inner) => ts.isThrowStatement(inner) || handsOn(inner));
    }
    if (!ts.isTryStatement(parent) || parent.tryBlock !== node || !parent.catchClause) return false;
    const { block } = parent.catchClause;
    if (
      has(block, ts.isThrowStatement) ||
      traced.assertions.some((each) => contains(block, each.node) && each.assertion.matcher === 'fail')
    )
      return false;
    return byAnyCatch || !has(block, handsOn);
  });
}

/** supertest sends a request only when it is awaited, ended or given a callback. */
export function isUnsentRequest(traced: TracedTest, { node, matcher }: Assertion): boolean {
  if (matcher !== 'opaque') return false;
  let whole = node;
  while (!endsChain(whole)) whole = wrapped(whole).parent;
  const { module, links } = chainOf(traced.reader.bindings, whole);
  if (module !== 'supertest' || !ts.isExpressionStatement(whole.parent) || !contains(traced.body, whole)) return false;
  const takesCallback = isFunction(traced.body) && traced.body.parameters.length > 0;
  const waits = has(traced.body, (inner) => ts.isAwaitExpression(inner) || ts.isReturnStatement(inner));
  return !takesCallback && !waits && !links.some((link) => /^(end|then)$/.test(link.name));
}

/** Whatever the test waits for after some code may give that code's callback its turn. `step` lies in that callback. */
function waitsAfter(traced: TracedTest, code: ts.Node, step: Step): boolean {
  const isInside = ({ node, via }: Step): boolean => [node, ...via].some((each) => contains(code, each));
  const lastInside = traced.steps.findLastIndex(isInside);
  return traced.steps.some((other, index) => {
    const { node, via } = other;
    const movesClock = /^(advanceTimers|run\w*Timers|tick)/.test(nameOf(node));
    const isReturned =
      ts.isReturnStatement(node) && node.expression !== undefined && ts.findAncestor(node, isFunction) === traced.body;
    if (isInside(other) || !(movesClock || isReturned || ts.isAwaitExpression(node))) return false;
    const waitsForHelper = step.via.some((call) => contains(node, call));
    // A helper's steps stand where it is first named, though it may run again later, or be handed the code.
    const mayRunLater = via.some(
      (call) => (movesClock && !contains(ts.findAncestor(node, isFunction), code)) || contains(call, code),
    );
    return index > lastInside || waitsForHelper || mayRunLater;
  });
}

/** Whether the step lies in a timer, a `then` or an async `forEach` that the test does not wait for. */
export function isLeftBehind(traced: TracedTest, step: Step): boolean {
  const path = pathOf(traced, step);
  const takesDone =
    isFunction(traced.body) &&
    traced.body.parameters.some((parameter) => /^(done|cb|callback)$/.test(parameter.name.getText()));
  if (takesDone || path.some((node) => ts.isNewExpression(node) && nameOf(node.expression) === 'Promise')) return false;
  return path.some((callback) => {
    const call = callback.parent;
    if (!isFunction(callback) || !ts.isCallExpression(call)) return false;
    const name = nameOf(call.expression);
    const awaitsFirst =
      name === 'forEach' && has(callback, (inner) => ts.isAwaitExpression(inner) && inner.pos < step.node.end);
    if (!awaitsFirst && !/^(then|catch|finally|setTimeout|setImmediate|waitFor)$/.test(name)) return false;
    let whole: ts.Node = call;
    while (isAccess(whole.parent) || (ts.isCallExpression(whole.parent) && whole.parent.expression === whole))
      whole = whole.parent;
    return ts.isExpressionStatement(whole.parent) && !waitsAfter(traced, whole, step);
  });
}
