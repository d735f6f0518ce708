import type { Node, SourceFile, SyntaxKind } from 'ts-morph';
import { MUTATORS } from '../../../mutators/index.js';
import type { Mutator, TextEdit } from '../../model/project.js';
import { UserError } from '../../model/user-error.js';
import { parsesAfter } from '../../syntax/source/fragments.js';
import { lineAt } from '../../syntax/source/nodes.js';
import { isProductionCode } from '../../syntax/source/production-code.js';
import type { Draft } from './draft.js';
import { shapeOf } from './edit-shape.js';

/** A mutator from the config is checked: an edit that does not parse would pass for a caught bug. */
function checkedEdits(mutator: Mutator, node: Node): TextEdit[] {
  const sourceFile = node.getSourceFile().compilerNode;
  // A mutator that changes the tree makes ts-morph forget the node, but not the compiler's.
  const { compilerNode } = node;
  const refuse = (problem: string): never => {
    throw new UserError(
      `The mutator "${mutator.name}" ${problem} at ${sourceFile.fileName.slice(1)}:${lineAt(sourceFile, compilerNode.getStart(sourceFile))}.`,
      'Make it yield { start, end, replacement } edits that leave valid code, or remove it from `mutators` in the config.',
    );
  };
  let edits: TextEdit[];
  try {
    edits = [...mutator.mutate(node)];
  } catch (error) {
    return refuse(`failed with "${error instanceof Error ? error.message : String(error)}"`);
  }
  if (node.wasForgotten() || node.getSourceFile().compilerNode !== sourceFile) refuse('changed the syntax tree');
  for (const edit of edits) {
    const isEdit = Number.isInteger(edit?.start) && Number.isInteger(edit.end) && typeof edit.replacement === 'string';
    if (!isEdit || edit.start < 0 || edit.start > edit.end || edit.end > sourceFile.text.length)
      refuse('gave something that is no edit of the file');
    if (!parsesAfter(sourceFile, edit)) refuse('made an edit that does not parse');
  }
  return edits.filter(({ start, end, replacement }) => sourceFile.text.slice(start, end) !== replacement);
}

/** Every edit that the built-in and the configured mutators make to a file's production code. */
export function applyMutators(sourceFile: SourceFile, custom: Mutator[]): Draft[] {
  const found = new Map<SyntaxKind | undefined, Node[]>();
  const nodesOf = (kind?: SyntaxKind): Node[] => {
    if (!found.has(kind)) {
      const nodes: Node[] =
        kind === undefined ? sourceFile.forEachDescendantAsArray() : sourceFile.getDescendantsOfKind(kind);
      found.set(
        kind,
        nodes.filter((node) => isProductionCode(node.compilerNode)),
      );
    }
    return found.get(kind)!;
  };
  return [...MUTATORS, ...custom].flatMap((mutator) =>
    (mutator.kinds?.flatMap((kind) => nodesOf(kind)) ?? nodesOf())
      .flatMap((node) => (MUTATORS.includes(mutator) ? [...mutator.mutate(node)] : checkedEdits(mutator, node)))
      .map(({ start, end, replacement }): Draft => {
        const shape = shapeOf(sourceFile.compilerNode, { span: { start, end }, replacement });
        return { start, end, replacement, shape, engine: 'ts-morph', family: mutator.family, mutator: mutator.name };
      }),
  );
}
