import { ts } from 'ts-morph';
import { generatedReason } from '../../../project/layout/generated.js';
import { loadedBy } from '../bindings.js';
import { functionIn, valueOf } from '../declarations.js';
import { Origin, originWithout } from '../flow.js';
import { oncePer } from '../../source/nodes.js';
import { isAccess, isReference, nameOf, stringOf, unwrap } from '../nodes.js';
import type { Reader } from '../reader.js';
import type { TracedTest } from '../traced-test.js';
import { filesNamedBy } from './file-paths.js';

/** With these, a path may lead somewhere else than to the project's own file, or the test may have had it written. */
const MOVES_OR_WRITES = /\bchdir\b|memfs|mock-fs|[mM]ock\(['"](node:)?fs\b|child_process|execa|\bwriteFile/;
const WRITES = /\b(write|output|append|copy)File|createWriteStream/;
const LISTS_FILES = /^(readdir|glob|stat|exists)(Sync)?$/;

const writesFiles = oncePer(({ syntax: { project } }: Reader) =>
  project.sources.some((file) => WRITES.test(project.texts[file]!)),
);

function isHandWrittenSource({ syntax: { project } }: Reader, file: string | null): boolean {
  return file !== null && project.sources.includes(file) && !generatedReason(file, project.texts[file]!);
}

function importedFile({ syntax }: Reader, from: ts.Node, specifier: string): string | null {
  return syntax.project.resolveImport(syntax.pathOf(from.getSourceFile()), specifier.replace(/\?.*/, ''));
}

/** In a project that writes files, a source that the test does not import may be the output under test. */
function mayBeOutput({ reader, outline }: TracedTest, file: string): boolean {
  const imports = outline.file.statements.filter(ts.isImportDeclaration);
  return (
    writesFiles(reader) && !imports.some((each) => importedFile(reader, each, nameOf(each.moduleSpecifier)) === file)
  );
}

/** The path of the file that the node reads. */
function pathReadBy({ reader }: TracedTest, node: ts.Node): ts.Node | undefined {
  if (!ts.isCallExpression(node) || !/^readFile(Sync)?$/.test(nameOf(node.expression))) return undefined;
  return reader.bindings.ofPath(node.expression)?.kind === 'production' ? undefined : node.arguments[0];
}

function readsSourceFile(traced: TracedTest, node: ts.Node): boolean {
  const path = pathReadBy(traced, node);
  if (!path || MOVES_OR_WRITES.test(traced.outline.file.text) || MOVES_OR_WRITES.test(node.getSourceFile().text))
    return false;
  const files = filesNamedBy(traced, path);
  return (
    files.length > 0 && files.every((file) => isHandWrittenSource(traced.reader, file) && !mayBeOutput(traced, file))
  );
}

function importsRawSource({ reader }: TracedTest, node: ts.Node): boolean {
  let specifier = loadedBy(node);
  if (isReference(node) && reader.bindings.of(node).kind === 'production') {
    const declaration = reader.checker.getSymbolAtLocation(node)?.declarations?.[0];
    const imported = ts.findAncestor(declaration, ts.isImportDeclaration);
    const loaded = ts.findAncestor(declaration, ts.isVariableDeclaration);
    specifier = imported ? stringOf(imported.moduleSpecifier) : loadedBy(loaded?.initializer);
  }
  return (
    specifier !== undefined &&
    /[?&]raw\b/.test(specifier) &&
    isHandWrittenSource(reader, importedFile(reader, node, specifier))
  );
}

/** What the node turns into a string: `x.toString()`, `String(x)`, `toString.call(x)` or `${x}`. */
function stringified(node: ts.Node): ts.Node | undefined {
  if (ts.isTemplateSpan(node)) return ts.isTaggedTemplateExpression(node.parent.parent) ? undefined : node.expression;
  if (!ts.isCallExpression(node)) return undefined;
  const callee = unwrap(node.expression);
  if (['String', 'Function.prototype.toString.call'].includes(callee.getText())) return node.arguments[0];
  return isAccess(callee) && nameOf(callee) === 'toString' ? callee.expression : undefined;
}

/** A function that production code made at run time, or gave a `toString` of its own, is a result like any other. */
function printsFunction({ reader }: TracedTest, node: ts.Node): boolean {
  const printed = stringified(node);
  if (!printed) return false;
  const value = valueOf(reader, printed);
  const isMethod = isAccess(value) && isAccess(value.expression) && nameOf(value.expression) === 'prototype';
  const binding = reader.bindings.ofPath(isMethod ? (value.expression as ts.AccessExpression).expression : value);
  if (binding?.kind !== 'production' || !binding.node) return false;
  const { text } = binding.node.getSourceFile();
  if (/\.toString\s*=|static\s+toString\b/.test(text)) return false;
  if (!ts.isClassDeclaration(binding.node)) return !isMethod && functionIn(binding.node) !== undefined;
  return (
    !isMethod ||
    binding.node.members.some((each) => ts.isMethodDeclaration(each) && nameOf(each.name) === nameOf(value))
  );
}

/** Whether all that these expressions have from production code is its text. */
export function looksOnlyAtSource(traced: TracedTest, sides: ts.Node[]): boolean {
  let [readsText, runsText] = [false, false];
  const origin = originWithout(traced, sides, (node) => {
    runsText ||= isReference(node) && node.text === 'Function';
    const isText = readsSourceFile(traced, node) || importsRawSource(traced, node) || printsFunction(traced, node);
    readsText ||= isText;
    return isText;
  });
  return readsText && !runsText && origin === Origin.test;
}

/** Where all that these expressions have from production code is read from disk: the paths, or none if one is unknown. */
export function filesReadBy(traced: TracedTest, sides: ts.Node[]): string[] | undefined {
  const paths: string[][] = [];
  let runsText = false;
  const origin = originWithout(traced, sides, (node) => {
    runsText ||= isReference(node) && node.text === 'Function';
    const path = pathReadBy(traced, node);
    if (path) paths.push(filesNamedBy(traced, path));
    return path !== undefined || (ts.isCallExpression(node) && LISTS_FILES.test(nameOf(node.expression)));
  });
  if (paths.length === 0 || runsText || origin !== Origin.test) return undefined;
  return paths.some(({ length }) => length === 0) ? [] : paths.flat();
}
