import { ts } from 'ts-morph';
import { oneLine } from '../../model/shorten.js';
import type { Site, SourceFunction, Span } from '../../model/source.js';
import { stableHash } from '../../model/stable-hash.js';
import { conditionOf, guardOf, isAssertCall, operatorOf } from './conditions.js';
import { functionName } from './function-names.js';
import {
  contains,
  isFunction,
  isLoop,
  lineAt,
  occurrenceCounter,
  perFile,
  spanOf,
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
