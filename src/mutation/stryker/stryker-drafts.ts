import { ts } from 'ts-morph';
import type { Family } from '../../model/mutant.js';
import { guardOf, isNot } from '../../syntax/source/conditions.js';
import { contains, nodeAround, withWrappers } from '../../syntax/source/nodes.js';
import { isProductionCode } from '../../syntax/source/production-code.js';
import type { Draft } from '../make/draft.js';
import { shapeOf, type EditShape } from '../make/edit-shape.js';
import type { DiscoveredMutant } from './discovery.js';
import { exactEdit } from './exact-edit.js';

function emptiesGuard({ kind, node }: EditShape): boolean {
  return (kind === 'emptied' || ts.isThrowStatement(node)) && guardOf(node.parent)?.exit === node;
}

function familyOf(shape: EditShape): Family {
  if (shape.kind === 'negation' || shape.kind === 'swap') return 'logic';
  if (shape.kind === 'shift') return 'boundary';
  return emptiesGuard(shape) ? 'guard' : 'other';
}

function callsSomething(node: ts.Node): boolean {
  return ts.isCallLikeExpression(node) && !ts.isBinaryExpression(node)
    ? true
    : (ts.forEachChild(node, callsSomething) ?? false);
}

/** Negating `a` in `!(a)` negates the whole. */
function negatedWhole(node: ts.Node): ts.Node {
  const outer = withWrappers(node);
  return isNot(outer.parent) ? negatedWhole(outer.parent) : outer;
}

/** Equal for two edits that change the program in the same way. */
function effectKey({ shape, family, mutator, start, end, replacement }: Draft): string {
  const key = (kind: string, node: ts.Node): string => `${kind} ${node.getStart()} ${node.end}`;
  const { node } = shape;
  if (shape.kind === 'negation') return key('negation', negatedWhole(node));
  if (shape.kind === 'constant') return key(String(shape.value), withWrappers(node));
  if (shape.kind === 'dropped') return key('dropped', node);
  if (family === 'body') return `body ${start} ${end}`;
  if (mutator === 'ArrowFunction' && ts.isArrowFunction(node)) return key('body', node.body);
  if (
    emptiesGuard(shape) &&
    ts.isIfStatement(node.parent) &&
    !node.parent.elseStatement &&
    !callsSomething(node.parent.expression)
  ) {
    return key('false', node.parent.expression);
  }
  return shape.kind === 'emptied' ? key('body', node) : `${start} ${end} ${replacement}`;
}

/** Stryker's mutants of one file as exact edits, without those that a ts-morph mutator already makes. */
export function strykerDrafts(sourceFile: ts.SourceFile, discovered: DiscoveredMutant[], own: Draft[]): Draft[] {
  const lineStarts = sourceFile.getLineStarts();
  const known = new Set(own.map(effectKey));
  const offset = ({ line, column }: DiscoveredMutant['location']['start']): number =>
    lineStarts[line - 1]! + column - 1;
  const placed = discovered.map((mutant) => ({
    ...mutant,
    start: offset(mutant.location.start),
    end: offset(mutant.location.end),
  }));
  return placed.flatMap((mutant) => {
    const { start, end, mutatorName, replacement } = mutant;
    // Stryker 10 removes a statement only when it holds no other mutant, but skips that check for mutants it merely lists.
    if (mutatorName === 'CallExpression' && placed.some((other) => other !== mutant && contains(mutant, other)))
      return [];
    const node = nodeAround(sourceFile, { start, end });
    const edit =
      node.getStart() === start && node.end === end && isProductionCode(node)
        ? exactEdit(node, mutatorName, replacement)
        : null;
    if (!edit) return [];
    const shape = shapeOf(sourceFile, { span: edit, replacement: edit.replacement });
    const draft: Draft = { ...edit, shape, engine: 'stryker', family: familyOf(shape), mutator: mutatorName };
    const key = effectKey(draft);
    if (known.has(key)) return [];
    // A guard must not count twice under its criterion.
    if (draft.family === 'guard') known.add(key);
    return [draft];
  });
}
