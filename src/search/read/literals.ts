import { ts } from 'ts-morph';
import type { Mutant } from '../../model/mutant.js';
import { isFunction, nodeAround, unwrap } from '../../syntax/source/nodes.js';
import type { Syntax } from '../../syntax/syntax.js';
import type { Literals } from '../inputs/api.js';
import { seededRandom, type Random } from '../inputs/generate.js';
import { resolveAlias } from './exports.js';

const MAX_STRING = 60;

/** Returns a function that gives the literals of a mutant's statement, of its function and of its file, constants followed. */
export function literalReader(syntax: Syntax): (place: Pick<Mutant, 'file' | 'span'>) => Literals[] {
  const checker = syntax.checker();
  const known = new Map<ts.Node, Literals>();

  const constantOf = (name: ts.Identifier): ts.Expression | undefined => {
    const symbol = checker.getSymbolAtLocation(name);
    const declaration = symbol && resolveAlias(symbol, checker).valueDeclaration;
    const isConstant =
      declaration &&
      (ts.isVariableDeclaration(declaration) || ts.isEnumMember(declaration) || ts.isPropertyDeclaration(declaration));
    return isConstant && declaration.initializer && !isFunction(declaration.initializer)
      ? declaration.initializer
      : undefined;
  };

  function evaluate(wrapped: ts.Expression, depth = 0): number {
    const node = unwrap(wrapped);
    if (ts.isNumericLiteral(node)) return Number(node.text);
    if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.MinusToken)
      return -evaluate(node.operand, depth);
    const constant = ts.isIdentifier(node) && depth < 5 ? constantOf(node) : undefined;
    if (constant) return evaluate(constant, depth + 1);
    if (!ts.isBinaryExpression(node) || !/^([-+*/]|\*\*|<<)$/.test(node.operatorToken.getText())) return NaN;
    const [left, right] = [evaluate(node.left, depth), evaluate(node.right, depth)];
    return {
      '+': left + right,
      '-': left - right,
      '*': left * right,
      '/': left / right,
      '**': left ** right,
      '<<': left << right,
    }[node.operatorToken.getText()]!;
  }

  function read(root: ts.Node): Literals {
    const strings = new Set<string>();
    const numbers = new Set<number>();
    const keys = new Set<string>();
    const followed = new Set<ts.Node>();
    const visit = (node: ts.Node): void => {
      // The words of an error message are no input.
      if (ts.isTypeNode(node) || ts.isImportDeclaration(node) || ts.isThrowStatement(node)) return;
      if (ts.isStringLiteralLike(node) || ts.isTemplateLiteralToken(node)) strings.add(node.text);
      if (ts.isRegularExpressionLiteral(node))
        for (const text of regexSamples(node.text.slice(1, node.text.lastIndexOf('/')))) strings.add(text);
      if (ts.isNumericLiteral(node) || ts.isPrefixUnaryExpression(node) || ts.isBinaryExpression(node))
        numbers.add(evaluate(node));
      if (ts.isPropertyAccessExpression(node) && !(ts.isCallExpression(node.parent) && node.parent.expression === node))
        keys.add(node.name.text);
      if (ts.isBindingElement(node)) keys.add((node.propertyName ?? node.name).getText());
      // The keys of a table are the inputs that it knows.
      if (ts.isPropertyAssignment(node) && ts.isIdentifier(node.name) && followed.size > 0) strings.add(node.name.text);
      const constant = ts.isIdentifier(node) && !ts.isSourceFile(root) ? constantOf(node) : undefined;
      if (constant && !followed.has(constant) && followed.size < 20) {
        followed.add(constant);
        visit(constant);
      }
      node.forEachChild(visit);
    };
    visit(root);
    const words = [...strings].filter((text) => /^[A-Za-z_]\w*$/.test(text));
    return {
      strings: [...strings].filter((text) => text.length <= MAX_STRING),
      numbers: [...numbers].filter(Number.isFinite),
      keys: [...new Set([...keys, ...words])].filter((key) => /^[\w$]+$/.test(key) && key !== '__proto__'),
    };
  }

  return ({ file, span }) => {
    const sourceFile = syntax.sourceFile(file).compilerNode;
    const node = nodeAround(sourceFile, span);
    const isWhole = (each: ts.Node): boolean => ts.isStatement(each) || ts.isStatement(each.parent ?? each);
    return [ts.findAncestor(node, isWhole) ?? node, ts.findAncestor(node, isFunction) ?? sourceFile, sourceFile].map(
      (scope) => {
        if (!known.has(scope)) known.set(scope, read(scope));
        return known.get(scope)!;
      },
    );
  };
}

const SAMPLES = 12;
const CANDIDATES = [...'aeZ05_-. /:\n'];
const TOKEN =
  /\\(?:[pPu]\{[^}]*\}|k<[^>]*>|u[\da-fA-F]{4}|x[\da-fA-F]{2}|[^])|\[(?:\\[^]|[^\]\\])*\]|\((?:\?(?:<[=!]|<[^>]*>|[:=!]))?|\{\d+(?:,\d*)?\}\??|[*+?]\??|[^]/g;
const QUANTIFIER = /^(?:([*+?])|\{(\d+)(,?)(\d*)\})/;

/** Strings that match a regular expression, or come close. They are only parts for new inputs, so a miss does no harm. */
export function regexSamples(source: string): string[] {
  const random = seededRandom(source.length);
  const tokens = source.match(TOKEN) ?? [];
  return [...new Set(Array.from({ length: SAMPLES }, () => sample([...tokens], random)))];
}

/** Takes tokens up to the end of the current group. */
function sample(tokens: string[], random: Random): string {
  const alternatives = [''];
  for (let token = tokens.shift(); token !== undefined && token !== ')'; token = tokens.shift()) {
    if (token === '|') {
      alternatives.push('');
      continue;
    }
    const group = token.startsWith('(') ? sample(tokens, random) : undefined;
    const once = (): string =>
      group === undefined ? character(token, random) : /^\(\?<?[=!]/.test(token) ? '' : group;
    const count = QUANTIFIER.test(tokens[0] ?? '') ? repeats(tokens.shift()!, random) : 1;
    alternatives[alternatives.length - 1] += Array.from({ length: count }, once).join('');
  }
  return random.pick(alternatives);
}

function repeats(quantifier: string, random: Random): number {
  const [, sign, least, comma, most] = QUANTIFIER.exec(quantifier)!;
  if (sign) return random.pick({ '*': [0, 1, 2], '+': [1, 2, 3], '?': [0, 1] }[sign]!);
  return Math.min(64, random.pick([Number(least), comma ? Number(most || Number(least) + 1) : Number(least)]));
}

function character(token: string, random: Random): string {
  if (/^(\^|\$|\\[bBk1-9].*)$/.test(token)) return '';
  if (token.length === 1 && token !== '.') return token;
  const code = /^\\[ux]\{?([\da-fA-F]+)\}?$/.exec(token)?.[1];
  try {
    if (code) return String.fromCodePoint(Number.parseInt(code, 16));
    const pattern = new RegExp(token, /\\p/i.test(token) ? 'u' : '');
    const matching = [...token, ...CANDIDATES, '\t', '\r'].filter((candidate) => pattern.test(candidate));
    return matching.length > 0 ? random.pick(matching) : '';
  } catch {
    return '';
  }
}
