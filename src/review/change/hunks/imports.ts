// What a change does to a file's imports. The compiler drops those that only types use, so they are compared name by name.
import path from 'node:path';
import { ts } from 'ts-morph';
import { markupOf, namesInMarkup } from './markup.js';
import { componentOf, endOfScript, renderingOf } from '../../../syntax/source/components.js';
import type { TextEdit } from '../../../model/project.js';
import { descendantsOf, emittedOf, type Emitted } from '../../../syntax/source/emitted.js';
import { oncePer, spanOf } from '../../../syntax/source/nodes.js';
import type { Syntax } from '../../../syntax/syntax.js';
import { namesBoundBy } from './edits.js';
import type { Piece, Versions } from './pieces.js';

interface Binding {
  /** `*` for a namespace. */
  imported: string;
  specifier: string;
  declaration: ts.ImportDeclaration;
  node: ts.ImportSpecifier | ts.Identifier;
}

/** By their local names. */
function bindingsOf({ node }: Emitted): Map<string, Binding> {
  const bindings = new Map<string, Binding>();
  for (const declaration of (node as ts.SourceFile).statements.filter(ts.isImportDeclaration)) {
    const { name, namedBindings } = declaration.importClause ?? {};
    const { text: specifier } = declaration.moduleSpecifier as ts.StringLiteral;
    const add = (local: string, imported: string, at: Binding['node']): unknown =>
      bindings.set(local, { imported, specifier, declaration, node: at });
    if (name) add(name.text, 'default', name);
    if (namedBindings && ts.isNamespaceImport(namedBindings)) add(namedBindings.name.text, '*', namedBindings.name);
    else
      for (const each of namedBindings?.elements ?? [])
        add(each.name.text, (each.propertyName ?? each.name).text, each);
  }
  return bindings;
}

/** False when the new path only follows a file that has moved, or spells the old one in another way. */
export function leadsElsewhere(old: string, current: string, { file, was }: Versions, { project }: Syntax): boolean {
  const [from, to] = [project.resolveImport(was ?? file, old), project.resolveImport(file, current)];
  if (from !== null || to !== null) return from !== null && from !== to;
  return old.replace(/^node:/, '') !== current.replace(/^node:/, '');
}

export function importPieces(versions: Versions, syntax: Syntax): Piece[] {
  const { file, was, old, current } = versions;
  const { texts, resolveImport } = syntax.project;
  const within = current.node as ts.SourceFile;
  const [oldBindings, bindings] = [bindingsOf(old), bindingsOf(current)];
  const declared = within.statements.flatMap(namesBoundBy);
  const blank = {
    ...{ file, within, scope: within, before: [], after: [], written: [], marks: [], gone: [], fresh: [] },
    ...{ oldUses: new Set<string>(), newUses: new Set<string>() },
  };

  // The old code meant a global by it, or had forgotten the import.
  const supplied = [...bindings].flatMap(([local, { node }]): Piece[] => {
    const marks = oldBindings.has(local) || freeUses(old, local).length === 0 ? [] : usesOf(current, local);
    return marks.length > 0 ? [{ ...blank, role: 'edit', written: [node], marks, undo: setAside(current, local) }] : [];
  });

  const altered = [...oldBindings].flatMap(([local, before]): Piece[] => {
    const target = resolveImport(was ?? file, before.specifier);
    const isMoved = target !== null && path.posix.dirname(file) !== path.posix.dirname(was ?? file);
    const specifier = isMoved ? `./${path.posix.relative(path.posix.dirname(file), target)}` : before.specifier;
    const undo = [restored(local, { ...before, specifier }, within)];
    const piece = { ...blank, oldUses: new Set([before.imported]), undo };
    const after = bindings.get(local);
    if (!after && declared.includes(local)) return [];
    if (!after) {
      const marks = freeUses(current, local);
      return [
        {
          ...piece,
          role: marks[0] ? 'edit' : 'support',
          gone: [local],
          marks,
          written: marks.filter(ts.isIdentifier).slice(0, 1),
        },
      ];
    }

    const marks = usesOf(current, local);
    const isAnother =
      before.imported !== after.imported || leadsElsewhere(before.specifier, after.specifier, versions, syntax);
    // What its old module no longer offers has moved or been renamed.
    const isOffered =
      target === null || before.imported === '*' || texts[target]?.split(/[^\w$]+/).includes(before.imported);
    if (marks.length === 0 || !isAnother || !isOffered) return [];
    const written = [before.imported === after.imported ? after.declaration.moduleSpecifier : after.node];
    return [{ ...piece, role: 'edit', written, marks, undo: [...setAside(current, local), ...undo] }];
  });
  return [...supplied, ...altered];
}

/** Frees a name that the file imports. */
export function setAside(file: Emitted, local: string): TextEdit[] {
  const { node, imported } = bindingsOf(file).get(local) ?? {};
  if (!node) return [];
  return [{ ...spanOf(node), replacement: `${ts.isImportSpecifier(node) ? `${imported} as ` : ''}${local}$unused` }];
}

const nodesIn = oncePer((file) => descendantsOf([emittedOf(file)]).map(({ node }) => node));
const usedInMarkup = oncePer((file) => {
  const component = componentOf(file);
  return namesInMarkup(component ? markupOf(component) : '');
});
const boundIn = oncePer((file) => new Set(nodesIn(file).flatMap(namesBoundBy)));

function usesOf({ node: file }: Emitted, name: string): ts.Node[] {
  const sourceFile = file.getSourceFile();
  const uses = nodesIn(sourceFile).filter((node) => ts.isIdentifier(node) && node.text === name && !isKey(node));
  return usedInMarkup(sourceFile).has(name) ? [...uses, renderingOf(sourceFile)] : uses;
}

/** Where a file takes values from a module: the uses of the names that it imports, and its other ways to load it. */
export function usesOfModule(file: ts.SourceFile, isModule: (specifier: string) => boolean): ts.Node[] {
  const emitted = emittedOf(file);
  const named = [...bindingsOf(emitted)].flatMap(([local, { specifier }]) =>
    isModule(specifier) ? usesOf(emitted, local) : [],
  );
  const loads = nodesIn(file).filter((node) => ts.isStringLiteralLike(node) && isModule(node.text));
  return [...named, ...loads.map(({ parent }) => parent)];
}

/** None when the file declares the name anywhere, as it may then mean that one. */
export function freeUses(file: Emitted, name: string): ts.Node[] {
  return boundIn(file.node.getSourceFile()).has(name) ? [] : usesOf(file, name);
}

/** It does not read a variable. */
function isKey(name: ts.Identifier): boolean {
  const { parent } = name;
  if (ts.isExportSpecifier(parent)) return true;
  if (ts.isBindingElement(parent) && parent.propertyName === name) return true;
  if ('tagName' in parent && /^[a-z]/.test(name.text)) return true;
  return (parent as ts.NamedDeclaration).name === name && !ts.isShorthandPropertyAssignment(parent);
}

/** Imports are hoisted, so at the end of the file one moves no line. */
function restored(local: string, { imported, specifier, declaration }: Binding, file: ts.SourceFile): TextEdit {
  const end = endOfScript(file);
  const clause = imported === '*' ? `* as ${local}` : `{ ${imported} as ${local} }`;
  const attributes = declaration.attributes?.getText() ?? '';
  return { start: end, end, replacement: `\n;import ${clause} from ${JSON.stringify(specifier)} ${attributes};` };
}
