// The statements that a change adds. One that was moved, wrapped, renamed or edited is not among them.
import { ts } from 'ts-morph';
import type { AddedStatement } from '../../../model/evidence.js';
import type { Waiver } from '../../../model/source.js';
import { ignoredReason } from '../../../mutation/make/ignored.js';
import { descendantsOf, type Emitted } from '../../../syntax/source/emitted.js';
import { lineAt, spanOf } from '../../../syntax/source/nodes.js';
import { functionAround, outlineOf } from '../../../syntax/source/outline.js';
import { pairOff } from '../pair-off.js';
import { isDeclaration, namesBoundBy } from './edits.js';
import type { Comparison } from './find-hunks.js';
import type { Piece } from './pieces.js';

export interface FoundStatement {
  facts: Omit<AddedStatement, 'isRun'>;
  node: ts.Node;
}

interface Statement {
  node: ts.Node;
  /** Without the statements inside it. */
  code: string;
  /** The same, without the names of variables. */
  shape: string;
  /** The names that it uses, and its literals. */
  words: string[];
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
    ({ shape }) => shape,
    ({ node, piece }) => `${piece} ${node.kind}`,
  );
  const rewritten = rewrittenAmong(written, kept, removed, pieces);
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
    return role === 'support' || rewritten.has(statement) || isWaived || isIgnored ? [] : { facts, node };
  });
}

/**
 * A refactoring splits and reshapes statements, but keeps their words. So beside those that are `kept`, a statement is old
 * when most of its words were in one that is gone. Each word serves once, so no more is excused than was removed.
 */
function rewrittenAmong(
  written: Statement[],
  kept: Map<Statement, Statement>,
  removed: Statement[],
  pieces: Piece[],
): Set<Statement> {
  const twins = new Map([...kept].map(([now, was]) => [was, now]));
  const spare = [
    ...removed.map((was) => tally(twins.get(was)?.words ?? [], -1, tally(was.words))),
    ...pieces.map(({ before }) => tally(before.filter(({ node }) => !ts.isStatement(node)).flatMap(wordsOf))),
  ].filter((counts) => [...counts.values()].some((count) => count > 0));
  const declared = new Set(
    descendantsOf(pieces.flatMap(({ after }) => after)).flatMap(({ node }) => namesBoundBy(node)),
  );
  const takesOver = ({ words }: Statement): boolean => {
    const source = spare.find((counts) => {
      const own = words.filter((word) => (counts.get(word) ?? 0) <= 0);
      return words.length - own.length > own.filter((word) => !declared.has(word)).length;
    });
    if (source) tally(words, -1, source);
    return source !== undefined;
  };
  const old = new Set(kept.keys());
  for (const [index, statement] of written.entries()) {
    const previous = written[index - 1];
    // A bare `break` or `return` goes with what it ends.
    const endsOld = previous?.piece === statement.piece && old.has(previous);
    if (!old.has(statement) && (statement.words.length === 0 ? endsOld : takesOver(statement))) old.add(statement);
  }
  return old;
}

function tally(words: string[], step = 1, counts = new Map<string, number>()): Map<string, number> {
  for (const word of words) counts.set(word, (counts.get(word) ?? 0) + step);
  return counts;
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
    .map((item) => ({
      ...{ node: item.node, piece, words: wordsOf(item) },
      code: ownCode(item, ({ label }) => label),
      shape: ownCode(item, ({ node, label }) => (isVariable(node) ? '' : label)),
    }));
}

function ownParts({ slots }: Emitted): Emitted[] {
  return [...slots.values()].flat().filter((part) => !isStatement(part) && !ts.isBlock(part.node));
}

function ownCode(item: Emitted, labelOf: (item: Emitted) => string): string {
  const inner = ownParts(item).map((part) => ownCode(part, labelOf));
  return ts.isReturnStatement(item.node) ? inner.join() : `${labelOf(item)}(${inner.join()})`;
}

/** What is called, and which member is read, says what a statement does. */
function isVariable(node: ts.Node): boolean {
  const { parent } = node;
  const isMember = ts.isPropertyAccessExpression(parent) && parent.name === node;
  return ts.isIdentifier(node) && !isMember && !(ts.isCallOrNewExpression(parent) && parent.expression === node);
}

function wordsOf(item: Emitted): string[] {
  const { node } = item;
  if (ts.isMemberName(node) || ts.isLiteralExpression(node) || ts.isTemplateLiteralToken(node))
    return node.text === '' ? [] : [node.text];
  return ownParts(item).flatMap(wordsOf);
}
