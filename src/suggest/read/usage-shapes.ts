import { ts } from 'ts-morph';
import { ANY, type Shape } from '../inputs/shape.js';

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
