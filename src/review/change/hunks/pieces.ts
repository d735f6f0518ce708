// Says of each edit of a change what it is: an edit of old code, new code, or what only keeps the two compiling.
import { ts } from 'ts-morph';
import { markupPieces } from './markup.js';
import type { TextEdit } from '../../../model/project.js';
import { codeOf, descendantsOf, emittedOf, type Emitted } from '../../../syntax/source/emitted.js';
import { dottedName, isFunction, unwrap } from '../../../syntax/source/nodes.js';
import { assignmentIn } from '../../../syntax/source/outline.js';
import type { Syntax } from '../../../syntax/syntax.js';
import { pairOff } from '../pair-off.js';
import { editsBetween, isDeclaration, namesBoundBy, type Edit } from './edits.js';
import { freeUses, importPieces, leadsElsewhere, setAside } from './imports.js';
import { hasEffect } from './initialisers.js';

/** A source as the base had it and as it is today. */
export interface Versions {
  file: string;
  /** Its path at the base; null when it is new. */
  was: string | null;
  old: Emitted;
  current: Emitted;
}

export interface Piece {
  file: string;
  /** A piece of `support` is no hunk: a removed or moved declaration, its new name, an export, the path of a moved file. */
  role: 'edit' | 'new' | 'support';
  before: Emitted[];
  after: Emitted[];
  /** Today's node that holds it. */
  within: ts.Node;
  /** Today's nodes that it wrote. */
  written: ts.Node[];
  /** Today's nodes of which one runs when it does. */
  marks: ts.Node[];
  undo: TextEdit[];
  /** The names that only the old code binds, and those that only the new does. A member is `.name`. */
  gone: string[];
  fresh: string[];
  /** Where they can be used. Without it, in any file. */
  scope?: ts.Node;
  oldUses: Set<string>;
  newUses: Set<string>;
}

/** `deleted` are the statements of the sources that the change deletes. */
export function piecesOf(versions: Versions[], deleted: Emitted[], syntax: Syntax): Piece[] {
  const pieces = versions.flatMap((each) => [
    ...editsBetween(each.old, each.current)
      .flatMap((edit) => oneByOne(edit, each))
      .map((edit) => pieceOf(edit, each, syntax)),
    ...importPieces(each, syntax),
    ...markupPieces(each, syntax),
  ]);
  const removed = [...deleted, ...pieces.flatMap(({ before, after }) => (after.length === 0 ? before : []))];
  const added = pieces.filter(({ role }) => role === 'new');
  const moved = pairOff(
    removed.filter((each) => isDefinition(each) || ts.isSourceFile(each.outer.parent)),
    added.flatMap(({ after }) => after),
    ({ code }) => code,
    anonymousCode,
  );
  for (const piece of added) if (moved.has(piece.after[0]!)) piece.role = 'support';
  const elsewhere = new Set([...moved.values()].map(({ code }) => code));
  const renames = new Set([...moved].map((pair) => pair.map(({ node }) => namesBoundBy(node)).join(' ')));
  for (const piece of pieces) if (renames.has(renameBy(piece))) piece.role = 'support';
  return pieces.map((piece) => {
    const [gone] = piece.before;
    if (piece.role !== 'support' || !gone || !isDeclaration(gone) || isExportOfNames(gone)) return piece;
    if (elsewhere.has(gone.code) || isBareField(gone)) return piece;
    return hasEffect(gone) ? { ...piece, role: 'edit' } : missed(piece, versions);
  });
}

/** The new name and the old, when a piece only puts one for the other. */
function renameBy({ before, after }: Piece): string {
  if (before.length !== 1 || after.length !== 1) return '';
  const [now, was] = [after[0]!.node, before[0]!.node];
  if (ts.isIdentifier(now) && ts.isIdentifier(was)) return `${now.text} ${was.text}`;
  if (!ts.isPropertyAccessExpression(now) || !ts.isPropertyAccessExpression(was)) return '';
  return codeOf(after[0]!, 'name') === codeOf(before[0]!, 'name') ? `.${now.name.text} .${was.name.text}` : '';
}

/** The language calls these by itself. */
const IMPLICIT = /^\.(toJSON|toString|valueOf|then)$/;

/** A declaration that is removed while its name is still used is an edit: the name now means something else. */
function missed(piece: Piece, versions: Versions[]): Piece {
  const { file, gone, within, undo } = piece;
  const { current } = versions.find((each) => each.file === file)!;
  if (ts.isClassLike(within)) {
    const name = gone[0]!;
    const isUsed =
      IMPLICIT.test(name) ||
      within
        .getText()
        .match(/\bthis\.[\w$]+/g)
        ?.includes(`this${name}`);
    return isUsed && !within.members.flatMap(namesBoundBy).includes(name) ? { ...piece, role: 'edit' } : piece;
  }
  const marks = gone.flatMap((name) => freeUses(current, name));
  const aside = gone.flatMap((name) => setAside(current, name));
  return marks.length > 0 ? { ...piece, role: 'edit', marks, undo: [...undo, ...aside] } : piece;
}

export function emptyFile(): Emitted {
  return emittedOf(ts.createSourceFile('', '', ts.ScriptTarget.Latest, true));
}

/** New definitions that stand side by side are each a place of their own. */
function oneByOne(edit: Edit, { was }: Versions): Edit[] {
  if (edit.before.length > 0 || (was !== null && !edit.after.some(isDefinition))) return [edit];
  return edit.after.map((each, index) => ({ ...edit, after: [each], at: each.node, undo: [edit.undo[index]!] }));
}

function pieceOf(edit: Edit, versions: Versions, syntax: Syntax): Piece {
  const { before, after, within, undo } = edit;
  const isWiring = [...before, ...after].every(isExportOfNames);
  const bound = (side: Emitted[]): string[] =>
    isWiring ? [...usesIn(side)] : side.flatMap(({ node }) => namesBoundBy(node));
  const [old, current] = [bound(before), bound(after)];
  return {
    ...{ file: versions.file, before, after, within, undo },
    role: isWiring ? roleOfWiring(edit, versions, syntax) : roleOf(edit, versions, syntax),
    written: after.map(({ outer }) => outer),
    marks: after.length === 0 ? marksOfRemoval(edit) : after.flatMap(({ node }) => marksOf(node)),
    gone: old.filter((name) => !current.includes(name)),
    fresh: current.filter((name) => !old.includes(name)),
    scope: ts.isClassLike(within) ? undefined : ts.findAncestor(within, isFunction),
    oldUses: usesIn(before),
    newUses: usesIn(after),
  };
}

/** An exported object may be a table that others look through. Only a key that comes or goes with its definition is no edit of it. */
function roleOfWiring(edit: Edit, versions: Versions, syntax: Syntax): Piece['role'] {
  const { before, after, within } = edit;
  if (before.length * after.length > 0) return roleOf(edit, versions, syntax);
  if (!ts.isObjectLiteralExpression(within)) return 'support';
  const [old, current] = [versions.old, versions.current].map(({ node }) =>
    (node as ts.SourceFile).statements.flatMap(namesBoundBy),
  );
  const comesOrGoes = (name: string): boolean => old!.includes(name) !== current!.includes(name);
  return [...before, ...after].every((key) => [...usesIn([key])].some(comesOrGoes)) ? 'support' : 'edit';
}

function roleOf({ before, after, within }: Edit, versions: Versions, syntax: Syntax): Piece['role'] {
  if ([...before, ...after].every(isBareField)) return 'support';
  if (before.length === 0) return versions.was === null || after.every(isDefinition) ? 'new' : 'edit';
  // Without its own member, a class falls back on that of its base.
  if (after.length === 0) return before.every(isDeclaration) && !extendsAnother(within) ? 'support' : 'edit';
  const [old, current] = [before[0]!.node, after[0]!.node];
  const isPath = ts.isStringLiteralLike(old) && ts.isStringLiteralLike(current) && namesModule(current);
  return isPath && !leadsElsewhere(old.text, current.text, versions, syntax) ? 'support' : 'edit';
}

function extendsAnother(node: ts.Node): boolean {
  return (
    ts.isClassLike(node) && (node.heritageClauses?.some(({ token }) => token === ts.SyntaxKind.ExtendsKeyword) ?? false)
  );
}

/** A field without a value only states a type. */
function isBareField({ node }: Emitted): boolean {
  return ts.isPropertyDeclaration(node) && !node.initializer && !ts.getDecorators(node);
}

function namesModule({ parent }: ts.Node): boolean {
  if (ts.isCallExpression(parent)) return /^(import|require)$/.test(dottedName(parent.expression));
  return ts.isImportDeclaration(parent) || ts.isExportDeclaration(parent) || ts.isExternalModuleReference(parent);
}

/** A declaration, or a function that is given to an object. */
function isDefinition(item: Emitted): boolean {
  const { node } = item;
  if (isDeclaration(item) || (ts.isObjectLiteralElementLike(node) && isFunction(node))) return true;
  const value = ts.isPropertyAssignment(node) ? node.initializer : assignmentIn(node)?.right;
  return value !== undefined && isFunction(unwrap(value));
}

/** It hands on or takes in what is defined elsewhere, in the words of either module system. */
function isExportOfNames({ node }: Emitted): boolean {
  const isName = (value: ts.Node | undefined): boolean => {
    if (!value) return false;
    if (ts.isObjectLiteralExpression(value)) return value.properties.every(isName);
    if (ts.isPropertyAssignment(value)) return isName(value.initializer);
    if (ts.isPropertyAccessExpression(value) || ts.isSpreadAssignment(value)) return isName(value.expression);
    if (ts.isCallExpression(value)) return dottedName(value.expression) === 'require';
    return ts.isIdentifier(value) || ts.isShorthandPropertyAssignment(value);
  };
  const statement = ts.findAncestor(node, ts.isStatement);
  if (!statement || !ts.isSourceFile(statement.parent)) return false;
  if (ts.isExportDeclaration(statement) || ts.isImportEqualsDeclaration(statement)) return true;
  if (ts.isExportAssignment(statement)) return isName(statement.expression);
  if (ts.isVariableStatement(statement))
    return statement.declarationList.declarations.every(
      ({ initializer }) => isName(initializer) && /^require\b/.test(initializer!.getText()),
    );
  const { left, right } = assignmentIn(statement) ?? {};
  return left !== undefined && /^(module\.)?exports\b/.test(dottedName(left)) && isName(right);
}

function parameterAround(node: ts.Node): ts.Node | undefined {
  return ts.findAncestor(node, (each) => (isFunction(each) && each !== node ? 'quit' : ts.isParameter(each)));
}

/** To define a function is not to run it, so what holds functions is reached when one of them is. */
function marksOf(node: ts.Node): ts.Node[] {
  const owner = parameterAround(node)?.parent ?? node;
  const isDefining = isFunction(owner) || ts.isClassElement(owner) || !ts.findAncestor(owner, isFunction);
  const bodies = isDefining ? bodiesIn(owner) : [];
  return bodies.length > 0 ? bodies : [(ts.isPropertyDeclaration(node) && node.initializer) || node];
}

function marksOfRemoval({ at, within }: Edit): ts.Node[] {
  return isFunction(within) || ts.isClassLike(within) || parameterAround(within) ? marksOf(within) : [at];
}

export function bodiesIn(node: ts.Node): ts.Node[] {
  if (isFunction(node)) return [node.body];
  const bodies: ts.Node[] = [];
  ts.forEachChild(node, (child) => void bodies.push(...bodiesIn(child)));
  return bodies;
}

function usesIn(side: Emitted[]): Set<string> {
  const names = descendantsOf(side).flatMap(({ node }) => {
    if (!ts.isMemberName(node)) return [];
    const { parent } = node;
    const isMember =
      ts.isPropertyAccessExpression(parent) || ts.isPropertyAssignment(parent) || ts.isClassElement(parent);
    return (isMember || ts.isMethodDeclaration(parent)) && (parent as ts.NamedDeclaration).name === node
      ? `.${node.text}`
      : node.text;
  });
  return new Set(names);
}

function anonymousCode({ node, code }: Emitted): string {
  return namesBoundBy(node).reduce((rest, name) => rest.replaceAll(`name "${name.replace(/^\./, '')}"`, ''), code);
}
