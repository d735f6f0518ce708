import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import ignore from 'ignore';
import { attempt } from '../../model/attempt.js';
import { GIT_ARGUMENTS, gitEnvironment } from '../git.js';
import { projectPath } from '../paths.js';

/** What is ignored in one folder. Paths are absolute. */
export interface IgnoreRules {
  has(file: string, isFolder: boolean): boolean;
  /** The rules for a folder inside, given the names of its entries. */
  inside(folder: string, names: string[]): IgnoreRules;
}

/** Git is asked in each repository, as only it knows what is tracked. Elsewhere the `.gitignore` files tell. */
export const NO_RULES = byFiles(() => false);

function byFiles(has: IgnoreRules['has']): IgnoreRules {
  const rules: IgnoreRules = {
    has,
    inside(folder, names) {
      const known = names.includes('.git') && byGit(folder);
      if (known) return known;
      if (!names.includes('.gitignore')) return rules;
      const own = ignore({ allowRelativePaths: true }).add(
        attempt(() => fs.readFileSync(path.join(folder, '.gitignore'), 'utf8')) ?? '',
      );
      return byFiles((file, isFolder) => {
        const { ignored, unignored } = own.test(projectPath(folder, file) + (isFolder ? '/' : ''));
        return ignored || (!unignored && has(file, isFolder));
      });
    },
  };
  return rules;
}

function byGit(top: string): IgnoreRules | null {
  const asked = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const { status, stdout } = spawnSync('git', [...GIT_ARGUMENTS, ...asked], {
    cwd: top,
    env: gitEnvironment(),
    encoding: 'utf8',
    maxBuffer: Infinity,
    windowsHide: true,
  });
  if (status !== 0) return null;
  const ignored = new Set(stdout.split('\0').map((file) => path.resolve(top, file)));
  const rules: IgnoreRules = {
    has: (file) => ignored.has(file),
    inside: (folder, names) => (names.includes('.git') && byGit(folder)) || rules,
  };
  return rules;
}
