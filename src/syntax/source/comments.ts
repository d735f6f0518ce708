import { ts } from 'ts-morph';
import type { Span } from '../../model/source.js';
import { nodeAround } from './nodes.js';

export interface Comment extends Span {
  /** Without the comment marks. */
  text: string;
}

/** The comments that begin with these words. The same words inside a string are no comment. */
export function commentsStartingWith(sourceFile: ts.SourceFile, words: string): Comment[] {
  if (!sourceFile.text.includes(words)) return [];
  const pattern = new RegExp(`//[ \\t]*(${words}\\b.*)|/\\*[\\s*]*(${words}\\b[^]*?)\\*/`, 'g');
  return [...sourceFile.text.matchAll(pattern)]
    .filter(({ index }) => !ts.isToken(nodeAround(sourceFile, { start: index, end: index + 1 })))
    .map((match) => ({
      start: match.index,
      end: match.index + match[0].length,
      text: (match[1] ?? match[2]!).replace(/\s*\n[\s*]*/g, ' ').trim(),
    }));
}

/** The largest node that starts first at or after an offset, without leaving the block that holds the offset. */
export function nodeAfter(within: ts.Node, offset: number): ts.Node | undefined {
  const next = ts.forEachChild(within, (child) => {
    const isBlank = ts.isJsxText(child) ? child.containsOnlyTriviaWhiteSpaces : ts.isJsxExpression(child) && !child.expression;
    return child.end <= offset || isBlank || child.kind === ts.SyntaxKind.EndOfFileToken ? undefined : child;
  });
  return next && next.getStart() < offset ? nodeAfter(next, offset) : next;
}
