import { existsSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { isInside } from '../project/paths.js';
import { isCodeOrComponent } from '../project/layout/names.js';
import { isProject, nearestProject, resolveRoot } from '../project/root.js';

/** The arguments of a review: a project's folder, files, or a folder and then files. The files come back absolute. */
export function resolveTargets(paths: string[]): { root: string; files?: string[] } {
  const [first = '.', ...rest] = paths;
  const isFile = existsSync(first) ? statSync(first).isFile() && isCodeOrComponent(first) : isCodeOrComponent(first);
  const files = (isFile ? paths : rest).map((file) => path.resolve(file));
  if (!isFile) return { root: resolveRoot(first), ...(files.length > 0 && { files }) };
  // From the top of a workspace, the tests of every package judge the file.
  const here = realpathSync.native('.');
  const isHere = isProject(here) && isInside(here, files[0]!);
  return { root: resolveRoot(isHere ? here : (nearestProject(path.dirname(files[0]!)) ?? here)), files };
}
