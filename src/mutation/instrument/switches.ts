import { ts } from 'ts-morph';
import { isReactiveStatement, isVueMacro, namesIn, renderingOf } from '../../syntax/source/components.js';
import { EMPTY_MARKUP, type Mutant } from '../../model/mutant.js';
import type { MutantProbes } from '../../model/probes.js';
import type { TextEdit } from '../../model/project.js';
import { guardOf } from '../../syntax/source/conditions.js';
import { fitsPlace, readsAsStatement } from '../../syntax/source/edits.js';
import { isFunction, spanOf } from '../../syntax/source/nodes.js';
import { parseExpression, parseStatements } from '../../syntax/syntax-errors.js';
import { shapeOf, type EditShape } from '../make/edit-shape.js';
import { declaresForOthers, leakedNames } from './bindings.js';
import { differences } from './differences.js';
import { canPrecede, canWrap, isRune, isStatic } from './placement.js';
import type { ProbePlan } from './plan.js';
import { keepingName } from './print.js';
import { onOneLine } from './single-line.js';

interface Placed {
  number: number;
  host: ts.Node;
}

function edited(node: ts.Node, { start, end, replacement }: TextEdit): string {
  const { text } = node.getSourceFile();
  return text.slice(node.getStart(), start) + replacement + text.slice(end, node.end);
}

function asExpression(host: ts.Node, edit: TextEdit): string | null {
  const text = edited(host, edit).replace(/^;/, '');
  const mutated = parseExpression(text, host);
  // An edit that binds more loosely than the original regroups the code around it, so it needs a larger host.
  const code = mutated && fitsPlace(mutated, host) && !readsAsStatement(text, host) ? onOneLine(mutated) : null;
  return code === null ? null : keepingName(code, mutated!, host);
}

function asStatement(host: ts.Statement, edit: TextEdit): string | null {
  const block = parseStatements(edited(host, edit), host);
  if (!block || block.statements.length > 1 || ts.isBlock(host) || /\bsuper\s*\(/.test(host.getText())) return null;
  const declares = (statement: ts.Statement): boolean =>
    ts.isDeclarationStatement(statement) || ts.isVariableStatement(statement) || leakedNames(statement).length > 0;
  if (
    [host, ...block.statements].some(declares) ||
    (ts.isExpressionStatement(host) && [isRune, isVueMacro].some((is) => is(host.expression)))
  )
    return null;
  return block.statements[0] ? onOneLine(block.statements[0]) : '';
}

/** Puts an edited copy beside the smallest expression or statement, within the same function, that can have one. */
function placeCopy(plan: ProbePlan, from: ts.Node, edit: TextEdit): Placed | null {
  if (isStatic(from)) return null;
  for (let host = from; host.parent && !(ts.isBlock(host) && isFunction(host.parent)); host = host.parent) {
    const code = canWrap(host) ? asExpression(host, edit) : canPrecede(host) ? asStatement(host, edit) : null;
    if (code !== null) return { number: plan.addSwitch(host, code), host };
  }
  return null;
}

/** Without a name, a reactive statement no longer runs when that changes. Behind a switch, the name would still be there. */
function dropsDependency(node: ts.Node, { replacement }: Mutant): boolean {
  if (!ts.findAncestor(node, isReactiveStatement)) return false;
  const kept = new Set(replacement.match(/[\p{ID_Continue}$]+/gu));
  return [...namesIn(node)].some((name) => !kept.has(name));
}

function place(plan: ProbePlan, shape: EditShape, mutant: Mutant): Placed | null {
  const { kind, node } = shape;
  const { span, replacement } = mutant;
  if (dropsDependency(node, mutant)) return null;
  if (kind === 'emptied')
    return isFunction(node.parent) || !declaresForOthers(node) ? { number: plan.addSkip(node), host: node } : null;
  if (kind === 'dropped')
    return placeCopy(plan, node.expression, { ...spanOf(node.expression), replacement: 'void 0' });
  if (kind !== 'constant') return placeCopy(plan, node, { ...span, replacement });
  const removedArm = span.end > node.end ? guardOf(node.parent)?.exit : undefined;
  return removedArm && declaresForOthers(removedArm)
    ? null
    : placeCopy(plan, node, { ...spanOf(node), replacement: String(shape.value) });
}

/** Compiles a mutant in where that is safe, and plans the probes that tell which runs it matters to. */
export function addMutant(plan: ProbePlan, sourceFile: ts.SourceFile, mutant: Mutant): MutantProbes {
  const shape = shapeOf(sourceFile, mutant);
  const emptiesComponent = mutant.mutator === EMPTY_MARKUP;
  const placed = emptiesComponent ? null : place(plan, shape, mutant);
  // A real edit can break the whole module as it loads, as a bad import does, or change a scope as it is entered.
  const scope = isStatic(shape.node)
    ? sourceFile
    : (ts.findAncestor(shape.node.parent, (node) => ts.isBlock(node) && isFunction(node.parent)) ?? sourceFile);
  const reach = plan.reached(emptiesComponent ? renderingOf(sourceFile) : (placed?.host ?? scope));
  return placed
    ? { switch: placed.number, reach, ...differences(plan, shape, reach) }
    : { switch: null, reach, mayDiffer: [reach], differed: null };
}
