// Cuts a test file into pieces, and tells which tests another version of it still has with all that they depend on.
import { ts } from 'ts-morph';
import { FRAMEWORKS } from '../../frameworks/conventions.js';
import type { LineRange } from '../../model/evidence.js';
import { lineAt } from '../../syntax/source/nodes.js';
import { isTypeOnly, keeps, leaf, shapeOf, type Shape } from './shape.js';
import { callChain, holds, isGroupCall, isSetUpCall, isTestCall, namesDeclaredBy } from './test-calls.js';

interface Piece {
  shape: Shape;
  lines: LineRange;
}

/** A file or a group of tests. */
interface Scope {
  outer?: Scope;
  /** What bears on each test in it: hooks, mocks, the group's options, and whatever is not plainly something else. */
  frame: Shape[];
  /** Imports and declarations, which bear on those that name them. */
  names: Map<string, Piece>;
}

interface Test extends Piece {
  scope: Scope;
  /** It is no plain test, but may declare some through a helper. */
  isIndirect?: boolean;
}

export interface Pieces {
  top: Scope;
  tests: Test[];
}

/** `moduleOf` gives one name to a module, however the two versions spell its path. */
export function piecesOf(sourceFile: ts.SourceFile, moduleOf: (specifier: string) => string): Pieces {
  const top: Scope = { frame: fileWide(sourceFile), names: new Map() };
  const tests: Test[] = [];
  const isDeclaration = (node: ts.Node): boolean =>
    ts.isCallExpression(node) && (isTestCall(node) || isGroupCall(node));
  const isUnused = (name: string): boolean => sourceFile.text.split(name).length <= 2;

  function cut(statement: ts.Statement, scope: Scope): void {
    if (isTypeOnly(statement)) return;
    const lines: LineRange = [lineAt(sourceFile, statement.getStart()), lineAt(sourceFile, statement.end)];
    if (ts.isImportDeclaration(statement) && statement.importClause) {
      const from = moduleOf((statement.moduleSpecifier as ts.StringLiteral).text);
      for (const [local, imported] of bindingsOf(statement.importClause))
        if (local !== imported || !FRAMEWORKS.some(({ name }) => name === from))
          scope.names.set(local, { shape: leaf(`${imported} of ${from}`), lines });
      return;
    }
    const names = namesDeclaredBy(statement);
    // A variable that nothing reads is there for what its value does.
    const isForEffect =
      ts.isVariableStatement(statement) &&
      !statement.modifiers &&
      names.every(isUnused) &&
      holds(statement, ts.isCallExpression);
    if (names.length > 0 && !isForEffect) {
      const shape = shapeOf(statement);
      for (const name of names) scope.names.set(name, { shape, lines });
      return;
    }
    const call =
      ts.isExpressionStatement(statement) && ts.isCallExpression(statement.expression) && statement.expression;
    if (call && isDeclaration(call) && callChain(call).some((word) => word === 'skip' || word === 'todo')) return;
    const body = call && isGroupCall(call) ? call.arguments.at(-1) : undefined;
    if (call && body && (ts.isArrowFunction(body) || ts.isFunctionExpression(body)) && ts.isBlock(body.body)) {
      // A group that is only a title adds nothing to its tests.
      const options = [...call.arguments.slice(1, -1), ...body.parameters];
      const head = ts.isIdentifier(call.expression) ? options : [call.expression, ...options];
      const inner: Scope = { outer: scope, frame: head.map((node) => shapeOf(node)), names: new Map() };
      for (const each of body.body.statements) cut(each, inner);
      return;
    }
    const isIndirect = !holds(statement, isDeclaration);
    const shape = shapeOf(statement, !isIndirect);
    tests.push({ shape, lines, scope, isIndirect });
    if (isIndirect) scope.frame.push(shape);
  }

  for (const statement of sourceFile.statements) cut(statement, top);
  return { top, tests };
}

/** Each local name with the name that it imports. */
function bindingsOf({ name, namedBindings: named }: ts.ImportClause): [string, string][] {
  const own: [string, string][] = name ? [[name.text, 'default']] : [];
  if (!named) return own;
  if (ts.isNamespaceImport(named)) return [...own, [named.name.text, '*']];
  return [
    ...own,
    ...named.elements.map((each): [string, string] => [each.name.text, (each.propertyName ?? each.name).text]),
  ];
}

/** What bears on every test wherever it stands: an `.only`, a hoisted mock, a spy that is set while the tests are collected. */
function fileWide(sourceFile: ts.SourceFile): Shape[] {
  const found = (sourceFile.text.match(/@\w+-environment.*/g) ?? []).map((note) => leaf(note));
  const visit = (node: ts.Node, isCollecting: boolean): void => {
    const chain = ts.isCallExpression(node) ? callChain(node) : [];
    const isHoisted = /^(mock|unmock|hoisted)$/.test(chain[1] ?? '');
    if (isSetUpCall(node) && (isCollecting || isHoisted)) return void found.push(shapeOf(node));
    const isFocus = ts.isPropertyAssignment(node) ? node.name.getText() === 'only' : chain.includes('only');
    if (isFocus) found.push(leaf('only'));
    const isPutOff = ts.isFunctionLike(node) && !(ts.isCallExpression(node.parent) && isGroupCall(node.parent));
    node.forEachChild((child) => visit(child, isCollecting && !isPutOff));
  };
  visit(sourceFile, true);
  return found;
}

/** The lines of the old tests that are gone or edited, or whose hooks, imports or variables are. */
export function editedTests(old: Pieces, current: Pieces): LineRange[] {
  return old.tests.flatMap((test) => {
    const used = namesUsed([test.shape, ...frameOf(test.scope)], test.scope);
    const isKept = current.tests.some(
      ({ shape, scope }) => keeps(test.shape, shape) && keepsScope(test.scope, scope, used),
    );
    if (isKept) return [];
    const helpers = test.isIndirect ? [...used].flatMap((name) => declarationsOf(name, test.scope)) : [];
    return [test, ...helpers].map(({ lines }) => lines);
  });
}

/** Whether a helper still has all that it had, and at most some new names. */
export function onlyGains(old: Pieces, current: Pieces): boolean {
  const used = namesUsed([...old.top.frame, ...[...old.top.names.values()].map(({ shape }) => shape)], old.top);
  const all = new Set([...used, ...old.top.names.keys()]);
  return keepsScope(old.top, current.top, all) && editedTests(old, current).length === 0;
}

function keepsScope(old: Scope, now: Scope, used: Set<string>): boolean {
  const keepsAll = (before: Shape[], after: Shape[]): boolean =>
    before.length === after.length && before.every((shape, at) => keeps(shape, after[at]!));
  const shapes = (name: string, scope: Scope): Shape[] => declarationsOf(name, scope).map(({ shape }) => shape);
  return (
    keepsAll(frameOf(old), frameOf(now)) && [...used].every((name) => keepsAll(shapes(name, old), shapes(name, now)))
  );
}

const frameOf = ({ outer, frame }: Scope): Shape[] => (outer ? [...frameOf(outer), ...frame] : frame);

function declarationsOf(name: string, { outer, names }: Scope): Piece[] {
  return [names.get(name) ?? [], outer ? declarationsOf(name, outer) : []].flat();
}

function namesUsed(shapes: Shape[], scope: Scope): Set<string> {
  const used = new Set(shapes.flatMap(({ words }) => [...words]));
  for (const name of used)
    for (const { shape } of declarationsOf(name, scope)) for (const word of shape.words) used.add(word);
  return used;
}
