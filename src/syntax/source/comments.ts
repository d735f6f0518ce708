import { ts } from 'ts-morph';
import type { Span } from '../../model/source.js';
import { nodeAround } from './nodes.js';

export interface Comment extends Span {
  /** Without the comment marks. */
  text: string;
}

/** The comments that begin with these words. The same words inside a string, or quoted by another comment, do not count. */
export function commentsStartingWith(sourceFile: ts.SourceFile, words: string): Comment[] {
  if (!sourceFile.text.includes(words)) return [];
  const pattern = new RegExp(`//[ \\t]*(${words}\\b.*)|/\\*[\\s*]*(${words}\\b[^]*?)\\*/`, 'g');
  return [...sourceFile.text.matchAll(pattern)]
    .filter(({ index }) => startsComment(sourceFile, index))
    .map((match) => ({
      start: match.index,
      end: match.index + match[0].length,
      text: (match[1] ?? match[2]!).replace(/\s*\n[\s*]*/g, ' ').trim(),
    }));
}

function startsComment(sourceFile: ts.SourceFile, offset: number): boolean {
  const around = nodeAround(sourceFile, { start: offset, end: offset + 1 });
  if (ts.isToken(around)) return false;
  let next: ts.Node | undefined = around;
  while (next && !ts.isToken(next))
    next = next.getChildren(sourceFile).find((child) => child.end > offset && !ts.isJSDoc(child));
  const { text } = sourceFile;
  return (
    next !== undefined &&
    [ts.getTrailingCommentRanges, ts.getLeadingCommentRanges].some((ranges) =>
      ranges(text, next.pos)?.some(({ pos }) => pos === offset),
    )
  );
}

/** The largest node that starts first at or after an offset, without leaving the block that holds the offset. */
export function nodeAfter(within: ts.Node, offset: number): ts.Node | undefined {
  const next = ts.forEachChild(within, (child) => {
    const isBlank = ts.isJsxText(child)
      ? child.containsOnlyTriviaWhiteSpaces
      : ts.isJsxExpression(child) && !child.expression;
    return child.end <= offset || isBlank || child.kind === ts.SyntaxKind.EndOfFileToken ? undefined : child;
  });
  return next && next.getStart() < offset ? nodeAfter(next, offset) : next;
}
