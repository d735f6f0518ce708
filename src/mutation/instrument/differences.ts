import { ts } from 'ts-morph';
import type { MutantProbes } from '../../model/probes.js';
import { isAssertCall, isOnlyTested, operatorOf } from '../../syntax/source/conditions.js';
import { isFunction, unwrap } from '../../syntax/source/nodes.js';
import type { EditShape } from '../make/edit-shape.js';
import { canWrap } from './placement.js';
import type { ProbePlan } from './plan.js';
import { memberPath, sideEffects } from './side-effects.js';

type Difference = Pick<MutantProbes, 'mayDiffer' | 'differed'>;

function pauses(node: ts.Node): boolean {
  return (
    ts.isAwaitExpression(node) ||
    ts.isYieldExpression(node) ||
    (!isFunction(node) && (ts.forEachChild(node, pauses) ?? false))
  );
}

/** Probes that count when skipping the expression and taking `value` for it could be noticed. */
function unlessItGives(plan: ProbePlan, node: ts.Expression, value: boolean): number[] {
  if (pauses(node)) return [plan.reached(node)];
  const { truthy, falsy, notBoolean } = plan.outcome(node);
  return [
    value ? falsy : truthy,
    ...(isOnlyTested(node) ? [] : [notBoolean]),
    plan.watch(node, 'end'),
    ...sideEffects(plan, node),
  ];
}

/** Where the original stops at the left operand, the mutant goes on to one that nobody has seen evaluated. */
function ofSwap(plan: ProbePlan, node: ts.BinaryExpression): Difference | null {
  if (!canWrap(node.left) || !canWrap(node.right)) return null;
  const goesOnWhen = operatorOf(node) === '&&';
  const { truthy, falsy, notBoolean } = plan.outcome(node.left);
  return {
    mayDiffer: [
      goesOnWhen ? falsy : truthy,
      ...(isOnlyTested(node) ? [] : [notBoolean]),
      ...unlessItGives(plan, node.right, goesOnWhen),
    ],
    differed: null,
  };
}

function ofRequiredLink(plan: ProbePlan, link: ts.CallExpression | ts.AccessExpression): Difference | null {
  const subject = link.expression;
  if (!ts.isCallExpression(link)) {
    const probe = canWrap(subject) ? plan.watch(subject, 'nullish') : null;
    return probe === null ? null : { mayDiffer: [probe], differed: probe };
  }
  // A wrapped method would lose its `this`, so the runtime looks the method up beforehand.
  const callee = unwrap(subject);
  if (ts.isIdentifier(callee) && callee.text !== 'eval')
    return { mayDiffer: [plan.watch(callee, 'nullish')], differed: plan.watch(callee, 'nullish') };
  const path = memberPath(subject);
  return path && { mayDiffer: [plan.watch(path.root, 'absent', path.keys)], differed: null };
}

/** Another text in `key === 'a'` shows in the tests whose `key` is 'a'. The new text may match too, so any test may differ. */
function ofComparedText(plan: ProbePlan, node: ts.Node, reach: number): Difference | null {
  const { parent } = node;
  if (!ts.isStringLiteralLike(node) || node.text === '' || !/^[=!]==?$/.test(operatorOf(parent)) || !canWrap(parent))
    return null;
  const { truthy, falsy } = plan.outcome(parent);
  return { mayDiffer: [reach], differed: operatorOf(parent).startsWith('=') ? truthy : falsy };
}

function finerThanReach(plan: ProbePlan, shape: EditShape, reach: number): Difference | null {
  switch (shape.kind) {
    case 'negation':
      return { mayDiffer: [reach], differed: reach };
    case 'shift': {
      const equal = canWrap(shape.node) ? plan.comparison(shape.node).equal : null;
      return equal === null ? null : { mayDiffer: [equal], differed: equal };
    }
    case 'constant': {
      if (ts.isToken(shape.node) && !ts.isIdentifier(shape.node)) return { mayDiffer: [reach], differed: reach };
      if (!canWrap(shape.node)) return null;
      const { truthy, falsy } = plan.outcome(shape.node);
      return { mayDiffer: unlessItGives(plan, shape.node, shape.value), differed: shape.value ? falsy : truthy };
    }
    case 'dropped': {
      const call = shape.node.expression;
      // Only an assertion does nothing unless it throws.
      const isWatched = isAssertCall(shape.node) && canWrap(call) && !pauses(call);
      return isWatched ? { mayDiffer: [reach], differed: plan.watch(call, 'end') } : null;
    }
    case 'swap':
      return ofSwap(plan, shape.node);
    case 'required-link':
      return ofRequiredLink(plan, shape.node);
    default:
      return ofComparedText(plan, shape.node, reach);
  }
}

/** The probes that show, in an unmutated run, whether a mutant could have changed that run. */
export function differences(plan: ProbePlan, shape: EditShape, reach: number): Difference {
  const { mayDiffer, differed } = finerThanReach(plan, shape, reach) ?? { mayDiffer: [reach], differed: null };
  return { mayDiffer: mayDiffer.includes(reach) ? [reach] : [...new Set(mayDiffer)], differed };
}
