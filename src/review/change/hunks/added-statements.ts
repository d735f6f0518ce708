// The statements that a change adds. One that was moved, wrapped, renamed or edited is not among them.
import { ts } from 'ts-morph';
import type { AddedStatement } from '../../../model/evidence.js';
import type { Waiver } from '../../../model/source.js';
import { ignoredReason } from '../../../mutation/make/ignored.js';
import { descendantsOf, type Emitted } from '../../../syntax/source/emitted.js';
import { lineAt, spanOf } from '../../../syntax/source/nodes.js';
import { functionAround, outlineOf } from '../../../syntax/source/outline.js';
import { pairOff } from '../pair-off.js';
import { isDeclaration } from './edits.js';
import type { Comparison } from './find-hunks.js';

export interface FoundStatement {
  facts: Omit<AddedStatement, 'isRun'>;
  node: ts.Node;
}

interface Statement {
  node: ts.Node;
  /** Without the statements inside it. */
  code: string;
  /** The position of its piece among those of the change. */
  piece: number;
}

export function addedStatements({ pieces, deleted }: Comparison, waivers: Waiver[]): FoundStatement[] {
  const removed = [...statementsIn(deleted, -1), ...pieces.flatMap(({ before }, index) => statementsIn(before, index))];
  const written = pieces.flatMap(({ after }, index) => statementsIn(after, index));
  const kept = pairOff(
    removed,
    written,
    ({ code }) => code,
    ({ code }) => code.replace(/name "[^"]*"/g, ''),
    ({ node, piece }) => `${piece} ${node.kind}`,
  );
  return written.flatMap((statement) => {
    const { node } = statement;
    const [sourceFile, { file, role }] = [node.getSourceFile(), pieces[statement.piece]!];
    const facts = {
      file,
      line: lineAt(sourceFile, node.getStart()),
      functionId: functionAround(outlineOf(sourceFile), spanOf(node))?.facts.id ?? null,
    };
    const isWaived = waivers.some(
      (each) => each.file === file && each.reason !== '' && each.fromLine <= facts.line && facts.line <= each.toLine,
    );
    const isIgnored = ignoredReason(sourceFile, [], { ...facts, span: spanOf(node), family: 'other', mutator: 'all' });
    return role === 'support' || kept.has(statement) || isWaived || isIgnored ? [] : { facts, node };
  });
}

/** The value of an arrow function counts as its `return`. */
function isStatement(item: Emitted): boolean {
  const { node, outer } = item;
  if (ts.isBlock(node) || ts.isModuleBlock(node) || isDeclaration(item)) return false;
  return ts.isStatement(node) || (ts.isArrowFunction(outer.parent) && outer.parent.body === outer);
}

function statementsIn(side: Emitted[], piece: number): Statement[] {
  return descendantsOf(side)
    .filter((item) => isStatement(item) && (ts.isStatement(item.node) || !side.includes(item)))
    .map((item) => ({ node: item.node, code: ownCode(item), piece }));
}

function ownCode({ node, label, slots }: Emitted): string {
  const parts = [...slots.values()].flat().filter((part) => !isStatement(part) && !ts.isBlock(part.node));
  const inner = parts.map(ownCode).join();
  return ts.isReturnStatement(node) ? inner : `${label}(${inner})`;
}
