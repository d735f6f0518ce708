import { ts } from 'ts-morph';
import type { LogicKind } from '../../model/source.js';
import { isComponent, isDialect } from '../../project/layout/names.js';
import { nodesTooDeep, unlessTooDeep } from '../depth.js';
import { lineAt } from './nodes.js';
import { outlineOf } from './outline.js';

const SCRIPT = /(<script\b(?:[^>"']|"[^"]*"|'[^']*')*>)([^]*?)<\/script>/g;
const FRONT_MATTER = /^(\uFEFF?---\r?\n)([^]*?)\n---/g;
const MARKUP_DECISION = /\sv-(?:if|else-if|show|for)=|\{[#:](?:if|else if|each|await)\b/g;

/**
 * The logic of a component, or of a source with a syntax error, as far as a parser that reads past errors can tell.
 * It is good for weighing what a review leaves out, and for nothing finer.
 */
export function unreadLogic(file: string, text: string, isInScope: (line: number) => boolean): LogicKind[] {
  const [name, code] = isComponent(file)
    ? [`/${file}.ts`, isDialect(file) ? text : scriptOf(text)]
    : [`/${file}`, text];
  const sourceFile = parseShallow(name, code);
  if (!sourceFile) return ['function'];
  const touches = (start: number, end: number): boolean => {
    const first = lineAt(sourceFile, start);
    return Array.from({ length: lineAt(sourceFile, end) - first + 1 }, (_, index) => first + index).some(isInScope);
  };
  const { functions, sites } = outlineOf(sourceFile);
  const found = [
    ...functions
      .filter(({ facts: { span } }) => touches(span.start, span.end))
      .map(({ facts }): LogicKind => (facts.isPublic ? 'public-function' : 'function')),
    ...sites.filter(({ facts }) => isInScope(facts.line)).map(({ facts }) => facts.kind),
    ...(isComponent(file) ? [...text.matchAll(MARKUP_DECISION)] : [])
      .filter((match) => isInScope(lineAt(sourceFile, match.index + 1)))
      .flatMap((): LogicKind[] => ['branch', 'branch']),
  ];
  // Statements outside any function run too, as the body of the file.
  const hasBody = sourceFile.statements.some((each) => runs(each) && touches(each.getStart(), each.end));
  return found.length === 0 && hasBody ? ['function'] : found;
}

/** With blanks in place of what lies too deep. */
function parseShallow(name: string, code: string): ts.SourceFile | null {
  const parse = (text: string): ts.SourceFile | null =>
    unlessTooDeep(() => ts.createSourceFile(name, text, ts.ScriptTarget.ESNext, true));
  const whole = parse(code);
  const deep = whole ? nodesTooDeep(whole) : [];
  if (deep.length === 0) return whole;
  const letters = code.split('');
  for (const { pos, end } of deep) for (let at = pos; at < end; at++) if (letters[at] !== '\n') letters[at] = ' ';
  return parse(letters.join(''));
}

function runs(statement: ts.Statement): boolean {
  const declaresOnly = [
    ts.isImportDeclaration,
    ts.isExportDeclaration,
    ts.isTypeAliasDeclaration,
    ts.isInterfaceDeclaration,
  ];
  return !declaresOnly.some((is) => is(statement));
}

/** The scripts of a component, each at its own offset, with blanks in place of the rest. */
function scriptOf(text: string): string {
  let code = text.replace(/[^\r\n]/g, ' ');
  for (const { index, 1: opening = '', 2: script = '' } of [...text.matchAll(SCRIPT), ...text.matchAll(FRONT_MATTER)])
    code = code.slice(0, index + opening.length) + script + code.slice(index + opening.length + script.length);
  return code;
}
