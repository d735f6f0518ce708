import type { ts } from 'ts-morph';
import type { Engine, Family, Mutant } from '../../model/mutant.js';
import type { TextEdit } from '../../model/project.js';
import { stableHash } from '../../model/stable-hash.js';
import { guardOf, isAssertCall } from '../../syntax/source/conditions.js';
import { contains, lineAt, occurrenceCounter, spanOf, unwrap } from '../../syntax/source/nodes.js';
import { functionAround, outlineOf } from '../../syntax/source/outline.js';
import type { EditShape } from './edit-shape.js';

/** A mutant before it has an id and its links. */
export interface Draft extends TextEdit {
  engine: Engine;
  family: Family;
  mutator: string;
  shape: EditShape;
}

/** The start of every mutant id in a file, so that one mutant is found without mutating every file. */
export function idPrefix(file: string): string {
  return stableHash(file).slice(0, 4);
}

function siteOf(sourceFile: ts.SourceFile, { shape, family }: Draft): string | undefined {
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

function removesThrow({ shape, family }: Draft): boolean {
  return family === 'guard' && (isAssertCall(shape.node) || guardOf(shape.node.parent)?.throws === true);
}

/** Ids come from the function and the edit's own text, never from a position. */
export function finishDrafts(file: string, sourceFile: ts.SourceFile, drafts: Draft[]): Mutant[] {
  const occurrence = occurrenceCounter();
  return drafts
    .toSorted((a, b) => a.start - b.start || b.end - a.end)
    .map((draft) => {
      const { engine, family, mutator, replacement, start, end } = draft;
      const original = sourceFile.text.slice(start, end);
      const functionId = functionAround(outlineOf(sourceFile), draft)?.facts.id ?? null;
      const edit = family === 'body' ? '' : `${original}\0${replacement}`.replace(/\s+/g, '');
      const key = [functionId ?? file, mutator, edit].join('\0');
      const siteId = siteOf(sourceFile, draft);
      return {
        id: idPrefix(file) + stableHash(key, occurrence(key)).slice(0, 8),
        ...{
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
        },
        ...(siteId === undefined ? {} : { siteId }),
        ...(removesThrow(draft) ? { throws: true } : {}),
      };
    });
}
