import path from 'node:path';
import { ts } from 'ts-morph';
import { isSameAtBoundary, whyNeverRun, whyNoBoundary } from './impossible.js';
import { componentOf, isInMarkup, isVueMacro, renderingOf } from './components.js';
import { oneLine } from '../../model/shorten.js';
import type { Site, SourceFunction, Span } from '../../model/source.js';
import { stableHash } from '../../model/stable-hash.js';
import { conditionOf, guardOf, isAssertCall, operatorOf } from './conditions.js';
import {
  contains,
  dottedName,
  hasModifier,
  isFunction,
  isLoop,
  lineAt,
  occurrenceCounter,
  oncePer,
  spanOf,
  unwrap,
  withWrappers,
  type FunctionNode,
} from './nodes.js';
import { sideCodeReason, walkProductionCode } from './production-code.js';
import { sitesAt, type FoundSite } from './sites.js';

export interface OutlinedFunction {
  facts: Omit<SourceFunction, 'criticality'>;
  /** For a component, its file. */
  node: FunctionNode | ts.SourceFile;
  /** What runs when it is called. */
  body: ts.Node;
  decisions: number;
  validations: number;
}

/** A source's functions and sites with the nodes behind them, for those who mutate or instrument it. */
export interface Outline {
  functions: OutlinedFunction[];
  sites: { facts: Site; found: FoundSite }[];
  decisions: number;
}

function isDecision(node: ts.Node): boolean {
  return (
    conditionOf(node) !== undefined ||
    isLoop(node) ||
    ts.isCaseClause(node) ||
    ts.isCatchClause(node) ||
    /^(&&|\|\||\?\?)/.test(operatorOf(node))
  );
}

/** The innermost function around a span. */
export function functionAround({ functions }: Pick<Outline, 'functions'>, span: Span): OutlinedFunction | undefined {
  return functions.findLast(({ facts }) => contains(facts.span, span));
}

export const outlineOf = oncePer((sourceFile): Outline => {
  const file = sourceFile.fileName.slice(1);
  const outline: Outline = { functions: [], sites: [], decisions: 0 };
  const occurrence = occurrenceCounter();

  function addFunction(node: FunctionNode, name: string): void {
    const span = spanOf(node);
    const namesakes = occurrence(name);
    const id = `${file}#${name}${namesakes > 0 ? `~${namesakes + 1}` : ''}`;
    const lines = { line: lineAt(sourceFile, (node.name ?? node).getStart()), endLine: lineAt(sourceFile, span.end) };
    const facts = { id, name, file, ...lines, span, isPublic: publicFunctions(sourceFile).has(node) };
    outline.functions.push({ facts, node, body: node.body, decisions: 0, validations: 0 });
  }

  function addSite(found: FoundSite): void {
    const shown = found.shown ?? found.node;
    const span = spanOf(shown);
    // Vue's compiler takes the defaults of props out of the code, where no probe can follow.
    if (sideCodeReason(sourceFile, span) || isPropDefault(shown)) return;
    const functionId = functionAround(outline, span)?.facts.id ?? null;
    const text = oneLine(sourceFile.text.slice(span.start, span.end));
    const key = [functionId ?? file, found.kind, found.takenWhen, text].join('\0');
    const id = stableHash(key, occurrence(key)).slice(0, 12);
    if (found.kind === 'boundary' && (whyNoBoundary(found.node) || isSameAtBoundary(found.node))) return;
    if (whyNeverRun(sourceFile, spanOf(found.node))) return;
    outline.sites.push({
      found,
      facts: {
        id,
        kind: found.kind,
        file,
        line: lineAt(sourceFile, span.start),
        functionId,
        text,
        wanted: found.wanted,
      },
    });
  }

  const component = componentOf(sourceFile);
  if (component && !component.isStatic) {
    const name = path.posix.parse(file).name;
    const span = { start: 0, end: component.text.length };
    const place = { file, line: 1, endLine: lineAt(sourceFile, component.text.trimEnd().length), span };
    const facts = { id: `${file}#`, name, ...place, isPublic: true, isComponent: true } as const;
    outline.functions.push({ facts, node: sourceFile, body: renderingOf(sourceFile), decisions: 0, validations: 0 });
  }

  walkProductionCode(sourceFile, (node) => {
    if (ts.isToken(node)) return;
    const name = isFunction(node) && !isInMarkup(node) ? functionName(node) : undefined;
    if (name !== undefined) addFunction(node as FunctionNode, component ? name.replace(/^default\./, '') : name);
    sitesAt(node).forEach(addSite);
    const decides = isDecision(node);
    const validates = ts.isThrowStatement(node) || guardOf(node) !== null || isAssertCall(node);
    if ((!decides && !validates) || sideCodeReason(sourceFile, spanOf(node))) return;
    if (decides) outline.decisions += 1;
    const owner = functionAround(outline, spanOf(node));
    if (owner && decides) owner.decisions += 1;
    if (owner && validates) owner.validations += 1;
  });
  return outline;
});

function isPropDefault(node: ts.Node): boolean {
  return ts.isBindingElement(node) && isVueMacro(node.parent.parent);
}

function memberName(member: ts.NamedDeclaration): string {
  const own =
    member.name === undefined
      ? 'constructor'
      : ts.isStringLiteral(member.name)
        ? member.name.text
        : oneLine(member.name.getText(), 40);
  const owner =
    ts.isClassLike(member.parent) && member.parent.name ? member.parent.name.text : givenName(member.parent);
  return owner ? `${owner}.${own}` : own;
}

/** The name of the variable, member or export that holds a value. */
function givenName(value: ts.Node): string | undefined {
  const { parent } = withWrappers(value);
  if (ts.isVariableDeclaration(parent)) return ts.isIdentifier(parent.name) ? parent.name.text : undefined;
  if (ts.isPropertyAssignment(parent) || ts.isPropertyDeclaration(parent)) return memberName(parent);
  if (ts.isExportAssignment(parent)) return 'default';
  if (ts.isBinaryExpression(parent) && operatorOf(parent) === '=') {
    return dottedName(parent.left).replace(/^(module\.)?exports\.|^this\.|^\.|prototype\./g, '') || undefined;
  }
  // Outside any function, `const Row = memo(() => …)` is known as `Row`.
  return ts.isCallExpression(parent) && !ts.findAncestor(parent, isFunction) ? givenName(parent) : undefined;
}

/** Undefined for a callback inside another function, which counts as a part of that one. */
function functionName(node: FunctionNode): string | undefined {
  if (ts.isFunctionDeclaration(node)) return node.name?.text ?? 'default';
  if (!ts.isFunctionExpression(node) && !ts.isArrowFunction(node)) return memberName(node);
  const name = givenName(node) ?? node.name?.text;
  if (name !== undefined || ts.findAncestor(node.parent, isFunction)) return name;
  const { parent } = withWrappers(node);
  const callee = ts.isCallExpression(parent) ? dottedName(parent.expression).replace(/^\./, '') : '';
  return callee ? `${callee} callback` : 'anonymous';
}

const { SyntaxKind } = ts;

/** Calls that hand back the function, component or object they are given, with something added. */
const WRAPPER =
  /(^|\.)(memo|forwardRef|observer|memoize\w*|debounce|throttle|once|cache|curry|(with|wrap|bind)[A-Z]\w*)$|^Object\.(assign|freeze)$/;
const COMMONJS_EXPORT = /^(module\.exports|exports)(\.|$)/;

function isHidden(member: ts.ClassElement): boolean {
  return (
    hasModifier(member, SyntaxKind.PrivateKeyword) ||
    hasModifier(member, SyntaxKind.ProtectedKeyword) ||
    ts.isConstructorDeclaration(member) ||
    (member.name !== undefined && ts.isPrivateIdentifier(member.name)) ||
    ts.getJSDocPrivateTag(member) !== undefined
  );
}

/** What each top-level name stands for, including what is assigned to its members and its prototype. */
function valuesByName(statements: readonly ts.Statement[]): Map<string, ts.Node[]> {
  const values = new Map<string, ts.Node[]>();
  const add = (name: string, value: ts.Node): unknown => values.set(name, [...(values.get(name) ?? []), value]);
  for (const statement of statements) {
    if ((ts.isFunctionDeclaration(statement) || ts.isClassDeclaration(statement)) && statement.name)
      add(statement.name.text, statement);
    if (ts.isVariableStatement(statement)) {
      for (const { name, initializer } of statement.declarationList.declarations)
        if (ts.isIdentifier(name) && initializer) add(name.text, initializer);
    }
    const assignment = assignmentIn(statement);
    if (assignment && !/\._\w*$/.test(dottedName(assignment.left)))
      add(dottedName(assignment.left).split('.')[0]!, assignment.right);
  }
  return values;
}

export function assignmentIn(statement: ts.Node): ts.BinaryExpression | undefined {
  if (!ts.isExpressionStatement(statement)) return undefined;
  return ts.isBinaryExpression(statement.expression) && operatorOf(statement.expression) === '='
    ? statement.expression
    : undefined;
}

function exportedBy(statement: ts.Statement): readonly ts.Node[] {
  if (ts.isExportAssignment(statement)) return [statement.expression];
  if (ts.isExportDeclaration(statement)) {
    const { exportClause, moduleSpecifier, isTypeOnly } = statement;
    if (moduleSpecifier || isTypeOnly || !exportClause || !ts.isNamedExports(exportClause)) return [];
    return exportClause.elements
      .filter((element) => !element.isTypeOnly)
      .map((element) => element.propertyName ?? element.name);
  }
  const assignment = assignmentIn(statement);
  if (assignment) return COMMONJS_EXPORT.test(dottedName(assignment.left)) ? [assignment.right] : [];
  if (!hasModifier(statement, SyntaxKind.ExportKeyword)) return [];
  if (ts.isVariableStatement(statement)) return statement.declarationList.declarations.map(({ name }) => name);
  return ts.isFunctionDeclaration(statement) && statement.name ? [statement.name] : [statement];
}

/** The parts of an exported value that its users can reach. */
function offeredBy(node: ts.Node): readonly (ts.Node | undefined)[] {
  if (ts.isClassLike(node)) return node.members.filter((member) => !isHidden(member));
  if (ts.isObjectLiteralExpression(node)) return node.properties;
  if (ts.isPropertyAssignment(node) || ts.isPropertyDeclaration(node)) return [node.initializer];
  if (ts.isShorthandPropertyAssignment(node)) return [node.name];
  if (ts.isSpreadAssignment(node) || ts.isNewExpression(node)) return [node.expression];
  if (ts.isCallExpression(node)) return WRAPPER.test(dottedName(node.expression)) ? node.arguments : [];
  if (ts.isBinaryExpression(node)) return operatorOf(node) === '=' ? [node.right] : [];
  return ts.isExpression(node) && unwrap(node) !== node ? [unwrap(node)] : [];
}

function collect(statements: readonly ts.Statement[], found: Set<ts.Node>): void {
  const values = valuesByName(statements);
  const seen = new Set<ts.Node>();
  const follow = (node: ts.Node | undefined): void => {
    if (!node || seen.has(node)) return;
    seen.add(node);
    if (isFunction(node)) found.add(node);
    else if (ts.isIdentifier(node)) values.get(node.text)?.forEach(follow);
    else if (ts.isModuleDeclaration(node)) follow(node.body);
    else if (ts.isModuleBlock(node)) collect(node.statements, found);
    else offeredBy(node).forEach(follow);
  };
  statements.flatMap(exportedBy).forEach(follow);
}

/** Exported functions, and the public methods of exported classes and objects. */
export const publicFunctions = oncePer((sourceFile): ReadonlySet<ts.Node> => {
  const found = new Set<ts.Node>();
  // A component's options and the defaults of its props are parts of it, and nobody calls them from outside.
  const isPart = (statement: ts.Statement): boolean =>
    componentOf(statement) !== undefined &&
    (ts.isExportAssignment(statement) ||
      (ts.isVariableStatement(statement) && !!(statement.declarationList.flags & ts.NodeFlags.Let)));
  collect(
    sourceFile.statements.filter((statement) => !isPart(statement)),
    found,
  );
  return found;
});
