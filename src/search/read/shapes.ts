import { ts } from 'ts-morph';
import { ANY, optionsOf, type Field, type Shape } from '../inputs/api.js';
import type { Primitive } from '../scenario/scenario.js';
import { resolveAlias } from './exports.js';

const { SyntaxKind } = ts;

export const literalShape = (value: Primitive): Shape => ({ kind: 'literal', value });
const union = (options: Shape[]): Shape => ({ kind: 'union', options });
const listOf = (of: Shape = ANY): Shape => ({ kind: 'array', of });

const KEYWORDS = new Map<ts.SyntaxKind, Shape>([
  [SyntaxKind.StringKeyword, { kind: 'string' }],
  [SyntaxKind.TemplateLiteralType, { kind: 'string' }],
  [SyntaxKind.NumberKeyword, { kind: 'number' }],
  [SyntaxKind.BooleanKeyword, { kind: 'boolean' }],
  [SyntaxKind.TypePredicate, { kind: 'boolean' }],
  [SyntaxKind.BigIntKeyword, { kind: 'bigint' }],
  [SyntaxKind.UndefinedKeyword, literalShape(undefined)],
  [SyntaxKind.VoidKeyword, literalShape(undefined)],
  [SyntaxKind.ObjectKeyword, { kind: 'any', usual: { kind: 'record', of: ANY } }],
]);

/** The types of the standard library, which is not loaded, by their type arguments. */
const LIBRARY: [RegExp, (args: Shape[]) => Shape][] = [
  [/^((Readonly)?Array|ArrayLike|Iterable)$/, ([of]) => listOf(of)],
  [/^(Readonly)?Set$/, ([of]) => ({ kind: 'new', name: 'Set', args: [listOf(of)] })],
  [
    /^(Readonly)?Map$/,
    ([key = ANY, of = ANY]) => ({ kind: 'new', name: 'Map', args: [listOf({ kind: 'tuple', items: [key, of] })] }),
  ],
  [/^Record$/, ([key = ANY, of = ANY]) => recordOf(key, of)],
  [/^(Readonly|Required|NonNullable|Awaited|Promise|NoInfer|Exclude|Extract)$/, ([inner = ANY]) => inner],
  [
    /^Partial$/,
    ([inner = ANY]) => withFields(inner, (fields) => fields.map((field) => ({ ...field, optional: true }))),
  ],
  [
    /^Pick$/,
    ([inner = ANY, keys = ANY]) =>
      withFields(inner, (fields) => fields.filter(({ key }) => keysIn(keys)?.includes(key) ?? true)),
  ],
  [
    /^Omit$/,
    ([inner = ANY, keys = ANY]) =>
      withFields(inner, (fields) => fields.filter(({ key }) => !keysIn(keys)?.includes(key))),
  ],
  [/^Date$/, () => ({ kind: 'date' })],
  [/^Function$/, () => ({ kind: 'function', returns: ANY })],
  [/^Error$/, () => ({ kind: 'new', name: 'Error', args: [{ kind: 'string' }] })],
  [/^Uint8Array$/, () => ({ kind: 'new', name: 'Uint8Array', args: [listOf({ kind: 'number' })] })],
];

function keysIn(shape: Shape): string[] | undefined {
  const options = optionsOf(shape);
  return options.every((option) => option.kind === 'literal') ? options.map(({ value }) => String(value)) : undefined;
}

function recordOf(key: Shape, of: Shape): Shape {
  const keys = keysIn(key);
  return keys
    ? { kind: 'object', fields: keys.map((name) => ({ key: name, shape: of, optional: false })) }
    : { kind: 'record', of };
}

function withFields(shape: Shape, change: (fields: Field[]) => Field[]): Shape {
  return union(
    optionsOf(shape).map((option) =>
      option.kind === 'object' ? { ...option, fields: change(option.fields) } : option,
    ),
  );
}

/** A branded string is a string, and objects pool their fields. With a part that cannot be read, the rest is only a guess. */
function intersect(parts: Shape[]): Shape {
  const options = parts.map((part) => optionsOf(part));
  const primitive = options.flat().find(({ kind }) => kind === 'string' || kind === 'number');
  const objects = options.flatMap((each) => (each.length === 1 && each[0]!.kind === 'object' ? [each[0]!] : []));
  const merged: Shape = {
    kind: 'object',
    fields: [...new Map(objects.flatMap(({ fields }) => fields).map((field) => [field.key, field])).values()],
  };
  return (
    primitive ??
    (objects.length === parts.length
      ? merged
      : objects.length > 0
        ? { kind: 'any', usual: { ...merged, isGuess: true } }
        : ANY)
  );
}

/** Returns a function that reads a type as it is written, following names through the project. */
export function shapeReader(checker: ts.TypeChecker): (type: ts.TypeNode | undefined) => Shape {
  const named = new Map<ts.Declaration, Shape>();

  function read(type: ts.TypeNode | undefined): Shape {
    if (!type) return ANY;
    if (
      ts.isParenthesizedTypeNode(type) ||
      ts.isNamedTupleMember(type) ||
      ts.isJSDocNonNullableType(type) ||
      ts.isJSDocVariadicType(type)
    )
      return read(type.type);
    if (ts.isTypeOperatorNode(type))
      return type.operator === SyntaxKind.ReadonlyKeyword ? read(type.type) : resolved(type);
    if (ts.isJSDocNullableType(type)) return union([read(type.type), literalShape(null)]);
    if (ts.isOptionalTypeNode(type) || ts.isJSDocOptionalType(type))
      return union([read(type.type), literalShape(undefined)]);
    if (ts.isUnionTypeNode(type)) return union(type.types.map(read));
    if (ts.isIntersectionTypeNode(type)) return intersect(type.types.map(read));
    if (ts.isArrayTypeNode(type)) return listOf(read(type.elementType));
    if (ts.isTupleTypeNode(type))
      return type.elements.some(ts.isRestTypeNode) ? listOf() : { kind: 'tuple', items: type.elements.map(read) };
    if (ts.isFunctionTypeNode(type)) return { kind: 'function', returns: read(type.type) };
    if (ts.isTypeLiteralNode(type)) return ofMembers(type.members);
    if (ts.isTypeReferenceNode(type)) return ofName(type.typeName, type.typeArguments);
    if (ts.isExpressionWithTypeArguments(type)) return ofName(type.expression, type.typeArguments);
    return KEYWORDS.get(type.kind) ?? resolved(type);
  }

  /** Literal types, enums, `keyof` and the like, as far as the checker can work them out. */
  function resolved(node: ts.Node): Shape {
    if (ts.isLiteralTypeNode(node) && node.literal.kind === SyntaxKind.NullKeyword) return literalShape(null);
    const type = checker.getTypeAtLocation(node);
    const options = (type.isUnion() ? type.types : [type]).map((option): Shape => {
      if (option.isStringLiteral() || option.isNumberLiteral()) return literalShape(option.value);
      if (option.flags & ts.TypeFlags.BooleanLiteral) return literalShape(checker.typeToString(option) === 'true');
      return option.flags & ts.TypeFlags.String
        ? { kind: 'string' }
        : option.flags & ts.TypeFlags.Number
          ? { kind: 'number' }
          : ANY;
    });
    return union(options);
  }

  function ofMembers(members: readonly ts.TypeElement[]): Shape {
    const index = members.find(ts.isIndexSignatureDeclaration);
    const call = members.find(ts.isCallSignatureDeclaration);
    if (call) return { kind: 'function', returns: read(call.type) };
    const fields = members.flatMap((member): Field[] => {
      if (
        !(ts.isPropertySignature(member) || ts.isMethodSignature(member)) ||
        !(ts.isIdentifier(member.name) || ts.isStringLiteral(member.name))
      )
        return [];
      const shape: Shape = ts.isMethodSignature(member)
        ? { kind: 'function', returns: read(member.type) }
        : read(member.type);
      const optional = member.questionToken !== undefined;
      return [{ key: member.name.text, shape: optional ? union([shape, literalShape(undefined)]) : shape, optional }];
    });
    if (!index) return { kind: 'object', fields };
    return fields.length === 0
      ? { kind: 'record', of: read(index.type) }
      : { kind: 'any', usual: { kind: 'object', fields, isGuess: true } };
  }

  function ofName(name: ts.Node, typeArguments: readonly ts.TypeNode[] = []): Shape {
    const symbol = checker.getSymbolAtLocation(name);
    const declarations = (symbol && resolveAlias(symbol, checker).declarations) ?? [];
    const declaration = declarations.find((each) => !ts.isVariableDeclaration(each) && !ts.isFunctionDeclaration(each));
    if (!declaration)
      return LIBRARY.find(([pattern]) => pattern.test(name.getText()))?.[1](typeArguments.map(read)) ?? ANY;
    if (!named.has(declaration)) {
      // Registered before it is read, since a type may name itself.
      const options: Shape[] = [];
      named.set(declaration, union(options));
      options.push(ofDeclaration(declaration));
    }
    return named.get(declaration)!;
  }

  function ofDeclaration(declaration: ts.Declaration): Shape {
    if (ts.isTypeAliasDeclaration(declaration)) return read(declaration.type);
    if (ts.isTypeParameterDeclaration(declaration))
      return declaration.constraint ? { kind: 'any', usual: read(declaration.constraint) } : ANY;
    if (ts.isClassDeclaration(declaration) && declaration.name)
      return { kind: 'instance', name: declaration.name.text };
    if (!ts.isInterfaceDeclaration(declaration)) return resolved(declaration);
    const bases = declaration.heritageClauses?.flatMap(({ types }) => types.map(read)) ?? [];
    return bases.length === 0 ? ofMembers(declaration.members) : intersect([...bases, ofMembers(declaration.members)]);
  }

  return read;
}

const STRING_MEMBER =
  /^(trim(Start|End)?|split|to(Upper|Lower)Case|(starts|ends)With|(replace|match)(All)?|char(Code)?At|substr(ing)?|pad(Start|End)|normalize|localeCompare)$/;
const LIST_MEMBER =
  /^(map|filter|reduce|forEach|some|every|find(Last)?(Index)?|push|pop|join|sort|reverse|flat(Map)?|splice)$/;
const SEQUENCE_MEMBER = /^(length|slice|includes|indexOf|concat|at)$/;
const DATE_MEMBER = /^get(Time|(UTC)?(FullYear|Month|Date|Day|Hours))$/;
const ARITHMETIC = /^([<>]=?|[-*/%]=?|\*\*)$/;
const MAX_DEPTH = 3;

/** A guess at an untyped parameter, from its default value and from what the function does with it. */
export function guessShape(
  { name, initializer, parent }: ts.ParameterDeclaration | ts.BindingElement,
  body: ts.Node = parent,
): Shape | undefined {
  if (ts.isArrayBindingPattern(name)) return { kind: 'array', of: ANY };
  if (ts.isObjectBindingPattern(name)) {
    const fields = name.elements
      .filter((element) => !element.dotDotDotToken)
      .map((element) => ({
        key: (element.propertyName ?? element.name).getText(),
        shape: guessShape(element, body) ?? ANY,
        optional: element.initializer !== undefined,
      }));
    return { kind: 'object', fields, isGuess: true };
  }
  return (initializer && ofLiteral(initializer)) ?? ofUses(usesOf(name.text, body), 0);
}

function ofLiteral(node: ts.Node): Shape | undefined {
  if (ts.isStringLiteralLike(node)) return { kind: 'string' };
  if (ts.isNumericLiteral(node)) return { kind: 'number' };
  return node.kind === ts.SyntaxKind.TrueKeyword || node.kind === ts.SyntaxKind.FalseKeyword
    ? { kind: 'boolean' }
    : undefined;
}

function usesOf(name: string, node: ts.Node, found: ts.Node[] = []): ts.Node[] {
  if (ts.isIdentifier(node) && node.text === name && (node.parent as { name?: ts.Node }).name !== node)
    found.push(node);
  node.forEachChild((child) => void usesOf(name, child, found));
  return found;
}

function ofUses(uses: ts.Node[], depth: number): Shape | undefined {
  const accesses = uses.map(({ parent }) => parent).filter(ts.isPropertyAccessExpression);
  const reads = (pattern: RegExp): boolean => accesses.some(({ name }) => pattern.test(name.text));
  const loop = uses.map(({ parent }) => parent).find(ts.isForOfStatement);
  if (reads(STRING_MEMBER)) return { kind: 'string' };
  if (reads(DATE_MEMBER)) return { kind: 'date' };
  if (reads(LIST_MEMBER) || loop) return { kind: 'array', of: elementOf(accesses, loop) ?? ANY };
  if (reads(SEQUENCE_MEMBER)) return { kind: 'union', options: [{ kind: 'string' }, { kind: 'array', of: ANY }] };
  if (uses.some((use) => ts.isCallExpression(use.parent) && use.parent.expression === use))
    return { kind: 'function', returns: ANY };
  const operations = uses.map(({ parent }) => parent).filter(ts.isBinaryExpression);
  if (operations.some(({ operatorToken }) => ARITHMETIC.test(operatorToken.getText())) || reads(/^toFixed$/))
    return { kind: 'number' };
  if (accesses.length === 0 || depth >= MAX_DEPTH) {
    return operations.flatMap(({ left, right }) => ofLiteral(left) ?? ofLiteral(right) ?? [])[0];
  }
  const fields = [...new Set(accesses.map(({ name }) => name.text))].map((key) => ({
    key,
    shape:
      ofUses(
        accesses.filter(({ name }) => name.text === key),
        depth + 1,
      ) ?? ANY,
    optional: false,
  }));
  return { kind: 'object', fields, isGuess: true };
}

/** From the variable of a loop over the list, or the parameter of a callback on it. */
function elementOf(accesses: ts.PropertyAccessExpression[], loop: ts.ForOfStatement | undefined): Shape | undefined {
  const variable =
    loop && ts.isVariableDeclarationList(loop.initializer) ? loop.initializer.declarations[0]?.name : undefined;
  if (variable && ts.isIdentifier(variable)) return ofUses(usesOf(variable.text, loop!.statement), 1);
  for (const { name, parent } of accesses) {
    const callback = ts.isCallExpression(parent) ? parent.arguments[0] : undefined;
    const parameter =
      callback && ts.isFunctionLike(callback) ? callback.parameters[name.text === 'reduce' ? 1 : 0] : undefined;
    if (parameter) return guessShape(parameter);
  }
  return undefined;
}
