import type { Node, ParseResult } from 'oxc-parser';
import { EXPECT_MODULES, MOCK_OBJECTS, oneOf } from '../../frameworks/conventions.js';
import type { Project } from '../../model/project.js';
import { isComponent } from '../layout/names.js';
import { nodesIn, parse, scanImports, stringOf } from '../parse.js';

export interface Import {
  specifier: string;
  /** `dynamic` is `import()` or `require()`. A `mention` names a module in another call, such as one that mocks it. */
  kind: 'static' | 'type' | 're-export' | 'dynamic' | 'mention';
}

/** What the text of one file says about the modules that it needs. */
export interface Imports {
  /** In the order of the text. */
  imports: Import[];
  /** The modules that its comments import, in a JSDoc type or an example. */
  inComments: string[];
  /** False when it may load more: by a computed name, a glob or a worker, or in a part that could not be parsed. */
  isComplete: boolean;
}

const LOADS = /(^|\.)require$/;
const MENTIONS = /(^|\.)(require\.resolve|importActual|importMock|requireActual|mock|doMock)$/;
/** Building the tree costs several times the parse, and a text without these words has nothing more to find in it. */
const NEEDS_TREE =
  /\b(require|importActual|importMock|requireActual|mock|doMock|glob|(Shared)?Worker)\b|\bimport\s*\(|\{\s*\}\s*from\b/;
const IN_COMMENT = /\b(?:from|import|require)\s*\(?\s*['"]([^'"\n]+)['"]/g;

const MAKES_MOCK = new RegExp(String.raw`\b${oneOf(MOCK_OBJECTS)}\.(fn|mock|spyOn)\b`);
const TEST_LIBRARY = `(${oneOf(EXPECT_MODULES)}|@testing-library/[^'"]+|@playwright/test|@vue/test-utils|node:test|chai|sinon)`;
const IS_TEST_LIBRARY = new RegExp(`^${TEST_LIBRARY}$`);
const QUOTES_TEST_LIBRARY = new RegExp(`['"]${TEST_LIBRARY}['"]`);

const SCRIPT_BLOCK = /<script\b((?:"[^"]*"|'[^']*'|[^'">])*)>([^]*?)<\/script\s*>|^\uFEFF?\s*---([^]*?)\n---/g;

/** The last text read of each file, so that every step of a review shares one parse. */
const known = new Map<string, Imports & { text: string }>();

export function readImports(file: string, text: string): Imports {
  if (known.get(file)?.text !== text)
    known.set(file, { text, ...(isComponent(file) ? importsOfComponent(text) : importsOfScript(file, text)) });
  return known.get(file)!;
}

/** The project files that a file imports in this way. By default, in any way. */
export function importsOf(
  project: Pick<Project, 'texts' | 'resolveImport'>,
  file: string,
  way?: Import['kind'],
): string[] {
  const { imports } = readImports(file, project.texts[file] ?? '');
  const wanted = imports.filter(({ kind }) => way === undefined || kind === way);
  return [...new Set(wanted.flatMap(({ specifier }) => project.resolveImport(file, specifier) ?? []))];
}

/** The files that can be reached from `starts`, themselves included. */
export function reachable(starts: Iterable<string>, next: (file: string) => Iterable<string>): Set<string> {
  const seen = new Set(starts);
  for (const file of seen) for (const other of next(file)) seen.add(other);
  return seen;
}

/** Whether a file imports a test library or makes a mock. It is asked of bundles too, so the text is searched before it is parsed. */
export function usesTestLibrary(file: string, text: string): boolean {
  const isLibrary = ({ specifier, kind }: Import): boolean => kind === 'static' && IS_TEST_LIBRARY.test(specifier);
  const isMock = (node: Node): boolean => node.type === 'CallExpression' && MAKES_MOCK.test(dottedName(node.callee));
  const makesMock = ({ errors, program }: ParseResult): boolean => errors.length > 0 || nodesIn(program).some(isMock);
  return (
    (QUOTES_TEST_LIBRARY.test(text) && readImports(file, text).imports.some(isLibrary)) ||
    (MAKES_MOCK.test(text) && makesMock(parse(file, text)))
  );
}

/** Only the scripts are parsed, though markup and styles can import too. */
function importsOfComponent(text: string): Imports {
  const scripts = Array.from(text.matchAll(SCRIPT_BLOCK), ([, attributes = '', script, frontMatter]) =>
    importsOfScript(/\blang=["']?[jt]sx/.test(attributes) ? 'script.tsx' : 'script.ts', script ?? frontMatter!),
  );
  const markupImports = /\b(import|require)\s*[('"]|\bfrom\s+['"]/.test(text.replace(SCRIPT_BLOCK, ''));
  return {
    imports: scripts.flatMap(({ imports }) => imports),
    inComments: scripts.flatMap(({ inComments }) => inComments),
    isComplete: !markupImports && scripts.every(({ isComplete }) => isComplete),
  };
}

function importsOfScript(file: string, text: string): Imports {
  const parsed = parse(file, text);
  const found = declaredImports(parsed, text);
  let isComplete = parsed.errors.length === 0;
  for (const scanned of isComplete ? [] : scanImports(text))
    if (!found.some(({ specifier }) => specifier === scanned.specifier)) found.push({ ...scanned, kind: 'static' });
  for (const node of NEEDS_TREE.test(text) ? nodesIn(parsed.program) : []) {
    const [kind, name] = importAt(node) ?? [];
    const specifier = stringOf(name);
    if (kind && specifier) found.push({ specifier, kind, start: node.start });
    else if (kind === 'dynamic' || loadsUnnamed(node)) isComplete = false;
  }
  const imports = found.sort((a, b) => a.start - b.start).map(({ specifier, kind }) => ({ specifier, kind }));
  const inComments = parsed.comments.flatMap(({ value }) =>
    Array.from(value.matchAll(IN_COMMENT), (match) => match[1]!),
  );
  return { imports, inComments, isComplete };
}

function declaredImports({ module }: ParseResult, text: string): (Import & { start: number })[] {
  // `import { type A } from` still loads its module, and the parser's list does not tell it from `import type { A } from`.
  const isErased = (start: number): boolean =>
    /^\w+\s+type\b(?!\s*(,|from\s*['"]))/.test(text.slice(start, start + 80));
  const declared = (kind: Import['kind'], start: number, specifier: string): Import & { start: number } => ({
    specifier,
    kind: isErased(start) ? 'type' : kind,
    start,
  });
  return [
    ...module.staticImports.map(({ start, moduleRequest }) => declared('static', start, moduleRequest.value)),
    // The list also has an import whose name a later statement exports.
    ...module.staticExports.flatMap(({ start, entries: [first] }) =>
      first?.moduleRequest && text.startsWith('export', start)
        ? declared('re-export', start, first.moduleRequest.value)
        : [],
    ),
  ];
}

/** How a node imports, and the expression that names the module. */
function importAt(node: Node): [Import['kind'], Node | undefined] | undefined {
  if (node.type === 'ImportExpression') return ['dynamic', node.source];
  if (node.type === 'TSExternalModuleReference') return ['dynamic', node.expression];
  if (node.type === 'TSImportType') return ['type', node.source];
  // The parser's list lacks `export {} from`.
  if (node.type === 'ExportNamedDeclaration' && node.source && node.specifiers.length === 0)
    return ['re-export', node.source];
  if (node.type !== 'CallExpression') return undefined;
  const callee = dottedName(node.callee);
  if (LOADS.test(callee)) return ['dynamic', node.arguments[0]];
  return MENTIONS.test(callee) ? ['mention', node.arguments[0]] : undefined;
}

function loadsUnnamed(node: Node): boolean {
  if (node.type === 'NewExpression') return /^(Shared)?Worker$/.test(dottedName(node.callee));
  return node.type === 'CallExpression' && /^import\.meta\.glob$|\bimportActual$/.test(dottedName(node.callee));
}

/** Such as `require.resolve`. A part that is no name is left empty. */
function dottedName(node: Node): string {
  if (node.type === 'Identifier') return node.name;
  if (node.type === 'MetaProperty') return `${node.meta.name}.${node.property.name}`;
  return node.type === 'MemberExpression' && !node.computed ? `${dottedName(node.object)}.${node.property.name}` : '';
}
