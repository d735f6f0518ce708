import { ts } from 'ts-morph';
import { componentOf } from './source/components.js';
import type { Span, Waiver } from '../model/source.js';
import { lineAt, nodeAround, oncePer } from './source/nodes.js';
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

/** In a component's markup, a comment covers the element that follows it. */
function waiversInMarkup(sourceFile: ts.SourceFile): (Comment & { lines: Pick<Waiver, 'fromLine' | 'toLine'> })[] {
  const { comments = [], text = '' } = componentOf(sourceFile) ?? {};
  return comments
    .map(({ start, end, about }) => ({
      ...{ start, end },
      text: text
        .slice(start + '<!--'.length, end - '-->'.length)
        .replace(/\s+/g, ' ')
        .trim(),
      lines: { fromLine: lineAt(sourceFile, about.start), toLine: lineAt(sourceFile, about.end) },
    }))
    .filter((comment) => comment.text.startsWith(MARK));
}

/** Every `// test-architect-ignore <rule or family>: <reason>`, with a waiver for each of its targets, and every `// Stryker disable`. */
export function readWaivers(syntax: Syntax): Waiver[] {
  const { sources, tests, support } = syntax.project;
  return [...new Set([...sources, ...tests, ...support])].sort().flatMap((file) => {
    const sourceFile = syntax.sourceFile(file).compilerNode;
    const comments = [
      ...commentsStartingWith(sourceFile, MARK).map((each) => ({ ...each, lines: coveredLines(sourceFile, each) })),
      ...waiversInMarkup(sourceFile),
    ];
    const own = comments.flatMap((comment) => {
      const [targets, ...reason] = comment.text.slice(MARK.length).split(':');
      const place = { file, line: lineAt(sourceFile, comment.start), ...comment.lines };
      return targets!
        .split(',')
        .map((target) => ({ ...place, target: target.trim(), reason: reason.join(':').trim() }));
    });
    return [...own, ...(sources.includes(file) ? strykerWaivers(file, sourceFile) : [])];
  });
}

const STRYKER_DIRECTIVE = /^Stryker (disable|restore)( next-line)? ([a-zA-Z, ]+)(?::(.*))?/;

interface StrykerDirective {
  comment: Span;
  disables: boolean;
  /** The one line that it is about, for `next-line`. */
  line: number | undefined;
  /** Stryker's names of mutators, or `all`, in lower case. */
  names: string[];
  reason: string;
}

export const strykerDirectives = oncePer((sourceFile): StrykerDirective[] =>
  commentsStartingWith(sourceFile, 'Stryker').flatMap((comment) => {
    const [, action, nextLine, names, reason = ''] = STRYKER_DIRECTIVE.exec(comment.text) ?? [];
    const next = nodeAfter(sourceFile, comment.end);
    if (!names || !next) return [];
    return {
      comment,
      disables: action === 'disable',
      line: nextLine ? lineAt(sourceFile, next.getStart()) : undefined,
      names: names.split(',').map((name) => name.trim().toLowerCase()),
      reason: reason.trim(),
    };
  }),
);

/** The target tells how far a comment reaches, so that taking away its `restore` makes a new waiver. */
function strykerWaivers(file: string, sourceFile: ts.SourceFile): Waiver[] {
  const directives = strykerDirectives(sourceFile);
  return directives.flatMap(({ comment, disables, line: only, names, reason }, at): Waiver[] => {
    if (!disables) return [];
    const restores = (later: StrykerDirective): boolean =>
      !later.disables && later.line === undefined && ['all', ...names].some((name) => later.names.includes(name));
    const end = directives.slice(at).find(restores)?.comment.start;
    const reach = only !== undefined ? 'next-line ' : '';
    const line = lineAt(sourceFile, comment.start);
    const target = `Stryker disable ${reach}${names.join(', ')}${only === undefined && end === undefined ? ' (rest of file)' : ''}`;
    const toLine = only ?? lineAt(sourceFile, end ?? sourceFile.end);
    return [
      { file, line, target, reason: reason || 'no reason given', fromLine: only ?? line, toLine, isStrykers: true },
    ];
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
