import { existsSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import picomatch from 'picomatch';
import { z } from 'zod';
import type { StrykerConfig } from '../../model/project.js';
import { parseUserJson, readUserText } from '../../project/user-files.js';
import { STRYKER_CONFIG_FILES } from './config-files.js';

interface StrykerSettings {
  mutates(file: string, line?: number): boolean;
  excludedMutations: string[];
}

const WITH_LINES = /^(.*?):(\d+)(?::\d+)?-(\d+)(?::\d+)?$/;
const NO_CONFIG: StrykerConfig = { excludedMutations: [] };

const configSchema = z.object({
  mutate: z.array(z.string()).optional(),
  mutator: z.object({ excludedMutations: z.array(z.string()).optional() }).optional(),
});

/** The last pattern that matches decides, as in Stryker. */
function mutateMatcher(patterns: string[]): StrykerSettings['mutates'] {
  const rules = patterns.map((pattern) => {
    const [, glob = pattern, first = 1, last = Infinity] = WITH_LINES.exec(pattern) ?? [];
    return {
      includes: !glob.startsWith('!'),
      matches: picomatch(glob.replace(/^!?(\.\/)?/, '')),
      first: Number(first),
      last: Number(last),
    };
  });
  return (file, line) =>
    rules.findLast(
      ({ matches, first, last }) => matches(file) && (line === undefined || (first <= line && line <= last)),
    )?.includes ?? false;
}

async function load(file: string): Promise<unknown> {
  if (file.endsWith('.json')) return parseUserJson(readUserText(file), path.basename(file), 'Mend it.');
  return ((await import(pathToFileURL(file).href)) as { default: unknown }).default;
}

/** With the config of a change's base, whatever either of the two would mutate. */
export async function readStrykerSettings(
  root: string,
  notices: string[],
  base?: StrykerConfig,
): Promise<StrykerSettings> {
  const own = await readStrykerConfig(root, notices);
  const matchers = [own, base ?? own].map(({ mutate }) => (mutate ? mutateMatcher(mutate) : () => true));
  return {
    mutates: (file, line) => matchers.some((mutates) => mutates(file, line)),
    excludedMutations: own.excludedMutations.filter((name) => (base ?? own).excludedMutations.includes(name)),
  };
}

export async function readStrykerConfig(root: string, notices: string[]): Promise<StrykerConfig> {
  const name = STRYKER_CONFIG_FILES.find((each) => existsSync(path.join(root, each)));
  if (name === undefined) return NO_CONFIG;
  try {
    const { mutate, mutator } = configSchema.parse(await load(path.join(root, name)));
    return { mutate, excludedMutations: mutator?.excludedMutations ?? [] };
  } catch (error) {
    const why =
      error instanceof z.ZodError
        ? z.prettifyError(error).replace(/\s+/g, ' ')
        : String(error instanceof Error ? error.message : error).split('\n')[0];
    notices.push(`${name} could not be read, so its settings were not applied: ${why}`);
    return NO_CONFIG;
  }
}
