// Test code without its titles, types and layout, in a form that tells an addition from an edit.
import { ts } from 'ts-morph';
import { callChain, holds, isAssertion, isGroupCall, isTestCall, namesDeclaredBy, setsUp } from './test-calls.js';

export interface Shape {
  label: string;
  parts: Shape[];
  /** Equal for equal shapes. */
  code: string;
  /** The variables that it names. */
  words: Set<string>;
  /** Where it can be added without taking from what was there: a row, an assertion, an expected property or a test anywhere, any other step last. */
  harmless?: 'anywhere' | 'last';
  declares?: string[];
}

export function leaf(label: string, parts: Shape[] = [], word?: string): Shape {
  const words = new Set([...(word === undefined ? [] : [word]), ...parts.flatMap((part) => [...part.words])]);
  return { label, parts, code: `${label}(${parts.map(({ code }) => code).join()})`, words };
}

/** Whether `now` does all that `old` did. */
export function keeps(old: Shape, now: Shape): boolean {
  if (old.code === now.code) return true;
  if (old.label !== now.label) return false;
  let at = 0;
  for (const part of now.parts) {
    const isLast = at === old.parts.length;
    if (!isLast && keeps(old.parts[at]!, part)) at++;
    else if (!part.harmless || (part.harmless === 'last' && !isLast)) return false;
    else if (part.declares?.some((name) => old.words.has(name))) return false;
  }
  return at === old.parts.length;
}

/** `isInTest` lets its blocks gain assertions. The nodes need their parents. */
export function shapeOf(wrapped: ts.Node, isInTest = false): Shape {
  const node = unwrapped(wrapped);
  if (ts.isIdentifier(node)) return leaf(node.text, [], isVariable(node) ? node.text : undefined);
  if (ts.isStringLiteralLike(node)) return leaf(JSON.stringify(node.text));
  if (ts.isCallExpression(node) && (isTestCall(node) || isGroupCall(node))) return declarationShape(node);
  if (ts.isTaggedTemplateExpression(node) && isEach(node.tag)) {
    const rows = node.template
      .getText()
      .slice(1, -1)
      .split('\n')
      .map((row) => row.replace(/\s*\|\s*/g, '|').trim());
    const parts = rows
      .filter(Boolean)
      .map((row, at): Shape => ({ ...leaf(row), harmless: at > 0 ? 'anywhere' : undefined }));
    return { ...leaf('table', [shapeOf(node.tag), ...parts]), words: shapeOf(node.template).words };
  }
  const isGrowing = ts.isArrayLiteralExpression(node) && isTable(node);
  const parts: Shape[] = [];
  node.forEachChild((child) => {
    if (isTypeOnly(child)) return;
    const shape = shapeOf(child, isInTest);
    if (isGrowing || (isInTest && isExpectedProperty(child))) parts.push({ ...shape, harmless: 'anywhere' });
    else parts.push(isInTest && ts.isBlock(node) ? asStep(child, shape) : shape);
  });
  return leaf(labelOf(node), parts);
}

function labelOf(node: ts.Node): string {
  if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) return `${node.kind} ${node.operator}`;
  const hasText = ts.isLiteralExpression(node) || ts.isTemplateLiteralToken(node) || ts.isPrivateIdentifier(node);
  return hasText ? `${node.kind} ${JSON.stringify(node.text)}` : String(node.kind);
}

function declarationShape(call: ts.CallExpression): Shape {
  // A test that is meant to fail checks less with each check that it gains.
  const mayGrow = !callChain(call).includes('fails');
  const parts = call.arguments.slice(1).flatMap((argument) => {
    if (ts.isNumericLiteral(argument)) return [];
    if (!ts.isArrowFunction(argument) && !ts.isFunctionExpression(argument)) return shapeOf(argument);
    const { body, parameters } = argument;
    const head = parameters.map((parameter) => shapeOf(parameter));
    if (!mayGrow || (!ts.isBlock(body) && !isAssertion(body))) return leaf('function', [...head, shapeOf(body)]);
    const statements = ts.isBlock(body) ? body.statements.filter((each) => !isTypeOnly(each)) : [body];
    const steps = statements.map((each) => asStep(each, shapeOf(each, true), isTestCall(call)));
    return leaf('steps', [leaf('parameters', head), ...steps]);
  });
  return leaf('declaration', [shapeOf(call.expression), ...parts]);
}

function asStep(step: ts.Node, shape: Shape, mayEndTest = false): Shape {
  const inner = unwrapped(step);
  const isDeclaration = ts.isCallExpression(inner) && (isTestCall(inner) || isGroupCall(inner));
  const declares = namesDeclaredBy(step);
  const isAside = isDeclaration || ((isAssertion(inner) || declares.length > 0) && !setsUp(step));
  return { ...shape, declares, harmless: isAside ? 'anywhere' : mayEndTest ? 'last' : undefined };
}

const isWrapper = (node: ts.Node): node is ts.Node & { expression: ts.Node } =>
  ts.isExpressionStatement(node) ||
  ts.isParenthesizedExpression(node) ||
  ts.isAssertionExpression(node) ||
  ts.isSatisfiesExpression(node) ||
  ts.isNonNullExpression(node);

const unwrapped = (node: ts.Node): ts.Node => (isWrapper(node) ? unwrapped(node.expression) : node);
const wrapperOf = (node: ts.Node): ts.Node => (isWrapper(node.parent) ? wrapperOf(node.parent) : node);

export const isTypeOnly = (node: ts.Node): boolean =>
  (ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node)) ||
  ts.isTypeParameterDeclaration(node) ||
  ts.isTypeAliasDeclaration(node) ||
  ts.isInterfaceDeclaration(node) ||
  ts.isEmptyStatement(node);

function isVariable(name: ts.Identifier): boolean {
  const { parent } = name;
  return !((ts.isPropertyAccessExpression(parent) || ts.isPropertyAssignment(parent)) && parent.name === name);
}

const isEach = (callee: ts.Node): boolean =>
  ts.isPropertyAccessExpression(callee) && ['each', 'for'].includes(callee.name.text);

/** A plain value that a comparison demands, under a key that can replace no other. */
function isExpectedProperty(node: ts.Node): boolean {
  if (!ts.isPropertyAssignment(node) || holds(node, ts.isCallExpression)) return false;
  const keys = node.parent.properties.map(({ name }) => (name && 'text' in name ? name.text : undefined));
  if (keys.includes(undefined) || new Set(keys).size < keys.length) return false;
  const isPart = (each: ts.Node): boolean =>
    ts.isPropertyAssignment(each) || ts.isObjectLiteralExpression(each) || ts.isArrayLiteralExpression(each);
  const call = ts.findAncestor(node, (each) => !isPart(each))!;
  const chain = ts.isCallExpression(call) ? callChain(call) : [];
  return /^to(Equal|StrictEqual|MatchObject)$/.test(chain.at(-1) ?? '') && !chain.includes('not');
}

/** A list whose only use is that its rows are taken one by one. */
function isTable(list: ts.Node): boolean {
  const { parent } = wrapperOf(list);
  if (!ts.isVariableDeclaration(parent) || !ts.isIdentifier(parent.name)) return isIterated(list);
  if (ts.getCombinedModifierFlags(parent) & ts.ModifierFlags.Export) return false;
  const { text } = parent.name;
  const isUsedOtherwise = (node: ts.Node): boolean | undefined =>
    ts.isIdentifier(node)
      ? node.text === text && isVariable(node) && !isIterated(node) && !isDeclared(node)
      : node.forEachChild(isUsedOtherwise);
  return !isUsedOtherwise(parent.parent.parent.parent);
}

const isDeclared = (name: ts.Node): boolean => ts.isVariableDeclaration(name.parent) && name.parent.name === name;

function isIterated(list: ts.Node): boolean {
  const { parent } = wrapperOf(list);
  return (
    ts.isForOfStatement(parent) ||
    (ts.isCallExpression(parent) && isEach(parent.expression)) ||
    (ts.isPropertyAccessExpression(parent) && parent.name.text === 'forEach')
  );
}
