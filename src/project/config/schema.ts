import { inspect } from 'node:util';
import { z } from 'zod';
import { DEFAULT_FRAMEWORK, RUNNER_NAMES } from '../../frameworks/conventions.js';
import { FAMILIES } from '../../model/mutant.js';
import type { Config, Mutator } from '../../model/project.js';
import { UserError } from '../../model/user-error.js';
import { nearestName } from '../nearest-name.js';
import { isRecord } from '../user-files.js';
import { DEFAULT_CONFIG } from './defaults.js';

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
    FAMILIES.some((family) => family === value.family) &&
    typeof value.mutate === 'function',
  { error: `an object with a name, a mutate function and a family (${FAMILIES.join(', ')})` },
);

/** Each `error` completes the sentence "… must be". */
const CONFIG_SCHEMA = z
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
      runner: z
        .enum(RUNNER_NAMES, { error: `one of ${RUNNER_NAMES.join(', ')}` })
        .describe('The one test runner to run. By default, those that the test script and the config show.'),
      vitestConfig: text('a path').describe(
        `The ${DEFAULT_FRAMEWORK.title} config file, when ${DEFAULT_FRAMEWORK.title} would not find it by itself.`,
      ),
      jestConfig: text('a path').describe('The Jest config file, when Jest would not find it by itself.'),
      testScript: text('the name of a script').describe(
        'The package.json script whose flags and environment the tests run with.',
      ),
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

const KEYS = Object.keys(DEFAULT_CONFIG);

/** What other tools call our settings. */
const OTHER_NAMES: Record<string, string> = {
  include: 'sources',
  mutate: 'sources',
  files: 'sources',
  ignore: 'exclude',
};

/** Checks what the user wrote and fills in the defaults. `name` says where it was written. */
export function validateConfig(written: unknown, name: string): Config {
  const isUnset = ([key, value]: [string, unknown]): boolean =>
    KEYS.includes(key) && (value === null || value === undefined);
  const given = isRecord(written)
    ? Object.fromEntries(Object.entries(written).filter((entry) => !isUnset(entry)))
    : written;
  const result = CONFIG_SCHEMA.safeParse(given, { reportInput: true });
  if (!result.success) {
    throw new UserError(
      `${name} is not a valid config:\n${result.error.issues.flatMap(faultsOf).join('\n')}`,
      `The settings are ${KEYS.join(', ')}.`,
    );
  }
  delete result.data.$schema;
  const { paths = [], hosts = [] } = result.data.allow ?? {};
  // A folder stands for everything in it, with or without the stars.
  const allow = {
    paths: paths.map((entry) => entry.replace(/[\\/]\*+$/, '')),
    hosts: hosts.map((host) => host.toLowerCase()),
  };
  const config = { ...DEFAULT_CONFIG, ...result.data, allow };
  return {
    ...config,
    sources: config.sources && withSlashes(config.sources),
    exclude: withSlashes(config.exclude),
    core: withSlashes(config.core),
  };
}

function faultsOf(issue: z.core.$ZodIssue): string[] {
  if (issue.code === 'unrecognized_keys') {
    const known = issue.path.length > 0 ? Object.keys(DEFAULT_CONFIG.allow).map((key) => `allow.${key}`) : KEYS;
    const meant = (key: string): string =>
      (Object.hasOwn(OTHER_NAMES, key) && OTHER_NAMES[key]) || nearestName(key, known);
    return issue.keys
      .map((key) => [...issue.path, key].join('.'))
      .map((key) => `  ${JSON.stringify(key)} is not a setting. Did you mean "${meant(key)}"?`);
  }
  const place = issue.path.length > 0 ? JSON.stringify(issue.path.join('.')) : 'The config';
  return [
    `  ${place} must be ${issue.message}, not ${inspect(issue.input, { depth: 0, breakLength: Infinity, maxStringLength: 60 })}.`,
  ];
}

/** A glob typed on Windows. A backslash before a bracket stays an escape. */
function withSlashes(globs: string[]): string[] {
  return globs.map((glob) => glob.replace(/\\(?![()[\]{}])/g, '/'));
}
