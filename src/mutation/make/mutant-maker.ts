import path from 'node:path';
import type { Node, SourceFile, SyntaxKind, ts } from 'ts-morph';
import { emptiedMarkup, fitToComponent } from './component-edits.js';
import { isFlagArgument, isOnlyTested, isPartOfDecision, steersBuiltIn } from '../../syntax/source/conditions.js';
import { isSameAtBoundary } from '../../syntax/source/impossible.js';
import { componentOf } from '../../syntax/source/components.js';
import { FINER_MUTATORS, MUTATORS } from '../../../mutators/index.js';
import type { Depth, LineRange } from '../../model/evidence.js';
import type { Mutant } from '../../model/mutant.js';
import type { Mutator, TextEdit } from '../../model/project.js';
import type { SourceFacts, Waiver } from '../../model/source.js';
import { stableHash } from '../../model/stable-hash.js';
import { UserError } from '../../model/user-error.js';
import { guardOf, isAssertCall } from '../../syntax/source/conditions.js';
import { contains, lineAt, nodeAround, occurrenceCounter, spanOf, unwrap } from '../../syntax/source/nodes.js';
import { functionAround, outlineOf } from '../../syntax/source/outline.js';
import { isProductionCode } from '../../syntax/source/production-code.js';
import { dialectNameOf, parsesAfter } from '../../syntax/syntax-errors.js';
import type { Syntax } from '../../syntax/syntax.js';
import type { StrykerDiscovery } from '../stryker/discovery.js';
import { readStrykerSettings } from '../stryker/project-settings.js';
import { strykerEdits } from '../stryker/stryker-edits.js';
import { shapeOf, type MutantEdit } from './edit-shape.js';
import { ignoredReason } from './ignored.js';

/** Enough to show in the report that a generated file was passed over, and why. */
const LISTED_PER_GENERATED_FILE = 20;

export interface MutantMaker {
  notices: string[];
  tsMorph(sources: SourceFacts[]): Mutant[];
  /** Without `lines`, whole files. Leaves out what equals a ts-morph mutant. */
  stryker(sources: SourceFacts[], lines?: (source: SourceFacts) => LineRange[]): Promise<Mutant[]>;
}

export function createMutantMaker(
  syntax: Syntax,
  waivers: Waiver[],
  depth: Depth,
  discovery: () => StrykerDiscovery,
): MutantMaker {
  const builtIn = depth === 'quick' ? MUTATORS : [...MUTATORS, ...FINER_MUTATORS];
  const notices: string[] = [];
  const edits = new Map<string, MutantEdit[]>();

  function ownEdits(file: string): MutantEdit[] {
    if (!edits.has(file)) {
      const sourceFile = syntax.sourceFile(file);
      const made = applyMutators(sourceFile, builtIn, syntax.project.config.mutators);
      edits.set(file, [...fitToComponent(sourceFile.compilerNode, made), ...emptiedMarkup(sourceFile.compilerNode)]);
    }
    return edits.get(file)!;
  }

  /** A finer mutator never takes the place of one of Stryker's mutants, whose ids are in baselines. */
  const coarseEdits = (file: string): MutantEdit[] =>
    ownEdits(file).filter(({ mutator }) => !FINER_MUTATORS.some(({ name }) => name === mutator));

  function finish(file: string, made: MutantEdit[], otherReason: (mutant: Mutant) => string | undefined): Mutant[] {
    const sourceFile = syntax.sourceFile(file).compilerNode;
    return mutantsOf(file, sourceFile, made).map((mutant) => {
      const ignoredBecause = otherReason(mutant) ?? ignoredReason(sourceFile, waivers, mutant);
      if (ignoredBecause !== undefined) return { ...mutant, ignoredBecause };
      const node = nodeAround(sourceFile, mutant.span);
      if (mutant.family === 'boundary' && isSameAtBoundary(node)) return { ...mutant, equivalent: true };
      // The two ways on from a comparison often end alike at its boundary, as a loop does that goes one past the end.
      const inDecision =
        mutant.family === 'boundary'
          ? isOnlyTested(node)
          : isPartOfDecision(node) || steersBuiltIn(node) || isFlagArgument(node);
      return inDecision ? { ...mutant, inDecision: true } : mutant;
    });
  }

  return {
    notices,
    tsMorph: (sources) =>
      sources.flatMap(({ file, ignoredBecause }) =>
        finish(
          file,
          ownEdits(file).slice(0, ignoredBecause ? LISTED_PER_GENERATED_FILE : undefined),
          () => ignoredBecause,
        ),
      ),
    async stryker(sources, lines) {
      const settings = await readStrykerSettings(syntax.project.root, notices, syntax.project.held?.stryker);
      const requests = sources
        .filter(({ file, ignoredBecause }) => !ignoredBecause && settings.mutates(file))
        .map((source) => ({
          file: source.file,
          ending: path.extname(dialectNameOf(syntax.sourceFile(source.file).compilerNode)),
          text: syntax.sourceFile(source.file).compilerNode.text,
          lines: lines?.(source),
        }))
        .filter((request) => request.lines?.length !== 0);
      if (requests.length === 0) return [];
      const found = await discovery().discover(requests, notices);
      return [...found].flatMap(([file, discovered]) =>
        finish(
          file,
          strykerEdits(syntax.sourceFile(file).compilerNode, discovered, coarseEdits(file)),
          ({ mutator }) =>
            settings.excludedMutations.includes(mutator) ? 'excluded by the Stryker config' : undefined,
        ).filter(({ line }) => settings.mutates(file, line)),
      );
    },
  };
}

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
function applyMutators(sourceFile: SourceFile, builtIn: Mutator[], custom: Mutator[]): MutantEdit[] {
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
  return [...builtIn, ...custom].flatMap((mutator) =>
    (mutator.kinds?.flatMap((kind) => nodesOf(kind)) ?? nodesOf())
      .flatMap((node) => (builtIn.includes(mutator) ? [...mutator.mutate(node)] : checkedEdits(mutator, node)))
      .map(({ start, end, replacement }): MutantEdit => {
        const shape = shapeOf(sourceFile.compilerNode, { span: { start, end }, replacement });
        return { start, end, replacement, shape, engine: 'ts-morph', family: mutator.family, mutator: mutator.name };
      }),
  );
}

/** The start of every mutant id in a file, so that one mutant is found without mutating every file. */
export function idPrefix(file: string): string {
  return stableHash(file).slice(0, 4);
}

function siteOf(sourceFile: ts.SourceFile, { shape, family }: MutantEdit): string | undefined {
  const { sites } = outlineOf(sourceFile);
  if (shape.kind === 'shift')
    return sites.find(({ found }) => found.node === shape.node && found.kind === 'boundary')?.facts.id;
  const guard = family === 'guard' ? guardOf(shape.node.parent) : null;
  if (!guard) return undefined;
  const condition = unwrap((shape.node.parent as ts.IfStatement).expression);
  const firing = guard.firesWhen ? 'truthy' : 'falsy';
  const edge = sites.find(
    ({ found }) => found.kind === 'edge' && found.node === condition && found.takenWhen === firing,
  );
  const error = guard.throws
    ? sites.findLast(({ found }) => found.kind === 'error' && contains(spanOf(guard.exit), spanOf(found.node)))
    : undefined;
  return (edge ?? error)?.facts.id;
}

function removesThrow({ shape, family }: MutantEdit): boolean {
  return family === 'guard' && (isAssertCall(shape.node) || guardOf(shape.node.parent)?.throws === true);
}

/** Ids come from the function and the edit's own text, never from a position. */
export function mutantsOf(file: string, sourceFile: ts.SourceFile, edits: MutantEdit[]): Mutant[] {
  const occurrence = occurrenceCounter();
  return edits
    .toSorted((a, b) => a.start - b.start || b.end - a.end)
    .map((edit) => {
      const { engine, family, mutator, replacement, start, end } = edit;
      const original = (componentOf(sourceFile) ?? sourceFile).text.slice(start, end);
      const functionId = functionAround(outlineOf(sourceFile), edit)?.facts.id ?? null;
      const text = family === 'body' ? '' : `${original}\0${replacement}`.replace(/\s+/g, '');
      const key = [functionId ?? file, mutator, text].join('\0');
      const siteId = siteOf(sourceFile, edit);
      return {
        id: idPrefix(file) + stableHash(key, occurrence(key)).slice(0, 8),
        engine,
        family,
        mutator,
        file,
        line: lineAt(sourceFile, start),
        span: { start, end },
        original,
        replacement,
        functionId,
        weight: 1,
        ...(siteId === undefined ? {} : { siteId }),
        ...(removesThrow(edit) ? { throws: true } : {}),
      };
    });
}
