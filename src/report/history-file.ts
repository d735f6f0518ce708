import { appendFileSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { UserError } from '../model/user-error.js';
import { explainWriteFailure } from '../project/user-files.js';

const MAX_MEGABYTES = 256;

export interface HistoryFile {
  text: string;
  encoding: 'utf8' | 'utf16le';
}

/** A file that is not there yet reads as empty. */
export function loadHistoryFile(file: string): HistoryFile {
  const bytes = readBytes(file);
  // Windows PowerShell saves what is piped to a file as UTF-16, and a new line must be added in the same.
  const encoding = getBOMEncoding(bytes) === 'utf-16le' ? 'utf16le' : 'utf8';
  return { text: bytes.toString(encoding), encoding };
}

function readBytes(file: string): Buffer {
  try {
    const stats = statSync(file);
    if (!stats.isFile())
      throw new UserError(`The history ${file} is not a file.`, 'Give --history the path of a .jsonl file.');
    if (stats.size > MAX_MEGABYTES * 2 ** 20) {
      throw new UserError(`The history ${file} is over ${MAX_MEGABYTES} MB.`, 'Move its oldest lines to another file.');
    }
    return readFileSync(file);
  } catch (error) {
    const code = (error as NodeJS.ErrnoException).code;
    if (code === 'ENOENT') return Buffer.alloc(0);
    throw code
      ? new UserError(`Cannot read the history ${file} (${code}).`, 'Make it readable, or give --history another path.')
      : error;
  }
}

/** One append and no rewrite, so that neither a crash nor a second run can cost an earlier line. */
export function appendLine(file: string, loaded: HistoryFile, line: string): void {
  const endOfTornLine = loaded.text === '' || loaded.text.endsWith('\n') ? '' : '\n';
  try {
    mkdirSync(path.dirname(file), { recursive: true });
    appendFileSync(file, `${endOfTornLine}${line}\n`, loaded.encoding);
  } catch (error) {
    throw explainWriteFailure(error, file);
  }
}
