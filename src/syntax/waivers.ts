import type { ts } from 'ts-morph';
import type { Waiver } from '../model/source.js';
import { commentsStartingWith, nodeAfter, type Comment } from './source/comments.js';
import { lineAt } from './source/nodes.js';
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
