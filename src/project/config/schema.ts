import { z } from 'zod';
import type { Mutator } from '../../model/project.js';
import { isRecord } from '../user-json.js';

const FAMILIES = ['logic', 'boundary', 'guard', 'body', 'other'];

const text = (error: string): z.ZodString => z.string({ error }).trim().min(1, { error });
const list = (what: string): z.ZodArray<z.ZodString> =>
  z.array(text('a text that is not empty'), { error: `a list of ${what}` });
const between = (min: number, max: number): z.ZodNumber => {
  const error = `a number from ${min} to ${max}`;
  return z.number({ error }).min(min, { error }).max(max, { error });
};

const HOST_ERROR = 'a host such as "db.example.com", "db.example.com:5432" or "*.example.com"';
const host = text(HOST_ERROR).regex(/^(\*\.)?[\w.:[\]-]+$/, { error: HOST_ERROR });

const PATH_ERROR = 'a file or folder, without `*`';
const outsidePath = text(PATH_ERROR).regex(/^[^*]+([\\/]\*{1,2})?$/, { error: PATH_ERROR });

const mutator = z.custom<Mutator>(
  (value) =>
    isRecord(value) &&
    typeof value.name === 'string' &&
    FAMILIES.includes(String(value.family)) &&
    typeof value.mutate === 'function',
  { error: `an object with a name, a mutate function and a family (${FAMILIES.join(', ')})` },
);

/** Each `error` completes the sentence "… must be". */
export const CONFIG_SCHEMA = z
  .strictObject(
    {
      $schema: z.string(),
      sources: list('globs').describe(
        'Globs of the production code to review. By default, every source file of the project.',
      ),
      exclude: list('globs').describe('Globs of source files to leave out.'),
      core: list('globs').describe(
        'Globs of the files that matter most. They rank first, and one that no test reaches is an auto-fail.',
      ),
      threshold: between(0, 100).describe('The lowest score that is approved.'),
      rules: z
        .record(
          z.string(),
          z.enum(['off', 'info', 'low', 'medium', 'high'], { error: '"off", "info", "low", "medium" or "high"' }),
          {
            error: 'an object of rule ids and severities',
          },
        )
        .describe('A severity for each rule id, or "off".'),
      assertionHelpers: list('function names').describe(
        'Names of functions that assert, beyond those that can be followed.',
      ),
      mutators: z.array(mutator, { error: 'a list of mutators' }),
      buildCommand: text('a command').describe('Builds the output that the tests run.'),
      vitestConfig: text('a path').describe('The Vitest config file, when Vitest would not find it by itself.'),
      memoryLimitMb: between(64, 1_048_576).describe(
        'How much memory a test process may use before its mutant counts as a runaway.',
      ),
      allow: z
        .strictObject(
          {
            paths: z
              .array(outsidePath, { error: 'a list of paths' })
              .describe(
                'Files and folders outside the copy that mutated code may change. Relative to the project; `~` is the home folder.',
              ),
            hosts: z
              .array(host, { error: 'a list of hosts' })
              .describe('Hosts that mutated code may reach, with or without a port. `*.` stands for any subdomain.'),
          },
          { error: 'an object with "paths" and "hosts"' },
        )
        .partial(),
    },
    { error: 'an object' },
  )
  .partial();

/** The content of `schemas/config.schema.json`. JSON cannot hold mutators. */
export function configJsonSchema(): object {
  return z.toJSONSchema(CONFIG_SCHEMA.omit({ mutators: true }).meta({ title: 'test-architect config' }), {
    target: 'draft-7',
  });
}
