// Mutators see a component as one script. This fits their edits to the file that the user wrote.
import type { ts } from 'ts-morph';
import { EMPTY_MARKUP } from '../../model/mutant.js';
import { refusesSemicolon, withoutMarkup } from '../../project/components/component.js';
import { componentOf, expressionAt, renderingOf } from '../../syntax/source/components.js';
import { contains } from '../../syntax/source/nodes.js';
import { parsesAfter } from '../../syntax/syntax-errors.js';
import type { MutantEdit } from './edit-shape.js';

/** Without edits of the scaffolding, and with no quote that would end an attribute. */
export function fitToComponent(sourceFile: ts.SourceFile, edits: MutantEdit[]): MutantEdit[] {
  const component = componentOf(sourceFile);
  if (!component) return edits;
  return edits.flatMap((edit) => {
    const expression = expressionAt(component, edit);
    if (!expression) return component.scripts.some((script) => contains(script, edit)) ? edit : [];
    const { endsAt } = expression;
    if (endsAt && refusesSemicolon(expression, component.text) && edit.replacement.includes(';'))
      return edit.replacement === ';' ? { ...edit, replacement: '{}' } : [];
    // Svelte reads `{/` as the end of a block.
    if (!endsAt && edit.start === expression.start && edit.replacement.startsWith('/'))
      return { ...edit, replacement: `(${edit.replacement})` };
    if (!endsAt || !edit.replacement.includes(endsAt)) return edit;
    const other = { '"': "'", "'": '"' }[endsAt] ?? '} }';
    const fitted = { ...edit, replacement: edit.replacement.replaceAll(endsAt, other) };
    return parsesAfter(sourceFile, fitted) ? fitted : [];
  });
}

/** A component is a public function, and its markup is its body. */
export function emptiedMarkup(sourceFile: ts.SourceFile): MutantEdit[] {
  const component = componentOf(sourceFile);
  const edit = component && !component.isStatic ? withoutMarkup(component) : null;
  const shape = { kind: 'other', node: renderingOf(sourceFile) } as const;
  return edit ? [{ ...edit, shape, engine: 'ts-morph', family: 'body', mutator: EMPTY_MARKUP }] : [];
}
