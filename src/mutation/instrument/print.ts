import { ts } from 'ts-morph';
import type { TextEdit } from '../../model/project.js';
import { isScaffolding } from '../../syntax/source/components.js';
import { FALLBACK_PROBES_PATH, PROBES_GLOBAL } from '../../model/probes.js';
import { stableHash } from '../../model/stable-hash.js';
import { operatorOf } from '../../syntax/source/conditions.js';
import { isFunction, statementList } from '../../syntax/source/nodes.js';
import { inferredName, isAnonymousFunction, isPrologue } from './placement.js';
import { WATCHER_NAMES, type Additions, type ProbePlan } from './plan.js';
import { lacksSemicolon } from './single-line.js';

/** How the probes get into one file. Only a component needs more than the first. */
export interface Printing {
  accessorAt(node: ts.Node): string;
  /** In place of the probe at the file's start. */
  atTop?: TextEdit[];
  /** Has the last word on each node that is changed, and on `alsoChanged`. */
  finish?(node: ts.Node, code: string): string;
  alsoChanged?: ts.Node;
}

/** A wrapped function would lose the name that its place gives it; as a property's value it gets that name again. */
export function keepingName(code: string, value: ts.Node, place: ts.Node): string {
  const name = isAnonymousFunction(value) ? inferredName(place) : undefined;
  return typeof name === 'string' ? `{[${JSON.stringify(name)}]:${code}}[${JSON.stringify(name)}]` : code;
}

function counting({ reach, ticks }: Additions, probes: string): string {
  return (reach === undefined ? '' : `${probes}.c[${reach}]++;`) + (ticks ? `${probes}.tick();` : '');
}

function wrapExpression(
  node: ts.Node,
  inner: string,
  { reach, switches, watchers, comparison }: Additions,
  probes: string,
): string {
  let code = operatorOf(node) === ',' ? `(${inner})` : keepingName(inner, node, node);
  if (comparison !== undefined) code = `${probes}.compare(${comparison},"${operatorOf(node)}",${code})`;
  for (const { method, probe, extra } of watchers)
    code = `${probes}.${method}(${method === 'end' ? `${probes}.begin(${probe})` : probe},${code}${extra})`;
  if (switches.length > 0)
    code = `${switches.map(({ number, code }) => `${probes}.m===${number}?(${code}):`).join('')}(${code})`;
  if (reach !== undefined) return `(${probes}.c[${reach}]++,${code})`;
  return switches.length > 0 ? `(${code})` : code;
}

function wrapStatement(node: ts.Node, inner: string, added: Additions, probes: string): string {
  const code =
    counting(added, probes) +
    added.switches.map(({ number, code }) => `if(${probes}.m===${number}){${code}}else `).join('') +
    inner;
  return statementList(node.parent) ? code : `{${code}}`;
}

/** What goes at the start and the end of a list of statements. Directives, a shebang and a docblock stay first. */
function listSplices(node: ts.Node, added: Additions, probes: string): TextEdit[] {
  const statements = statementList(node) as ts.NodeArray<ts.Statement>;
  const takesDirectives = ts.isSourceFile(node) || isFunction(node.parent);
  const firstOther = statements.findIndex((each) => !takesDirectives || !isPrologue(each));
  const lastDirective = statements[(firstOther < 0 ? statements.length : firstOther) - 1];
  const start =
    lastDirective?.end ?? (ts.isSourceFile(node) ? (statements[0]?.getStart() ?? node.end) : statements.pos);
  const opening =
    (lastDirective ? ';' : ts.isSourceFile(node) && statements.length === 0 ? '\n' : '') + counting(added, probes);
  const insert = (at: number, replacement: string): TextEdit => ({ start: at, end: at, replacement });
  if (added.skips.length === 0) return [insert(start, opening)];
  const isOn = added.skips.map((number) => `${probes}.m===${number}`).join('||');
  if (takesDirectives) return [insert(start, `${opening}if(${isOn})return;`)];
  return [insert(start, `${opening}if(!(${isOn})){`), insert(statements.at(-1)?.end ?? start, '}')];
}

/** The file's text with the plan's additions. No line moves. */
export function print(sourceFile: ts.SourceFile, text: string, plan: ProbePlan, printing: Printing): string {
  const { accessorAt, atTop, finish, alsoChanged } = printing;
  const changed = new Set<ts.Node>();
  for (const start of [...plan.additions.keys(), ...(alsoChanged ? [alsoChanged] : [])])
    for (let node = start; node && !changed.has(node); node = node.parent) changed.add(node);

  function printNode(node: ts.Node): string {
    const added = plan.additions.get(node);
    const isList = statementList(node) !== undefined;
    const probes = `${accessorAt(node)}()`;
    const splices = node === sourceFile && atTop ? [...atTop] : added && isList ? listSplices(node, added, probes) : [];
    ts.forEachChild(node, (child) => {
      const isComparing = added?.comparison !== undefined && child === (node as ts.BinaryExpression).operatorToken;
      if (isComparing || (changed.has(child) && child !== sourceFile.endOfFileToken))
        splices.push({ start: child.getStart(), end: child.end, replacement: isComparing ? ',' : printChild(child) });
    });
    let position = node === sourceFile ? 0 : node.getStart();
    let code = '';
    for (const splice of splices.sort((a, b) => a.start - b.start || a.end - b.end)) {
      code += text.slice(position, splice.start) + splice.replacement;
      position = splice.end;
    }
    code += text.slice(position, node.end);
    if (isScaffolding(node)) return code;
    if (lacksSemicolon(node)) code += ';';
    // Without this, a statement that now opens with a parenthesis would call the line before it.
    if (ts.isExpressionStatement(node) && statementList(node.parent) && code.startsWith('(') && !added?.switches.length)
      code = `;${code}`;
    if (!added || isList) return code;
    return ts.isExpression(node) ? wrapExpression(node, code, added, probes) : wrapStatement(node, code, added, probes);
  }

  function printChild(node: ts.Node): string {
    const code = finish?.(node, printNode(node)) ?? printNode(node);
    return /[\w$]/.test(text.charAt(node.getStart() - 1)) && !isScaffolding(node) ? ` ${code}` : code;
  }

  return printNode(sourceFile);
}

/**
 * Unique to the file, since plain scripts share one scope. Svelte keeps names that start with `$` for itself, and the
 * factory of a module's mock may use only those that start with `mock`.
 */
export function accessorName(file: string, text: string): string {
  const name = `${/\bmock\s*[(<]/.test(text) ? 'mock' : '_'}${stableHash(file).slice(0, 6)}`;
  return text.includes(name) ? accessorName(name, text) : name;
}

const INERT = `{m:[],c:[],compare:(p,o,a,b)=>o=="<"?a<b:o=="<="?a<=b:o==">"?a>b:a>=b,${['begin', 'tick', ...WATCHER_NAMES].map((name) => `${name}:f`).join()}}`;
const LOAD = `(p=>g.process.getBuiltinModule("module").createRequire(p)(p))(${FALLBACK_PROBES_PATH})`;

/**
 * The function through which instrumented code reaches its probes. It is hoisted, so it can stand at the end of the
 * file and still serve a circular import. It keeps what it first found: a module left from an earlier trial keeps that trial's probes.
 */
export function accessorDeclaration(name: string, fileKey: string, declared: ReadonlySet<string>): string {
  const global = declared.has('globalThis') ? 'Function("return this")()' : 'globalThis';
  const probes = `g.${PROBES_GLOBAL}||g.process&&g.process.getBuiltinModule&&${LOAD}`;
  const find = `((g,f,r=${probes})=>r?r.of("${fileKey}"):${INERT})(${global},(p,v)=>v)`;
  return `function ${name}(){return ${name}.p||(${name}.p=${find})}`;
}
