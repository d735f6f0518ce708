import type { ts } from 'ts-morph';
import type { Mutant } from '../../model/mutant.js';
import type { Waiver } from '../../model/source.js';
import { commentsStartingWith, nodeAfter } from '../../syntax/comments.js';
import { lineAt, perFile } from '../../syntax/source/nodes.js';
import { sideCodeReason } from '../../syntax/source/production-code.js';

/** The Stryker mutators that make the same kind of change as each of ours. */
const STRYKER_NAMES: Record<string, string[] | undefined> = {
  'negate-condition': ['ConditionalExpression'],
  'negate-comparison': ['EqualityOperator'],
  'swap-and-or': ['LogicalOperator'],
  'shift-boundary': ['EqualityOperator'],
  'remove-guard': ['ConditionalExpression', 'BlockStatement'],
  'empty-body': ['BlockStatement', 'ArrowFunction'],
};

const DIRECTIVE = /^Stryker (disable|restore)( next-line)? ([a-zA-Z, ]+)(?::(.*))?/;

const directivesOf = perFile((sourceFile) =>
  commentsStartingWith(sourceFile, 'Stryker').flatMap((comment) => {
    const [, action, nextLine, names, reason] = DIRECTIVE.exec(comment.text) ?? [];
    const next = nodeAfter(sourceFile, comment.end);
    if (!names || !next) return [];
    return {
      from: comment.end,
      line: nextLine ? lineAt(sourceFile, next.getStart()) : undefined,
      names: names.split(',').map((name) => name.trim().toLowerCase()),
      reason:
        action === 'disable' ? `disabled by a Stryker comment${reason?.trim() ? `: ${reason.trim()}` : ''}` : undefined,
    };
  }),
);

function disabledReason(sourceFile: ts.SourceFile, mutant: Mutant): string | undefined {
  const ownNames = ['all', mutant.mutator, ...(STRYKER_NAMES[mutant.mutator] ?? [])].map((name) => name.toLowerCase());
  return directivesOf(sourceFile).findLast(
    ({ from, line, names }) =>
      from <= mutant.span.start &&
      (line ?? mutant.line) === mutant.line &&
      names.some((name) => ownNames.includes(name)),
  )?.reason;
}

function waivedReason(waivers: Waiver[], { file, line, family }: Mutant): string | undefined {
  const waiver = waivers.find(
    (each) =>
      each.file === file &&
      each.target === family &&
      each.reason !== '' &&
      each.fromLine <= line &&
      line <= each.toLine,
  );
  return waiver && `waived: ${waiver.reason}`;
}

export function ignoredReason(sourceFile: ts.SourceFile, waivers: Waiver[], mutant: Mutant): string | undefined {
  return waivedReason(waivers, mutant) ?? disabledReason(sourceFile, mutant) ?? sideCodeReason(sourceFile, mutant.span);
}
