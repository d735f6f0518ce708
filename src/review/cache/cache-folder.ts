import fs from 'node:fs';
import path from 'node:path';
import { stableHash } from '../../model/stable-hash.js';
import { foldersUpFrom, projectPath } from '../../project/paths.js';

/** The folder that `TEST_ARCHITECT_CACHE_DIR` names, which may lie inside the project. */
export function chosenCacheRoot(): string | undefined {
  return process.env.TEST_ARCHITECT_CACHE_DIR ? path.resolve(process.env.TEST_ARCHITECT_CACHE_DIR) : undefined;
}

/** The project's own folder in the cache; null when it has nowhere to keep one. */
export function cacheFolder(root: string): string | null {
  const holder = foldersUpFrom(root).find((dir) => fs.existsSync(path.join(dir, 'node_modules')));
  if (!holder) return null;
  const cacheRoot = chosenCacheRoot() ?? path.join(holder, 'node_modules', '.cache', 'test-architect');
  const folder = path.join(cacheRoot, stableHash(projectPath(holder, root)));
  try {
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, '.gitignore'), '*\n');
    return folder;
  } catch {
    return null;
  }
}
