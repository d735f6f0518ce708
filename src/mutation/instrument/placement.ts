import { ts } from 'ts-morph';
import {
  componentOf,
  expressionAt,
  isMarkupRoot,
  isReactiveStatement,
  isScaffolding,
  isVueMacro,
  liftedConstants,
} from '../../syntax/source/components.js';
import { MOCK_OBJECTS, oneOf } from '../../frameworks/conventions.js';
import { isAssignedTo, isAssigning, operatorOf } from '../../syntax/source/conditions.js';
import {
  dottedName,
  isFunction,
  isLoop,
  spanOf,
  statementList,
  unwrap,
  withWrappers,
} from '../../syntax/source/nodes.js';

const { SyntaxKind } = ts;

const VALUE_SLOTS = [
  ...['expression', 'initializer', 'objectAssignmentInitializer', 'left', 'right', 'operand'],
  ...['condition', 'whenTrue', 'whenFalse', 'argumentExpression', 'incrementor', 'body'],
];
const NO_VALUES = [
  SyntaxKind.SpreadElement,
  SyntaxKind.OmittedExpression,
  SyntaxKind.SuperKeyword,
  SyntaxKind.ImportKeyword,
];
const READ_BY_TOOLS = new RegExp(
  String.raw`^(import|require|require\.resolve|import\.meta\..+|${oneOf(MOCK_OBJECTS)}\.(mock|unmock|doMock|doUnmock|hoisted))$`,
);
const REPLACED_BY_TOOLS = /^(import\.meta|process)\b/;

/** Svelte's runes. Its compiler finds each call by its place, and takes any expression as an argument. */
const RUNE = /^\$(state|derived|effect|props|bindable|inspect|host)\b/;
/** Angular's compiler finds these calls in a field's initialiser, and reads their options. */
const ANGULAR_FIELD = /^(input|model|output|outputFromObservable|(view|content)Child(ren)?)(\.required)?$/;

function isValue(node: ts.Node): boolean {
  const { parent } = node;
  if (
    !ts.isExpression(node) ||
    NO_VALUES.includes(node.kind) ||
    ts.isJsxAttribute(parent) ||
    ts.isExpressionWithTypeArguments(parent)
  )
    return false;
  if (ts.isArrayLiteralExpression(parent) || ts.isCallExpression(parent) || ts.isNewExpression(parent)) return true;
  return VALUE_SLOTS.some((slot) => (parent as unknown as Record<string, unknown>)[slot] === node);
}

/** A callee gives `this`, and `delete` and `typeof` take a reference: none of these is a plain value. */
function isUsedAsReference(node: ts.Node): boolean {
  const outer = withWrappers(node);
  const { parent } = outer;
  if (ts.isCallExpression(parent)) return parent.expression === outer;
  return ts.isTaggedTemplateExpression(parent) || ts.isDeleteExpression(parent) || ts.isTypeOfExpression(parent);
}

/** Parentheses would end the short circuit of `a?.b` in `a?.b.c`. */
function isInsideChain(node: ts.Node): boolean {
  const { parent } = node;
  return (
    ts.isOptionalChain(node) &&
    ts.isOptionalChain(parent) &&
    parent.expression === node &&
    !('questionDotToken' in parent && parent.questionDotToken)
  );
}

function isAngularField(node: ts.Node): boolean {
  return (
    ts.isCallExpression(node) &&
    ts.isPropertyDeclaration(withWrappers(node).parent) &&
    ANGULAR_FIELD.test(dottedName(node.expression)) &&
    node.getSourceFile().text.includes('@angular/core')
  );
}

/** The call of a rune, or the assignment in a constructor that declares a field by one. */
export function isRune(node: ts.Node): boolean {
  const value = isAssigning(node) ? node.right : node;
  const call = ts.isExpression(value) ? unwrap(value) : value;
  return (
    ts.isCallExpression(call) &&
    RUNE.test(call.expression.getText()) &&
    /\.svelte(\.|$)/.test(node.getSourceFile().fileName)
  );
}

function isReadByTools(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isEnumMember(node) || ts.isDecorator(node) || isAngularField(node) || isVueMacro(node)) return true;
  if (ts.isSourceFile(parent)) return liftedConstants(parent).includes(node);
  if (ts.isCallExpression(parent)) return READ_BY_TOOLS.test(dottedName(parent.expression));
  if (ts.isNewExpression(parent))
    return parent.arguments?.some((argument) => dottedName(argument) === 'import.meta.url') ?? false;
  return false;
}

/** Code whose very text a bundler, a test framework or Node reads, so that neither a probe nor a second version of it may appear. */
export function isStatic(node: ts.Node): boolean {
  if (
    ts.isObjectLiteralExpression(node) &&
    isAssigning(node.parent) &&
    dottedName(node.parent.left) === 'module.exports'
  )
    return true;
  // Vue copies a prop's default without the parentheses around it.
  if (isFunction(node) && componentOf(node)) return isStatic(node.parent);
  for (let inner = node; inner.parent && !isFunction(inner); inner = inner.parent)
    if (isReadByTools(inner)) return true;
  return false;
}

export function isAnonymousFunction(node: ts.Node): boolean {
  const value = ts.isExpression(node) ? unwrap(node) : node;
  return ts.isArrowFunction(value) || ((ts.isFunctionExpression(value) || ts.isClassExpression(value)) && !value.name);
}

/** The name that an anonymous function gets in this place: undefined for none, null for one known only at run time. */
export function inferredName(node: ts.Node): string | null | undefined {
  const outer = withWrappers(node);
  const { parent } = outer;
  if (ts.isExportAssignment(parent)) return parent.isExportEquals ? undefined : 'default';
  if (ts.isBinaryExpression(parent)) {
    return ['=', '&&=', '||=', '??='].includes(operatorOf(parent)) && ts.isIdentifier(parent.left)
      ? parent.left.text
      : undefined;
  }
  const { name, initializer, objectAssignmentInitializer } = parent as {
    name?: ts.Node;
    initializer?: ts.Node;
    objectAssignmentInitializer?: ts.Node;
  };
  if (!name || (initializer ?? objectAssignmentInitializer) !== outer) return undefined;
  return ts.isComputedPropertyName(name) ? null : (name as Partial<ts.Identifier>).text;
}

/** What a component's compiler would take for something else with parentheses around it. */
function isReadByItsForm(node: ts.Node): boolean {
  const component = componentOf(node);
  if (!component) return false;
  const [outer, value] = [withWrappers(node), ts.isExpression(node) ? unwrap(node) : node];
  if (isAssigning(value) && isReactiveStatement(outer.parent.parent)) return true;
  if (ts.isExportAssignment(outer.parent) && component.scripts.some(({ isPerInstance }) => isPerInstance)) return true;
  const isHandler = isMarkupRoot(outer) && expressionAt(component, spanOf(node))?.use === 'handler';
  const isCalled = isFunction(value) || ts.isPropertyAccessExpression(value) || ts.isElementAccessExpression(value);
  return isScaffolding(node) || (isHandler && isCalled);
}

/** A directive, or Svelte's `$inspect.trace()`. Each has to come before the other statements. */
export function isPrologue(node: ts.Node): boolean {
  if (!ts.isExpressionStatement(node)) return false;
  const { expression } = node;
  return ts.isStringLiteral(expression) || (isRune(expression) && expression.getText().startsWith('$inspect.trace'));
}

/** Whether `(probe, node)` or `(test ? other : node)` in the place of this node behaves as the node does. */
export function canWrap(node: ts.Node): node is ts.Expression {
  if (
    !isValue(node) ||
    isAssignedTo(node) ||
    isUsedAsReference(node) ||
    isInsideChain(node) ||
    isStatic(node) ||
    isRune(node) ||
    isReadByItsForm(node)
  )
    return false;
  const { parent } = node;
  const isDirective = ts.isStringLiteral(node) && ts.isExpressionStatement(parent);
  const isSuperCall = ts.isCallExpression(node) && node.expression.kind === SyntaxKind.SuperKeyword;
  const isDefined =
    (ts.isElementAccessExpression(parent) || ts.isPropertyAccessExpression(parent)) &&
    REPLACED_BY_TOOLS.test(dottedName(parent));
  return !isDirective && !isSuperCall && !isDefined && !(isAnonymousFunction(node) && inferredName(node) === null);
}

/** A statement that runs where it stands, and before which another may go. */
export function canPrecede(node: ts.Node): node is ts.Statement {
  if (!ts.isStatement(node) || ts.isFunctionDeclaration(node) || isScaffolding(node)) return false;
  if (isPrologue(node)) return false;
  return statementList(node.parent) !== undefined || ts.isIfStatement(node.parent) || isLoop(node.parent);
}
