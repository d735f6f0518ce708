import path from 'node:path';
import type { Issue } from '../model/review.js';
import { plainLine } from './escape.js';
import { clip } from './wording.js';

/** CI systems resolve paths from the root of the repository, not from the project. */
export function repositoryPath({ file_path }: Issue, pathPrefix = ''): string {
  return path.posix.join(pathPrefix.replaceAll(path.sep, '/'), file_path);
}

export function lineOf({ line_number }: Issue): number {
  return Math.max(1, line_number);
}

/** What is wrong, what to do and how to see it again, as plain lines of bounded length. */
export function messageLines({ description, fix, command }: Issue): string[] {
  return [description, `Fix: ${fix}`, ...(command ? [`Reproduce: ${command}`] : [])].map((line) =>
    clip(plainLine(line), 1000),
  );
}
