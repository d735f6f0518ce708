import { fileURLToPath } from 'node:url';
import { Project } from 'ts-morph';
import { z } from 'zod';
import { REPORT_SCHEMA } from '../dist/src/model/review.js';

const DECLARATIONS = fileURLToPath(new URL('../dist/src/model/review.d.ts', import.meta.url));

/** The content of `schemas/report.schema.json`. It lets unknown fields pass, since later versions may add some. */
export function reportJsonSchema() {
  const root = z.toJSONSchema(REPORT_SCHEMA, { target: 'draft-7', io: 'input' });
  const project = new Project({ compilerOptions: { strict: true, types: [] } });
  const review = project.addSourceFileAtPath(DECLARATIONS).getTypeAliasOrThrow('Review');

  // An editor shows only comments, and JSON Schema only descriptions, so the one is copied to the other.
  function describeFields(schema, type) {
    if (schema.$ref) describeFields(root.definitions[schema.$ref.split('/').at(-1)], type);
    if (schema.items) describeFields(schema.items, type.getArrayElementTypeOrThrow());
    for (const choice of schema.anyOf ?? schema.allOf ?? []) describeFields(choice, type);
    for (const [name, field] of Object.entries(schema.properties ?? {})) {
      const property = type.getPropertyOrThrow(name);
      const comment = property.compilerSymbol.getDocumentationComment().map(({ text }) => text);
      if (comment.length > 0) field.description = comment.join('');
      describeFields(field, property.getTypeAtLocation(review).getNonNullableType());
    }
  }

  describeFields(root, review.getType());
  return root;
}
