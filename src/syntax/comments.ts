import { ts } from 'ts-morph';
import type { Span, Waiver } from '../model/source.js';
import { lineAt, nodeAround } from './source/nodes.js';
import type { Syntax } from './syntax.js';

const MARK = 'test-architect-ignore';

/** The lines of the code that a comment stands beside, or else above. */
function coveredLines(sourceFile: ts.SourceFile, comment: Comment): { fromLine: number; toLine: number } {
  const line = lineAt(sourceFile, comment.start);
  const lineStart = sourceFile.getPositionOfLineAndCharacter(line - 1, 0);
  // A lone brace opens a JSX comment, which stands above its code.
  const isBeside = !/^\s*\{?$/.test(sourceFile.text.slice(lineStart, comment.start));
  const node = nodeAfter(sourceFile, isBeside ? lineStart : comment.end);
  if (!node || (isBeside && node.getStart() > comment.start)) return { fromLine: line, toLine: line };
  return { fromLine: lineAt(sourceFile, node.getStart()), toLine: lineAt(sourceFile, node.end) };
}

/** Every `// test-architect-ignore <rule or family>: <reason>`. A comment that lists several targets gives a waiver for each. */
export function readWaivers(syntax: Syntax): Waiver[] {
  const { sources, tests, support } = syntax.project;
  return [...new Set([...sources, ...tests, ...support])].sort().flatMap((file) => {
    const sourceFile = syntax.sourceFile(file).compilerNode;
    return commentsStartingWith(sourceFile, MARK).flatMap((comment) => {
      const [targets, ...reason] = comment.text.slice(MARK.length).split(':');
      const place = { file, line: lineAt(sourceFile, comment.start), ...coveredLines(sourceFile, comment) };
      return targets!
        .split(',')
        .map((target) => ({ ...place, target: target.trim(), reason: reason.join(':').trim() }));
    });
  });
}

interface Comment extends Span {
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
