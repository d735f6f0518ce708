import { existsSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../model/user-error.js';
import { byText, usualOut } from '../project/paths.js';

export const SDD_FOLDER = '.sdd';
export const EVIDENCE_FILE = 'tdd-evidence.md';

const SLUG = /^[\p{L}\d][\p{L}\d._-]{0,99}$/u;

export function slugFolder(root: string, slug: string): string {
  if (!SLUG.test(slug))
    throw new UserError(
      `"${slug}" cannot be a slug.`,
      'Use letters, digits, dots, hyphens and underscores, as in late-fees.',
    );
  return path.join(root, SDD_FOLDER, slug);
}

/** The slugs whose folder holds a file of this name. */
export function slugsWith(root: string, name: string): string[] {
  const folder = path.join(root, SDD_FOLDER);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder)
    .filter((slug) => SLUG.test(slug) && existsSync(path.join(folder, slug, name)))
    .sort(byText);
}

/** What test-architect itself writes into a project, and so is never part of a change. */
export function ownFolders(root: string): string[] {
  return [path.join(root, SDD_FOLDER), usualOut(root)];
}
