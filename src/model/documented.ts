import { z } from 'zod';

/** `z.object`, but the comments on its fields reach the declaration files, where the editors of library users find them. */
export function documented<Fields extends z.ZodRawShape>(fields: Fields): z.ZodObject<Fields> {
  return z.object(fields);
}
