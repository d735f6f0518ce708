import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { stableHash } from '../model/stable-hash.js';
import { UserError } from '../model/user-error.js';
import { projectPath } from '../project/paths.js';
import { explainWriteFailure, writeAtomically } from '../project/user-files.js';
import type { VerifiedFile } from './find-tests.js';
import { HEADER } from '../search/write/test-file.js';

const FOLDER = 'suggestions';
/** Has a hash of each file in that folder, as it was written. */
const HASHES = 'suggestions.lock.json';

/** Where the report folder keeps a file that belongs at this path of the project. */
export const copyPath = (out: string, file: string): string => path.join(out, FOLDER, file);

export interface Saved {
  /** The path to show for each file. */
  shown: Map<VerifiedFile, string>;
  /** Suggestions of earlier runs that were left alone, because the user may have worked on them. */
  kept: string[];
}

/** A checkout with other line endings is no edit. */
const hashOf = (text: string): string => stableHash(text.replaceAll('\r\n', '\n'));

/** Saves the files under the report folder and, if asked, in the project. */
export function saveFiles(
  files: VerifiedFile[],
  { root, out, write }: { root: string; out: string; write: boolean },
): Saved {
  const folder = path.join(out, FOLDER);
  const kept = removeUnedited(folder, readHashes(path.join(out, HASHES)));
  const copies = new Map<string, VerifiedFile>();
  for (const file of files) {
    // The suite must not run the copy: its imports are written for another folder.
    let copy = copyPath(out, file.file) + (file.isCopyCollected ? '.txt' : '');
    for (let number = 2; fs.existsSync(copy); number++) copy = `${copyPath(out, file.file)}.${number}.txt`;
    copies.set(copy, file);
  }
  // The proof comes first, so that a run which is cut short leaves no file without it.
  const hashes = Object.fromEntries([...copies].map(([copy, { text }]) => [projectPath(folder, copy), hashOf(text)]));
  writeAtomically(path.join(out, HASHES), `${JSON.stringify({ version: 1, hashes }, null, 2)}\n`);
  for (const [copy, { text }] of copies) writeAtomically(copy, text);
  const shown = new Map([...copies].map(([copy, file]) => [file, projectPath(root, copy)]));
  for (const file of write ? files : []) {
    create(path.join(root, file.file), file.text, shown.get(file)!);
    shown.set(file, file.file);
  }
  return { shown, kept: kept.map((file) => projectPath(root, file)) };
}

/** A missing or damaged record proves nothing, so every file then stays. */
function readHashes(file: string): Record<string, unknown> {
  try {
    return { ...(JSON.parse(fs.readFileSync(file, 'utf8')) as { hashes?: object }).hashes };
  } catch {
    return {};
  }
}

/** Removes the files that are as the last run wrote them. Returns the other suggestions. */
function removeUnedited(top: string, hashes: Record<string, unknown>, folder = top): string[] {
  const entries = fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()
    ? fs.readdirSync(folder, { withFileTypes: true })
    : [];
  return entries.flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (!entry.isFile()) return entry.isDirectory() ? removeUnedited(top, hashes, file) : [];
    const [text, hash] = [fs.readFileSync(file, 'utf8'), hashes[projectPath(top, file)]];
    if (hash !== hashOf(text)) return hash || text.split(/\r?\n/, 2).includes(HEADER) ? [file] : [];
    fs.rmSync(file);
    return [];
  });
}

/** The file appears whole or not at all, and a link fails where a rename would replace. */
function create(target: string, text: string, copy: string): void {
  const draft = `${target}.${randomUUID()}.tmp`;
  try {
    fs.writeFileSync(draft, text);
    try {
      fs.linkSync(draft, target);
    } catch {
      // Not every file system has links. If the name is taken, this fails too.
      fs.copyFileSync(draft, target, fs.constants.COPYFILE_EXCL);
    } finally {
      fs.rmSync(draft);
    }
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw explainWriteFailure(error, target);
    throw new UserError(
      `${target} appeared while the tests were being written, and was left as it is.`,
      `Take the new tests from ${copy}.`,
    );
  }
}
