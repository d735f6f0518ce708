import type { ts } from 'ts-morph';
import type { Mutant } from '../../model/mutant.js';
import type { Waiver } from '../../model/source.js';
import { strykerDirectives } from '../../syntax/comments.js';
import { whyNeverRun, whyNoBoundary } from '../../syntax/source/impossible.js';
import { nodeAround } from '../../syntax/source/nodes.js';
import { sideCodeReason } from '../../syntax/source/production-code.js';

type Mutated = Pick<Mutant, 'file' | 'line' | 'span' | 'family' | 'mutator'>;

/** The Stryker mutators that make the same kind of change as each of ours. */
const STRYKER_NAMES: Record<string, string[] | undefined> = {
  'negate-condition': ['ConditionalExpression'],
  'negate-comparison': ['EqualityOperator'],
  'swap-and-or': ['LogicalOperator'],
  'shift-boundary': ['EqualityOperator'],
  'remove-guard': ['ConditionalExpression', 'BlockStatement'],
  'remove-statement': ['BlockStatement', 'CallExpression'],
  'unwrap-call': ['MethodExpression'],
  'narrow-regex': ['Regex'],
  'empty-body': ['BlockStatement', 'ArrowFunction'],
};

function disabledReason(sourceFile: ts.SourceFile, mutant: Mutated): string | undefined {
  const ownNames = ['all', mutant.mutator, ...(STRYKER_NAMES[mutant.mutator] ?? [])].map((name) => name.toLowerCase());
  const directive = strykerDirectives(sourceFile).findLast(
    ({ comment, line, names }) =>
      comment.end <= mutant.span.start &&
      (line ?? mutant.line) === mutant.line &&
      names.some((name) => ownNames.includes(name)),
  );
  return directive?.disables
    ? `disabled by a Stryker comment${directive.reason && `: ${directive.reason}`}`
    : undefined;
}

function waivedReason(waivers: Waiver[], { file, line, family }: Mutated): string | undefined {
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

function impossibleReason(sourceFile: ts.SourceFile, { family, span }: Mutated): string | undefined {
  const why =
    (family === 'boundary' ? whyNoBoundary(nodeAround(sourceFile, span)) : undefined) ?? whyNeverRun(sourceFile, span);
  return why && `no test could catch it: ${why}`;
}

export function ignoredReason(sourceFile: ts.SourceFile, waivers: Waiver[], mutant: Mutated): string | undefined {
  return (
    waivedReason(waivers, mutant) ??
    disabledReason(sourceFile, mutant) ??
    sideCodeReason(sourceFile, mutant.span) ??
    impossibleReason(sourceFile, mutant)
  );
}
