import { ts } from 'ts-morph';
import { declaredFunction, functionIn, functionOf } from '../declarations.js';
import { has, isAccess, isDiscarded, isFunction, nameOf, unwrap, writtenBy, type FunctionNode } from '../nodes.js';
import { isProductionValue } from '../production.js';
import type { Scene } from '../scene.js';

const PARSER = /^(parse|parseAsync|parseSync|decode|decodeAsync|decodeSync)$/;
const VALIDATOR = /^(assert|ensure|validate|verify|check(?!In$|Out$)|require|invariant|must)([A-Z_]|$)/;

function canThrow(scene: Scene, target: FunctionNode, depth = 0): boolean {
  return has(target.body, (node) => {
    if (!ts.isCallExpression(node)) return ts.isThrowStatement(node);
    if (/^(assert|invariant|reject$)/.test(nameOf(node.expression)) || PARSER.test(nameOf(node.expression)))
      return true;
    const inner = depth < 2 ? declaredFunction(scene.reader, node.expression) : undefined;
    return inner !== undefined && canThrow(scene, inner, depth + 1);
  });
}

/** It changes nothing and gives nothing of its own back, unlike `checkIn` or a `validate` that lists problems. */
function onlyVets(target: FunctionNode): boolean {
  const passedOn = ['true', 'this', ...target.parameters.map((parameter) => parameter.name.getText())];
  const isResult = (node: ts.Node): boolean =>
    ts.isReturnStatement(node) &&
    !!node.expression &&
    !passedOn.includes(unwrap(node.expression).getText()) &&
    !ts.isCallExpression(unwrap(node.expression));
  const isChange = (node: ts.Node): boolean =>
    (writtenBy(node) !== undefined || /^(push|set|add|delete)$/.test(nameOf(node))) &&
    node.getText().startsWith('this.');
  return !has(
    target.body,
    (node) => isChange(node) || (isResult(node) && ts.findAncestor(node, isFunction) === target),
  );
}

/** A call whose way of saying no is to throw. */
export function isThrowingCall(scene: Scene, call: ts.CallExpression): boolean {
  const name = nameOf(call.expression);
  const isParser =
    name.endsWith('OrThrow') || (PARSER.test(name) && (isAccess(call.expression) || call.arguments.length > 1));
  if (!isParser && !(VALIDATOR.test(name) && (isDiscarded(call) || isFunction(call.parent)))) return false;
  if (scene.followed.has(call) || !isProductionValue(scene, call.expression)) return false;
  const candidates = scene.reader.declaredInProduction(name).map(functionIn);
  if (isParser) return candidates.length !== 1 || !candidates[0] || canThrow(scene, candidates[0]);
  const target = functionOf(scene.reader, call.expression);
  return (
    (target ? [target] : candidates).some((each) => each && canThrow(scene, each) && onlyVets(each)) ||
    (!target && name.startsWith('assert'))
  );
}
