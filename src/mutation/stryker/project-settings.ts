import { existsSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import picomatch from 'picomatch';
import { z } from 'zod';
import { parseUserJson, readUserText } from '../../project/user-files.js';

/** What a review takes from the project's own Stryker config. */
interface StrykerSettings {
  mutates(file: string, line?: number): boolean;
  excludedMutations: string[];
}

const CONFIG_NAMES = ['stryker.conf', 'stryker.config', '.stryker.conf', '.stryker.config'].flatMap((stem) =>
  ['json', 'js', 'mjs', 'cjs'].map((extension) => `${stem}.${extension}`),
);
const WITH_LINES = /^(.*?):(\d+)(?::\d+)?-(\d+)(?::\d+)?$/;
const NO_SETTINGS: StrykerSettings = { mutates: () => true, excludedMutations: [] };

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

export async function readStrykerSettings(root: string, notices: string[]): Promise<StrykerSettings> {
  const name = CONFIG_NAMES.find((each) => existsSync(path.join(root, each)));
  if (name === undefined) return NO_SETTINGS;
  try {
    const { mutate, mutator } = configSchema.parse(await load(path.join(root, name)));
    return {
      mutates: mutate ? mutateMatcher(mutate) : NO_SETTINGS.mutates,
      excludedMutations: mutator?.excludedMutations ?? [],
    };
  } catch (error) {
    const why =
      error instanceof z.ZodError
        ? z.prettifyError(error).replace(/\s+/g, ' ')
        : String(error instanceof Error ? error.message : error).split('\n')[0];
    notices.push(`${name} could not be read, so its settings were not applied: ${why}`);
    return NO_SETTINGS;
  }
}
