import { readFileSync, statSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { UserError } from '../model/user-error.js';
import { decodeText } from '../project/user-files.js';

const MEGABYTE = 1024 * 1024;
const SIZE_LIMIT = 5 * MEGABYTE;

export function refuseOversized(size: number, what: string): void {
  if (size <= SIZE_LIMIT) return;
  throw new UserError(
    `${what} is larger than the limit of ${SIZE_LIMIT / MEGABYTE} MB.`,
    'Split it into smaller files and check each.',
  );
}

/** A file that the user wrote. `what` names it in errors: "plan", "evidence file". */
export function readText(file: string, what: string): string {
  try {
    const stats = statSync(file);
    if (stats.isDirectory())
      throw new UserError(`The ${what} ${file} is a folder.`, 'Give the path of the file itself.');
    refuseOversized(stats.size, `The ${what} ${file}`);
    const text = decodeText(readFileSync(file));
    if (text.includes('\0')) throw new UserError(`The ${what} ${file} is not a text file.`, 'Save it as UTF-8 text.');
    // Pasted test output brings its colours along.
    return stripVTControlCharacters(text);
  } catch (error) {
    const code = (error as NodeJS.ErrnoException).code;
    if (code === 'ENOENT' || code === 'ENOTDIR')
      throw new UserError(`The ${what} ${file} does not exist.`, 'Check the path.');
    throw code ? new UserError(`Cannot read the ${what} ${file} (${code}).`, 'Make the file readable.') : error;
  }
}
