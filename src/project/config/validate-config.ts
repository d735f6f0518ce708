import { inspect } from 'node:util';
import type { z } from 'zod';
import type { Config } from '../../model/project.js';
import { UserError } from '../../model/user-error.js';
import { DEFAULT_CONFIG } from '../default-config.js';
import { nearestName } from '../nearest-name.js';
import { isRecord } from '../user-json.js';
import { CONFIG_SCHEMA } from './schema.js';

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
