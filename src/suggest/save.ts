import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../model/user-error.js';
import { projectPath } from '../project/paths.js';
import { explainWriteFailure, writeAtomically } from '../project/write-atomically.js';
import type { VerifiedFile } from './find-tests.js';
import { HEADER } from './write/test-file.js';

const FOLDER = 'suggestions';

/** Where the report folder keeps a file that belongs at this path of the project. */
export const copyPath = (out: string, file: string): string => path.join(out, FOLDER, file);

/** Saves the files under the report folder and, if asked, in the project. Returns the path to show for each. */
export function saveFiles(
  files: VerifiedFile[],
  { root, out, write }: { root: string; out: string; write: boolean },
): Map<VerifiedFile, string> {
  removeEarlierCopies(path.join(out, FOLDER));
  const shown = new Map<VerifiedFile, string>();
  for (const file of files) {
    // Vitest must not run the copy: its imports are written for another folder.
    const copy = copyPath(out, file.file) + (file.isCopyCollected ? '.txt' : '');
    writeAtomically(copy, file.text);
    shown.set(file, projectPath(root, copy));
  }
  for (const file of write ? files : []) {
    create(path.join(root, file.file), file.text, shown.get(file)!);
    shown.set(file, file.file);
  }
  return shown;
}

/** Only files that begin as ours do: the folder may hold something of the user's. */
function removeEarlierCopies(folder: string): void {
  const entries = fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? fs.readdirSync(folder, { withFileTypes: true }) : [];
  for (const entry of entries) {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) removeEarlierCopies(file);
    else if (entry.isFile() && fs.readFileSync(file, 'utf8').split(/\r?\n/, 2).includes(HEADER)) fs.rmSync(file);
  }
}

function create(target: string, text: string, copy: string): void {
  try {
    fs.writeFileSync(target, text, { flag: 'wx' });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw explainWriteFailure(error, target);
    throw new UserError(
      `${target} appeared while the tests were being written, and was left as it is.`,
      `Take the new tests from ${copy}.`,
    );
  }
}
