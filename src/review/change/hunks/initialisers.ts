// The declarations that do work where they stand, so that moving or removing one can change what the code does.
import { diffArrays } from 'diff';
import { ts } from 'ts-morph';
import type { Emitted } from '../../../syntax/source/emitted.js';
import { dottedName, isFunction } from '../../../syntax/source/nodes.js';

const ONLY_BUILDS = /^((Weak)?(Map|Set)|RegExp|Symbol(\.for)?|BigInt|Object\.(freeze|create)|\w+Array|Text\w+coder)$/;

/** Whether a part that is evaluated with the declaration passes the test. */
function evaluates(node: ts.Node, test: (part: ts.Node) => boolean): boolean {
  const waits = (part: ts.Node): boolean =>
    isFunction(part) ||
    (ts.isPropertyDeclaration(part) && !(ts.getCombinedModifierFlags(part) & ts.ModifierFlags.Static));
  return (
    !isFunction(node) &&
    (ts.forEachChild(node, (part) => !waits(part) && (test(part) || evaluates(part, test))) ?? false)
  );
}

export function hasEffect({ node }: Emitted): boolean {
  return evaluates(node, (part) => {
    if (ts.isCallExpression(part) || ts.isNewExpression(part)) return !ONLY_BUILDS.test(dottedName(part.expression));
    if (ts.isBinaryExpression(part)) return /(?<![=!<>])=$/.test(part.operatorToken.getText());
    return ts.isAwaitExpression(part) || ts.isDecorator(part) || /^(\+\+|--)|(\+\+|--)$/.test(operatorText(part));
  });
}

function operatorText(node: ts.Node): string {
  return ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node) ? node.getText() : '';
}

/** Of the declarations of one list, those whose place matters: they have an effect, or read what may not be set yet. */
function dependOnOrder(declarations: Emitted[]): Emitted[] {
  const readsThis = declarations.some(({ node }) => evaluates(node, ({ kind }) => kind === ts.SyntaxKind.ThisKeyword));
  const variables = declarations.flatMap(({ node }) =>
    ts.isVariableStatement(node) && !(node.declarationList.flags & ts.NodeFlags.Const)
      ? node.declarationList.declarations.map(({ name }) => name.getText())
      : [],
  );
  const readsVariable = (part: ts.Node): boolean =>
    ts.isIdentifier(part) && variables.includes(part.text) && (part.parent as ts.NamedDeclaration).name !== part;
  return declarations.filter(
    (each) =>
      hasEffect(each) ||
      evaluates(each.node, readsVariable) ||
      (readsThis && ts.isPropertyDeclaration(each.node) && each.node.initializer !== undefined),
  );
}

/**
 * Today's declarations that now run in another order, among themselves or with the statements of their list.
 * `namesakes` has the old declaration of each.
 */
export function reordered(old: Emitted[], current: Emitted[], namesakes: Map<Emitted, Emitted>): Emitted[] {
  const [oldCodes, codes] = [old, current].map((side) => new Set(side.map(({ code }) => code)));
  const paired = new Set([...namesakes].flat());
  const isFixed = (each: Emitted): boolean =>
    !paired.has(each) &&
    (ts.isStatement(each.node) || ts.isClassStaticBlockDeclaration(each.node)) &&
    oldCodes!.has(each.code) &&
    codes!.has(each.code);
  const ordered = dependOnOrder(current.filter((each) => namesakes.has(each)));
  const positions = new Map<Emitted | undefined, number>(ordered.map((each, index) => [namesakes.get(each), index]));
  const places = (side: Emitted[], asOld: (each: Emitted) => Emitted | undefined): string[] => {
    let statements = 0;
    return side.flatMap((each) => {
      if (isFixed(each)) statements++;
      const index = positions.get(asOld(each));
      return index === undefined ? [] : `${index} ${statements}`;
    });
  };
  return diffArrays(
    places(old, (each) => each),
    places(current, (each) => namesakes.get(each)),
  ).flatMap(({ added, value }) => (added ? value.map((place) => ordered[parseInt(place)]!) : []));
}
