import { ts } from 'ts-morph';
import type { InstrumentedFile } from '../../model/probes.js';
import { isLoop, lineAt, statementList } from '../../syntax/source/nodes.js';
import { walkProductionCode } from '../../syntax/source/production-code.js';
import { canPrecede } from './placement.js';
import type { Plan } from './plan.js';

function mayLeaveBlock(statement: ts.Node): boolean {
  return (
    ts.isIfStatement(statement) || ts.isSwitchStatement(statement) || ts.isTryStatement(statement) || isLoop(statement)
  );
}

/** One probe serves a straight run of statements; a new one starts after any that may leave the block. */
export function addLineProbes(plan: Plan, sourceFile: ts.SourceFile): InstrumentedFile['lines'] {
  const lines = new Map<number, number>();
  const runs = new Map<ts.Node, { startsAt: ts.Node | null }>();
  const add = (node: ts.Node, counted: ts.Node): void => {
    const line = lineAt(sourceFile, node.getStart());
    if (!lines.has(line)) lines.set(line, plan.reached(counted));
  };
  walkProductionCode(sourceFile, (node) => {
    if (ts.isArrowFunction(node) && !ts.isBlock(node.body)) add(node.body, node.body);
    if (!canPrecede(node) || ts.isBlock(node) || ts.isEmptyStatement(node)) return;
    const run = runs.get(node.parent) ?? { startsAt: node.parent };
    const counted = statementList(node.parent) ? (run.startsAt ?? node) : node;
    add(node, counted);
    runs.set(node.parent, { startsAt: mayLeaveBlock(node) ? null : counted });
  });
  return [...lines].sort(([a], [b]) => a - b);
}
