import { ts } from 'ts-morph';
import type { Mention } from '../../../model/test-facts.js';
import { functionOf, valueOf } from '../declarations.js';
import { spyOf } from '../mocks.js';
import {
  contains,
  findAll,
  has,
  isAccess,
  isFunction,
  lineOf,
  memoize,
  nameOf,
  oneLine,
  statementOf,
  stringOf,
  unwrap,
} from '../nodes.js';
import { isProductionValue } from '../production.js';
import type { Reader } from '../reader.js';
import type { TracedTest } from '../traced-test.js';
import { siteOf } from '../steps.js';

/** Underscored by the conventions of databases and wire formats, not to hide them. */
const DATA_FIELDS =
  /^_+(id|rev|key|type|tag|ref|v|typename|links|embedded|meta|source|index|score|brand|createdAt|updatedAt|proto__)$/;

function ownerOf(declaration: ts.Node): ts.Node | undefined {
  return ts.findAncestor(
    declaration,
    (node) =>
      ts.isClassLike(node) ||
      ts.isObjectLiteralExpression(node) ||
      ts.isInterfaceDeclaration(node) ||
      ts.isTypeLiteralNode(node),
  );
}

/** Tells whether a member's declaration hides it. */
export function openPrivacy(reader: Reader): (declaration: ts.Node) => boolean {
  const { syntax } = reader;
  const usesOf = memoize((name: string) =>
    syntax.project.sources
      .filter((file) => syntax.project.texts[file]?.includes(`.${name}`))
      .flatMap((file) => findAll(syntax.sourceFile(file).compilerNode, ts.isPropertyAccessExpression))
      .filter((use) => use.name.text === name && reader.bindings.isProduction(use)),
  );

  /** An underscore hides a member only if production code treats it so: no type publishes it and no outsider reads it. */
  function isHiddenByConvention(declaration: ts.Node, name: string): boolean {
    const owner = ownerOf(declaration);
    if (!name.startsWith('_') || DATA_FIELDS.test(name) || !owner || ts.isTypeElement(declaration)) return false;
    if (
      ts.isObjectLiteralExpression(owner) &&
      !owner.properties.some((each) => has(each, isFunction) || ts.isShorthandPropertyAssignment(each))
    )
      return false;
    const home = ts.isClassLike(owner) ? owner : owner.getSourceFile();
    if (reader.declaredInProduction(name).some((each) => ts.isTypeElement(each) && !ts.isClassElement(each)))
      return false;
    return usesOf(name).every((use) => use.expression.kind === ts.SyntaxKind.ThisKeyword || contains(home, use));
  }

  return memoize((declaration: ts.Node) => {
    if (!reader.bindings.isProduction(declaration)) return false;
    const flags = ts.getCombinedModifierFlags(declaration as ts.Declaration);
    if (flags & ts.ModifierFlags.NonPublicAccessibilityModifier) return true;
    if (flags & ts.ModifierFlags.Public) return false;
    const name = ts.getNameOfDeclaration(declaration as ts.Declaration);
    return name !== undefined && isHiddenByConvention(declaration, nameOf(name));
  });
}

/** Each takes an object and then the name of its member. */
const BY_NAME =
  /^(Reflect\.(get|set|has|deleteProperty)|(Reflect|Object)\.(getOwnPropertyDescriptor|defineProperty)|Object\.hasOwn|\w+\.(replaceProperty|replace))$/;

/** The object and the members that a node reaches, in any of the ways that a test can. */
function membersReachedBy(traced: TracedTest, node: ts.Node): { object: ts.Node; names: string[] } | undefined {
  const textOf = (key: ts.Node | undefined): string[] =>
    key ? [stringOf(valueOf(traced.reader, key)) ?? []].flat() : [];
  const keysOf = (value: ts.Node | undefined): string[] => {
    const object = value && unwrap(value);
    return object && ts.isObjectLiteralExpression(object)
      ? object.properties.flatMap(({ name }) => (name ? nameOf(name) : []))
      : [];
  };
  if (ts.isElementAccessExpression(node)) return { object: node.expression, names: textOf(node.argumentExpression) };
  if (isAccess(node)) return { object: node.expression, names: [nameOf(node)] };
  if (ts.isBindingElement(node) && ts.isVariableDeclaration(node.parent.parent) && node.parent.parent.initializer) {
    return { object: node.parent.parent.initializer, names: [nameOf(node.propertyName ?? node.name)] };
  }
  if (!ts.isCallExpression(node)) return undefined;
  const [first, second] = node.arguments;
  const callee = nameOf(node.expression);
  if (first && isAccess(node.expression) && BY_NAME.test(node.expression.getText()))
    return { object: first, names: textOf(second) };
  if (first && callee === 'assign' && node.expression.getText() === 'Object.assign')
    return { object: first, names: keysOf(second) };
  const spy = /^(spyOn|spy|stub)$/.test(callee) ? spyOf(traced.reader, node) : undefined;
  if (spy) return { object: spy.object, names: [spy.member] };
  const isOfMembers = callee === 'toHaveProperty' || callee === 'toMatchObject';
  const assertion = isOfMembers ? traced.assertions.find((each) => each.node === node)?.assertion : undefined;
  if (!assertion?.actual || assertion.negated) return undefined;
  const path = first && ts.isArrayLiteralExpression(first) ? first.elements[0] : first;
  return { object: assertion.actual, names: [...keysOf(first), ...textOf(path).map((each) => each.split('.')[0]!)] };
}

/** What a helper's parameter was given. */
function givenFor(traced: TracedTest, node: ts.Node): ts.Node[] {
  const binding = traced.reader.bindings.ofPath(node);
  return (binding?.kind === 'local' ? (traced.args.get(binding.node) ?? []) : []).map(unwrap);
}

/** Class names that the text gives for a value whose type is lost in a promise or a fixture. */
function typeHintOf(traced: TracedTest, value: ts.Node): string[] {
  if (ts.isCallExpression(value)) {
    const promised = /^Promise<(\w+)/.exec(functionOf(traced.reader, value.expression)?.type?.getText() ?? '');
    return promised?.slice(1) ?? [];
  }
  const fixtures = traced.test.fixtures.flatMap((each) => findAll(each, ts.isObjectLiteralElement));
  const own = ts.isIdentifier(value) ? fixtures.filter((each) => each.name && nameOf(each.name) === value.text) : [];
  return own.flatMap((fixture) => findAll(fixture, ts.isNewExpression).map((made) => nameOf(made.expression)));
}

export function privateUsesIn(traced: TracedTest, isPrivate: (declaration: ts.Node) => boolean): Mention[] {
  const { reader } = traced;

  function reachesPrivate(object: ts.Node, name: string): boolean {
    const namesakes = reader.declaredInProduction(name);
    const inner = unwrap(object);
    if (
      !namesakes.some(isPrivate) ||
      inner.kind === ts.SyntaxKind.ThisKeyword ||
      inner.kind === ts.SyntaxKind.SuperKeyword
    )
      return false;
    // Behind a cast, the real type is that of the value that was cast.
    for (const candidate of [valueOf(reader, inner), inner, ...givenFor(traced, inner)]) {
      const declarations =
        reader.checker.getTypeAtLocation(candidate).getNonNullableType().getProperty(name)?.declarations ?? [];
      if (declarations.some((each) => reader.bindings.isProduction(each))) return declarations.some(isPrivate);
    }
    const hint = typeHintOf(traced, valueOf(reader, inner));
    const hinted = namesakes.filter((each) => hint.includes(ts.findAncestor(each, ts.isClassLike)?.name?.text ?? '?'));
    if (hinted.length > 0) return hinted.every(isPrivate);
    // With no type to go by, the name must be one that nothing else has, the test's own data included.
    const isForced = name.startsWith('_') || /\bas (any|unknown)\b|^\(<any>/.test(object.getText());
    const isOwnField = has(
      traced.outline.file,
      (node) => ts.isObjectLiteralElement(node) && node.name !== undefined && nameOf(node.name) === name,
    );
    return isForced && !isOwnField && namesakes.every(isPrivate) && isProductionValue(traced, inner);
  }

  return traced.steps.flatMap((step) => {
    const reached = membersReachedBy(traced, step.node);
    const name = reached?.names.find((each) => each !== '' && reachesPrivate(reached.object, each));
    if (name === undefined) return [];
    const site = contains(traced.test.call, siteOf(step)) ? siteOf(step) : traced.test.call.expression;
    return [{ name, line: lineOf(site), text: oneLine(statementOf(site)) }];
  });
}
