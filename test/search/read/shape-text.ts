import { show } from '../../../src/search/scenario/print.js';

/** A shape much as TypeScript would write it. `~` marks a guess, and `…` a type that names itself. */
export function shapeText(shape, outer = []) {
  if (shape === undefined) return 'unknown';
  if (outer.includes(shape)) return '…';
  const text = (inner) => shapeText(inner, [...outer, shape]);
  const texts = {
    any: () => (shape.usual ? `~${text(shape.usual)}` : 'any'),
    literal: () => show(shape.value),
    array: () => `Array<${text(shape.of)}>`,
    record: () => `Record<${text(shape.of)}>`,
    tuple: () => `[${shape.items.map(text).join(', ')}]`,
    new: () => `new ${shape.name}(${shape.args.map(text).join(', ')})`,
    object: () =>
      `{ ${shape.fields.map((field) => `${field.key}${field.optional ? '?' : ''}: ${text(field.shape)}`).join(', ')} }`,
    union: () => shape.options.map(text).join(' | '),
    function: () => `() => ${text(shape.returns)}`,
    instance: () => shape.name,
  };
  return texts[shape.kind]?.() ?? shape.kind;
}
