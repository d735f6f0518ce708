import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

function findRoot(dir: string): string {
  return existsSync(path.join(dir, 'package.json')) ? dir : findRoot(path.dirname(dir));
}

/** The folder of test-architect's own `package.json`, whether this code runs from `src` or `dist`. */
export const OWN_ROOT = findRoot(path.dirname(fileURLToPath(import.meta.url)));

export const OWN_VERSION = (
  JSON.parse(readFileSync(path.join(OWN_ROOT, 'package.json'), 'utf8')) as { version: string }
).version;

/** The built form of a module under `src`, for code that another process loads. */
export function builtModule(relative: string): string {
  return path.join(OWN_ROOT, 'dist', 'src', relative);
}
