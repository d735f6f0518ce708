import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { isWorkspaceRoot } from '../manifest.js';
import { foldersUpFrom } from '../paths.js';

/** The folder to copy: the repository or workspace around the project, whose files its config and tests may use. */
export function repositoryTop(root: string): string {
  const candidates = foldersUpFrom(root).filter(
    (dir) => dir === root || (dir !== os.homedir() && dir !== path.dirname(dir)),
  );
  return candidates.find((dir) => fs.existsSync(path.join(dir, '.git'))) ?? candidates.find(isWorkspaceRoot) ?? root;
}
