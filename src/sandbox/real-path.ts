import fs from 'node:fs';
import path from 'node:path';

// The guard uses this beside tests, which may replace these.
const { readlinkSync } = fs;
const realpath = fs.realpathSync.native;
const { basename, dirname, isAbsolute, join, sep } = path;

const MOST_LINKS = 40;

/** Where a path leads as the system would follow it, whether or not anything is there yet. */
export function realPath(file: string, linksLeft = MOST_LINKS): string {
  try {
    return realpath(file);
  } catch {
    if (dirname(file) === file) return file;
  }
  const place = realPlace(file, linksLeft);
  try {
    // Writing to a dangling link creates its target.
    const to = readlinkSync(place);
    return linksLeft > 0 ? realPath(isAbsolute(to) ? to : dirname(place) + sep + to, linksLeft - 1) : place;
  } catch {
    return place;
  }
}

/** The same, but a link at the end stands for itself. */
export function realPlace(file: string, linksLeft = MOST_LINKS): string {
  return join(realPath(dirname(file), linksLeft), basename(file));
}

/** For real paths. */
export function holds(folder: string, file: string): boolean {
  return file === folder || file.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}
