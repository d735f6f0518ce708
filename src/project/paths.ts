import path from 'node:path';
import type { Place } from '../model/source.js';

/** An order that is the same in every locale. */
export function byText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** The project path of an absolute one. It starts with `../` outside the project, and is empty for the project's own folder. */
export function projectPath(root: string, absolute: string): string {
  return path.relative(root, absolute).split(path.sep).join('/');
}

/** The report folder, unless `--out` names another. */
export function usualOut(root: string): string {
  return path.join(root, 'reports', 'test-architect');
}

/** The folder of a project path; empty at the top. */
export function folderOf(file: string): string {
  return file.slice(0, Math.max(0, file.lastIndexOf('/')));
}

export function isWithin(file: string, folder: string): boolean {
  return folder === '' || file === folder || file.startsWith(`${folder}/`);
}

/** The nearest of `folders` above a file; the project's own when there is none. */
export function nearestFolder(file: string, folders: { has(folder: string): boolean }): string {
  let folder = folderOf(file);
  while (folder !== '' && !folders.has(folder)) folder = folderOf(folder);
  return folder;
}

/** Tells files in installed packages, and those under one of the absolute paths in `omit`. */
export function omitted(root: string, omit: string[]): (file: string) => boolean {
  const folders = omit.map((folder) => projectPath(root, folder)).filter((folder) => folder !== '');
  return (file) =>
    /(^|\/)(node_modules|\.git|\.stryker-tmp)(\/|$)/.test(file) || folders.some((folder) => isWithin(file, folder));
}

/** For absolute paths. */
export function isInside(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative !== '..' && !relative.startsWith(`..${path.sep}`) && !path.isAbsolute(relative);
}

/** The folder and those above it, nearest first. */
export function foldersUpFrom(dir: string): string[] {
  const parent = path.dirname(dir);
  return parent === dir ? [dir] : [dir, ...foldersUpFrom(parent)];
}

export function byPlace(a: Place, b: Place): number {
  return byText(a.file, b.file) || a.line - b.line;
}
