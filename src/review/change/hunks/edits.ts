// Compares two versions of one file, as the JavaScript that they emit.
import { diffArrays } from 'diff';
import { ts } from 'ts-morph';
import { componentOf, endOfScript, isScaffolding } from '../../../syntax/source/components.js';
import type { TextEdit } from '../../../model/project.js';
import { boundNames } from '../../../mutation/instrument/bindings.js';
import type { Emitted } from '../../../syntax/source/emitted.js';
import { hasModifier, spanOf } from '../../../syntax/source/nodes.js';
import { pairOff } from '../pair-off.js';
import { reordered } from './initialisers.js';
import { differOnlyInLocals } from './local-names.js';

/** Neighbouring nodes that took the place of others. Either side may be empty. */
export interface Edit {
  before: Emitted[];
  after: Emitted[];
  /** Today's node that holds it. */
  within: ts.Node;
  /** Today's first node of it or, where code was only removed, its neighbour. */
  at: ts.Node;
  /** Puts `before` back into today's text. */
  undo: TextEdit[];
}

type Slot = Emitted | Emitted[];

/** Past this many differences a list counts as rewritten; the comparison is quadratic in them. */
const MAX_DIFFERENCES = 2000;

/** The lists whose items can come and go, with what stands between two of them. */
const SEPARATORS: Record<string, string | undefined> = {
  ...{ statements: '\n', members: '\n', clauses: '\n', children: '' },
  ...{ arguments: ',', parameters: ',', elements: ',', properties: ',' },
};

/** Today's list, in which an edit has to find its place. */
interface List {
  owner: ts.Node;
  nodes: ts.NodeArray<ts.Node>;
  separator: string;
}

export function editsBetween(before: Emitted, after: Emitted): Edit[] {
  if (before.code === after.code || differOnlyInLocals(before, after)) return [];
  return (
    (wraps(before, after) || wraps(after, before) ? null : editsWithin(before, after)) ?? [replaced(before, after)]
  );
}

/** As when an `else if` is put before another: part by part, everything would seem to differ. */
function wraps(outer: Emitted, inner: Emitted): boolean {
  return [...outer.slots.values()].flat().some(({ code }) => code === inner.code);
}

/** Null when the two differ in more than their parts can be made to. */
function editsWithin(before: Emitted, after: Emitted): Edit[] | null {
  if (before.label !== after.label) return null;
  const edits: Edit[] = [];
  for (const name of new Set([...before.slots.keys(), ...after.slots.keys()])) {
    const [old = [], current = []] = [before.slots.get(name), after.slots.get(name)];
    if (codeIn(old) === codeIn(current)) continue;
    const found = editsOfSlot(name, old, current, after.node);
    if (!found) return null;
    edits.push(...found);
  }
  return edits;
}

function editsOfSlot(name: string, old: Slot, current: Slot, owner: ts.Node): Edit[] | null {
  if (Array.isArray(current)) return Array.isArray(old) ? editsOfList(name, old, current, owner) : null;
  if (!Array.isArray(old)) return standsAlone(name, current) ? editsBetween(old, current) : null;
  if (!ts.isIfStatement(owner)) return null;
  const undo = [{ ...placeOf(current), replacement: '{}' }];
  return [{ before: [], after: [current], within: owner, at: current.node, undo }];
}

function codeIn(slot: Slot): string {
  return Array.isArray(slot) ? slot.map(({ code }) => code).join('\0') : slot.code;
}

/** An operator decides how its operands are read, and a name is what its declaration is about. */
function standsAlone(slot: string, { node }: Emitted): boolean {
  return slot !== 'name' && (!ts.isToken(node) || ts.isExpression(node));
}

function textOf({ outer }: Emitted): string {
  const text = ts.isJsxText(outer) ? outer.text : outer.getText();
  return (ts.isClassElement(outer) && ts.isClassLike(outer.parent)) ||
    (ts.isStatement(outer) && 'statements' in outer.parent)
    ? `;${text};`
    : text;
}

function placeOf({ outer }: Emitted): { start: number; end: number } {
  return ts.isJsxText(outer) ? { start: outer.pos, end: outer.end } : spanOf(outer);
}

function replaced(before: Emitted, after: Emitted): Edit {
  const { outer } = before;
  const isArm = ts.isStatement(outer) && !ts.isBlock(outer) && !('statements' in outer.parent);
  const replacement = isArm ? `{${textOf(before)}}` : ts.isExpression(outer) ? ` ${textOf(before)} ` : textOf(before);
  const undo = [{ ...placeOf(after), replacement }];
  return { before: [before], after: [after], within: after.outer.parent, at: after.node, undo };
}

function editsOfList(name: string, old: Emitted[], current: Emitted[], owner: ts.Node): Edit[] | null {
  const nodes = Reflect.get(owner, name) as ts.NodeArray<ts.Node> | undefined;
  const separator = ts.isEnumDeclaration(owner) ? ',' : ts.isJsxAttributes(owner) ? ' ' : SEPARATORS[name];
  const lacksBrackets =
    name === 'parameters' && !owner.getChildren().some(({ kind }) => kind === ts.SyntaxKind.OpenParenToken);
  if (!nodes || lacksBrackets) return null;
  if (separator === undefined) {
    const isAligned = old.length === current.length && current.every((each) => standsAlone(name, each));
    return isAligned ? current.flatMap((each, index) => editsBetween(old[index]!, each)) : null;
  }
  const list = { owner, nodes, separator };
  // Declarations are known by their names, wherever they have moved in the list.
  const [oldNamed, named] = [old.filter(isDeclaration), current.filter(isDeclaration)];
  const namesakes = pairOff(oldNamed, named, ({ code }) => code, signatureOf);
  const kept = new Set(namesakes.values());
  const others = [old, current].map((side) => side.filter((each) => !isDeclaration(each))) as [Emitted[], Emitted[]];
  const moved = reordered(old, current, namesakes);
  const putBack = (gone: Emitted): Edit => {
    const later = new Set(old.slice(old.indexOf(gone)).map(({ code }) => code));
    const next = current.find((each) => !moved.includes(each) && later.has((namesakes.get(each) ?? each).code));
    return spliced(list, [gone], [], next);
  };
  return [
    ...named.flatMap((each) => {
      const was = namesakes.get(each);
      if (was && !moved.includes(each)) return editsBetween(was, each);
      const added = spliced(list, [], [each]);
      return was ? { ...added, before: [was], undo: [...added.undo, ...putBack(was).undo] } : added;
    }),
    ...oldNamed.filter((each) => !kept.has(each)).map(putBack),
    ...aligned(list, ...others, undefined, [({ code }) => code, headOf]),
  ];
}

/** Matches what has the same first key, then tries the next key on each stretch that is left. */
function aligned(
  list: List,
  old: Emitted[],
  current: Emitted[],
  next: Emitted | undefined,
  [keyOf, ...looser]: ((item: Emitted) => string)[],
): Edit[] {
  if (old.length + current.length === 0) return [];
  if (!keyOf) {
    const isPaired = old.length === current.length && current.every(({ node }, at) => node.kind === old[at]!.node.kind);
    return isPaired ? current.flatMap((each, at) => editsBetween(old[at]!, each)) : [spliced(list, old, current, next)];
  }
  const edits: Edit[] = [];
  let [oldAt, at, oldFrom, from] = [0, 0, 0, 0];
  const endStretch = (): unknown =>
    edits.push(...aligned(list, old.slice(oldFrom, oldAt), current.slice(from, at), current[at] ?? next, looser));
  const parts = diffArrays(old.map(keyOf), current.map(keyOf), { maxEditLength: MAX_DIFFERENCES }) ?? [];
  for (const { added, removed, count } of parts) {
    if (added) at += count;
    else if (removed) oldAt += count;
    else {
      endStretch();
      for (let step = 0; step < count; step++) edits.push(...editsBetween(old[oldAt++]!, current[at++]!));
      [oldFrom, from] = [oldAt, at];
    }
  }
  [oldAt, at] = [old.length, current.length];
  endStretch();
  return edits;
}

/** What an item still shares with its edited form: a name, a condition, the function that it calls. */
function headOf({ node, slots, code }: Emitted): string {
  const names = namesBoundBy(node);
  if (names.length > 0 || ts.isReturnStatement(node) || ts.isTryStatement(node)) return `${node.kind} ${names.join()}`;
  const head = (slots.get('name') ?? slots.get('left') ?? slots.get('expression')) as Emitted | undefined;
  if (!head) return code;
  return `${node.kind} ${ts.isExpressionStatement(node) ? headOf(head) : head.code}`;
}

function spliced({ owner, nodes, separator }: List, before: Emitted[], after: Emitted[], next?: Emitted): Edit {
  const text = before.map(textOf).join(separator);
  const neighbour = 'statements' in owner ? (next?.node ?? nodes.findLast((node) => !isScaffolding(node))) : undefined;
  const at = after[0]?.node ?? neighbour ?? owner;
  if (after.length === 0) {
    const end = ts.isSourceFile(owner) && componentOf(owner) ? endOfScript(owner) : nodes.end;
    const start = next ? placeOf(next).start : end;
    const opening = !next && nodes.length > 0 && !nodes.hasTrailingComma ? separator : '';
    const replacement = next ? text + separator : `${opening || separator.replace(',', '')}${text}`;
    return { before, after, within: owner, at, undo: [{ start, end: start, replacement }] };
  }
  const undo = after.map((each, index) => {
    if (index === after.length - 1 && before.length > 0) return { ...placeOf(each), replacement: text };
    if (separator !== ',') return { ...placeOf(each), replacement: ts.isStatement(each.outer) ? ';' : '' };
    return { start: placeOf(each).start, end: nodes[nodes.indexOf(each.outer) + 1]?.pos ?? nodes.end, replacement: '' };
  });
  return { before, after, within: owner, at, undo };
}

/** The variables, functions and classes that a node brings into its scope. A member of a class is `.name`. */
export function namesBoundBy(node: ts.Node): string[] {
  if (ts.isVariableStatement(node)) return namesBoundBy(node.declarationList);
  if (ts.isVariableDeclarationList(node)) return node.declarations.flatMap(namesBoundBy);
  if (ts.isVariableDeclaration(node) || ts.isParameter(node) || ts.isBindingElement(node)) return boundNames(node.name);
  if (ts.isClassElement(node) && ts.isClassLike(node.parent))
    return node.name && ts.isMemberName(node.name) ? [`.${node.name.text}`] : [];
  const { name } = node as ts.DeclarationStatement;
  return ts.isDeclarationStatement(node) && name && ts.isIdentifier(name) ? [name.text] : [];
}

/** It does its work when it is used, not where it stands. */
export function isDeclaration({ node }: Emitted): boolean {
  const isLocal = ts.isVariableStatement(node) && !ts.isSourceFile(node.parent) && !ts.isModuleBlock(node.parent);
  return !isLocal && (ts.isStatement(node) || ts.isClassElement(node)) && namesBoundBy(node).length > 0;
}

function signatureOf({ node }: Emitted): string {
  return `${namesBoundBy(node).join()} ${ts.isSetAccessor(node)} ${hasModifier(node, ts.SyntaxKind.StaticKeyword)}`;
}
