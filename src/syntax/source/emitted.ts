// Code as it runs: without types, comments, brackets, quotes and layout.
import { ts } from 'ts-morph';
import { isScaffolding } from './components.js';
import { hasModifier, unwrap } from './nodes.js';
import { isOutsideProduction } from './production-code.js';

const { SyntaxKind } = ts;

export interface Emitted {
  node: ts.Node;
  /** The node with its parentheses and type assertions. */
  outer: ts.Node;
  /** What it is, apart from its slots. */
  label: string;
  /** By the name of the node's property. A list may be empty. */
  slots: Map<string, Emitted | Emitted[]>;
  /** Equal for two nodes when they emit the same JavaScript. */
  code: string;
}

const SILENT_TOKENS = new Set([
  ...[SyntaxKind.PublicKeyword, SyntaxKind.PrivateKeyword, SyntaxKind.ProtectedKeyword, SyntaxKind.ReadonlyKeyword],
  ...[SyntaxKind.AbstractKeyword, SyntaxKind.OverrideKeyword, SyntaxKind.ExportKeyword, SyntaxKind.EndOfFileToken],
  ...[SyntaxKind.QuestionToken, SyntaxKind.ExclamationToken, SyntaxKind.ColonToken, SyntaxKind.EqualsGreaterThanToken],
  ...[
    SyntaxKind.TypeParameter,
    SyntaxKind.IndexSignature,
    SyntaxKind.SemicolonClassElement,
    SyntaxKind.JsxClosingElement,
  ],
]);
const TYPE_SLOTS = ['type', 'typeParameters', 'typeArguments'];
/** Properties by which the compiler points at a child a second time. */
const LINKS = ['nextContainer', 'externalModuleIndicator', 'commonJsModuleIndicator'];

/** Imports of names are left out too: the compiler drops those that only types use. */
function emitsNothing(node: ts.Node): boolean {
  if (SILENT_TOKENS.has(node.kind) || hasModifier(node, SyntaxKind.DeclareKeyword)) return true;
  // A component's markup is compared as text.
  if (ts.isSourceFile(node.parent) && isScaffolding(node)) return true;
  if (ts.isImportDeclaration(node)) return node.importClause !== undefined;
  if (ts.isExportDeclaration(node) || ts.isExportSpecifier(node) || ts.isImportEqualsDeclaration(node))
    return node.isTypeOnly;
  if (ts.isEmptyStatement(node)) return 'statements' in node.parent;
  if (ts.isHeritageClause(node)) return node.token === SyntaxKind.ImplementsKeyword;
  if (ts.isParameter(node)) return node.name.getText() === 'this';
  if (ts.isFunctionLike(node)) return !('body' in node && node.body);
  if (ts.isModuleDeclaration(node)) return !node.body || emitsNothing(node.body);
  if (ts.isModuleBlock(node)) return node.statements.every(emitsNothing);
  if (ts.isJsxText(node)) return jsxText(node) === '';
  if (ts.isJsxExpression(node)) return !node.expression;
  if (ts.isPropertyDeclaration(node)) return hasModifier(node, SyntaxKind.AbstractKeyword);
  return ts.isStatement(node) && isOutsideProduction(node);
}

function jsxText({ text }: ts.JsxText): string {
  return text
    .split(/[ \t]*[\r\n]+[ \t]*/)
    .filter(Boolean)
    .join(' ');
}

function isTagged(token: ts.TemplateLiteralToken): boolean {
  return ts.isTaggedTemplateExpression(ts.findAncestor(token, ts.isTemplateLiteral)!.parent);
}

function labelOf(node: ts.Node): string {
  const { parent } = node;
  const isKey = (parent as ts.NamedDeclaration | undefined)?.name === node;
  if (ts.isMemberName(node) || (isKey && ts.isLiteralExpression(node))) return `name ${JSON.stringify(node.text)}`;
  if (ts.isJsxText(node)) return `string ${JSON.stringify(jsxText(node))}`;
  // A tag can read how its template is spelt.
  if (ts.isTemplateLiteralToken(node) && isTagged(node)) return `${node.kind} ${node.getText().replaceAll('\r', '')}`;
  if (ts.isRegularExpressionLiteral(node)) return node.text.replace(/\w*$/, (flags) => [...flags].sort().join(''));
  if (ts.isStringLiteralLike(node)) return `string ${JSON.stringify(node.text)}`;
  if (ts.isLiteralExpression(node) || ts.isTemplateLiteralToken(node))
    return `${node.kind} ${JSON.stringify(node.text)}`;
  if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) return `${node.kind} ${node.operator}`;
  if (ts.isVariableDeclarationList(node)) return `${node.kind} ${node.flags & ts.NodeFlags.BlockScoped}`;
  if (ts.isJsxElement(node)) return `${node.kind} ${node.openingElement.tagName.getText()}`;
  if (ts.isExportAssignment(node)) return `${node.kind} ${node.isExportEquals ?? false}`;
  return `${node.kind}${ts.isOptionalChain(node) ? '?' : ''}${ts.isParameterPropertyDeclaration(node, parent) ? ' field' : ''}`;
}

/** Formatters move a space between a text and `{' '}`. */
function jsxChildrenCode(children: Emitted[]): string {
  return children
    .map(({ node, code }) => {
      if (ts.isJsxText(node)) return jsxText(node);
      const value = ts.isJsxExpression(node) ? node.expression : undefined;
      return value && ts.isStringLiteral(value) ? value.text : `{${code}}`;
    })
    .join('');
}

function slotCode(name: string, slot: Emitted | Emitted[], owner: ts.Node): string {
  if (Array.isArray(slot)) {
    if (slot.length === 0) return '';
    if (name === 'statements' && slot.length === 1 && ts.isBlock(slot[0]!.node))
      return slotCode(name, slot[0]!.slots.get(name)!, owner);
    return `${name}[${name === 'children' ? jsxChildrenCode(slot) : slot.map(({ code }) => code).join()}]`;
  }
  const isReturned = name === 'body' && ts.isArrowFunction(owner) && !ts.isBlock(slot.node);
  return `${name}:${isReturned ? `${SyntaxKind.ReturnStatement}(expression:${slot.code})` : slot.code}`;
}

const CHAINS = [SyntaxKind.AmpersandAmpersandToken, SyntaxKind.BarBarToken, SyntaxKind.QuestionQuestionToken];

/** Formatters write `a && (b && c)` without its brackets. */
function operandsOf(slots: Emitted['slots'], operator: ts.SyntaxKind): string[] {
  return [slots.get('left') as Emitted, slots.get('right') as Emitted].flatMap(({ node, slots: own, code }) =>
    ts.isBinaryExpression(node) && node.operatorToken.kind === operator ? operandsOf(own, operator) : code,
  );
}

/** `without` names a slot to leave out. */
export function codeOf({ node, label, slots }: Omit<Emitted, 'code'>, without?: string): string {
  const [only, ...others] = ts.isBlock(node) ? (slots.get('statements') as Emitted[]) : [];
  if (only && others.length === 0) return only.code;
  if (ts.isBinaryExpression(node) && CHAINS.includes(node.operatorToken.kind))
    return `${node.operatorToken.kind}(${operandsOf(slots, node.operatorToken.kind).join()})`;
  if (ts.isJsxExpression(node) && ts.isJsxAttribute(node.parent)) return (slots.get('expression') as Emitted).code;
  const parts = [...slots].map(([name, slot]) => (name === without ? '' : slotCode(name, slot, node)));
  return `${label}(${parts.filter(Boolean).join()})`;
}

export function emittedOf(outer: ts.Node): Emitted {
  const node = unwrap(outer as ts.Expression);
  const slots: Emitted['slots'] = new Map();
  const keys = ts.isToken(node) ? [] : Object.keys(node).filter((key) => !LINKS.includes(key));
  const nameOf = (child: unknown): string => keys.find((key) => node[key as keyof typeof node] === child)!;
  ts.forEachChild(
    node,
    (child) => {
      if (!TYPE_SLOTS.includes(nameOf(child)) && !emitsNothing(child)) slots.set(nameOf(child), emittedOf(child));
    },
    (list) => {
      if (!TYPE_SLOTS.includes(nameOf(list)))
        slots.set(nameOf(list), list.filter((each) => !emitsNothing(each)).map(emittedOf));
    },
  );
  const shape = { node, outer, label: labelOf(node), slots };
  return { ...shape, code: codeOf(shape) };
}

/** Parents come first. */
export function descendantsOf(roots: Emitted[], found: Emitted[] = []): Emitted[] {
  for (const root of roots) {
    found.push(root);
    descendantsOf([...root.slots.values()].flat(), found);
  }
  return found;
}
