import { ts } from 'ts-morph';
import { oneLine } from '../../model/shorten.js';
import type { Site, SourceFunction, Span } from '../../model/source.js';
import { stableHash } from '../../model/stable-hash.js';
import { conditionOf, guardOf, isAssertCall, operatorOf } from './conditions.js';
import {
  contains,
  dottedName,
  isFunction,
  isLoop,
  lineAt,
  occurrenceCounter,
  perFile,
  spanOf,
  withWrappers,
  type FunctionNode,
} from './nodes.js';
import { walkProductionCode } from './production-code.js';
import { publicFunctions } from './public-functions.js';
import { sideCodeReason } from './side-code.js';
import { sitesAt, type FoundSite } from './sites.js';

export interface OutlinedFunction {
  facts: Omit<SourceFunction, 'criticality'>;
  node: FunctionNode;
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

export const outlineOf = perFile((sourceFile): Outline => {
  const file = sourceFile.fileName.slice(1);
  const outline: Outline = { functions: [], sites: [], decisions: 0 };
  const occurrence = occurrenceCounter();

  function addFunction(node: FunctionNode, name: string): void {
    const span = spanOf(node);
    const namesakes = occurrence(name);
    const id = `${file}#${name}${namesakes > 0 ? `~${namesakes + 1}` : ''}`;
    const lines = { line: lineAt(sourceFile, (node.name ?? node).getStart()), endLine: lineAt(sourceFile, span.end) };
    const facts = { id, name, file, ...lines, span, isPublic: publicFunctions(sourceFile).has(node) };
    outline.functions.push({ facts, node, decisions: 0, validations: 0 });
  }

  function addSite(found: FoundSite): void {
    const shown = found.shown ?? found.node;
    const span = spanOf(shown);
    if (sideCodeReason(sourceFile, span)) return;
    const functionId = functionAround(outline, span)?.facts.id ?? null;
    const text = oneLine(sourceFile.text.slice(span.start, span.end));
    const key = [functionId ?? file, found.kind, found.takenWhen, text].join('\0');
    const id = stableHash(key, occurrence(key)).slice(0, 12);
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

  walkProductionCode(sourceFile, (node) => {
    if (ts.isToken(node)) return;
    const name = isFunction(node) ? functionName(node) : undefined;
    if (name !== undefined) addFunction(node as FunctionNode, name);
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
