// Finding a project's files needs a parser long before ts-morph, which takes most of a second to load.
import { createRequire } from 'node:module';
import path from 'node:path';
import * as Oxc from 'oxc-parser';
import type * as TsMorph from 'ts-morph';

const load = createRequire(import.meta.url);

/** The parser is native code, and far enough beyond this depth it takes the whole process down. */
const MOST_DEPTH = 6000;
const NESTING =
  /\/\/.*|\/\*[^]*?\*\/|'[^'\n]*'|"[^"\n]*"|(\|\||&&|[-+*.?]|\belse\b)|([([{])|([)\]}])|(,|;(?!\s*else\b))/g;

/** An estimate: each operator of a chain is a level, and each open bracket costs two. */
function mayOverflow(text: string): boolean {
  const opened: number[] = [];
  let depth = 0;
  for (const [, operator, opening, closing, separator] of 2 * text.length > MOST_DEPTH ? text.matchAll(NESTING) : []) {
    if (operator) depth++;
    else if (opening) opened.push((depth += 2));
    else if (closing) depth = (opened.pop() ?? 2) - 2;
    else if (separator) depth = opened.at(-1) ?? 0;
    if (depth > MOST_DEPTH) return true;
  }
  return false;
}

/** The ending of `file` names the dialect. After a syntax error the tree is empty, but the imports above the error are listed. Code that nests too deeply is one error. */
export function parse(file: string, text: string): Oxc.ParseResult {
  const lang = /\.[cm]?ts$/.test(file) ? 'ts' : file.endsWith('.tsx') ? 'tsx' : 'jsx';
  return Oxc.parseSync(file, mayOverflow(text) ? '(' : text, {
    lang,
    sourceType: file.endsWith('.cjs') ? 'commonjs' : 'unambiguous',
    preserveParens: false,
  });
}

/** The modules that a text names, by its tokens alone. It is for dialects that the parser refuses, such as Flow. */
export function scanImports(text: string): { specifier: string; start: number }[] {
  const { ts } = load('ts-morph') as typeof TsMorph;
  return ts
    .preProcessFile(text, true, true)
    .importedFiles.map(({ fileName, pos }) => ({ specifier: fileName, start: pos }));
}

/** Whether `tsc` with these arguments, run in `dir`, writes no code. A config that cannot be read may. */
export function emitsNothing(args: string[], dir: string): boolean {
  const { ts } = load('ts-morph') as typeof TsMorph;
  const { options, errors } = ts.parseCommandLine(args);
  // `--build` is such an error. It also builds the projects that the config refers to.
  if (errors.length > 0) return false;
  const project = path.resolve(dir, options.project ?? '.');
  const config = project.endsWith('.json') ? project : path.join(project, 'tsconfig.json');
  const host = { ...ts.sys, readDirectory: () => [], onUnRecoverableConfigFileDiagnostic: () => {} };
  const { noEmit, emitDeclarationOnly } =
    ts.getParsedCommandLineOfConfigFile(config, options, host)?.options ?? options;
  return Boolean(noEmit || emitDeclarationOnly);
}

/** A node and all below it, parents first. It does not recurse, since generated code can nest very deeply. */
export function nodesIn(root: Oxc.Node): Oxc.Node[] {
  const nodes: Oxc.Node[] = [];
  const waiting = [root];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    nodes.push(node);
    const fields = node as unknown as Record<string, Oxc.Node | (Oxc.Node | null)[] | null>;
    const children = (Oxc.visitorKeys[node.type] ?? []).flatMap((key) => fields[key]);
    for (const child of children.reverse()) if (child) waiting.push(child);
  }
  return nodes;
}

/** The value of a string, or of a template with nothing computed in it. */
export function stringOf(node: Oxc.Node | null | undefined): string | undefined {
  if (node?.type === 'TSAsExpression') return stringOf(node.expression);
  if (node?.type === 'Literal') return typeof node.value === 'string' ? node.value : undefined;
  const isFixed = node?.type === 'TemplateLiteral' && node.expressions.length === 0;
  return isFixed ? (node.quasis[0]!.value.cooked ?? undefined) : undefined;
}
