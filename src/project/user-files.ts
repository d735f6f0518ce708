import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type * as Jsonc from 'jsonc-parser';
import { UserError } from '../model/user-error.js';

/** One whole character beyond ASCII shows UTF-8, whatever stray bytes were appended later. */
const isUtf8 = (bytes: Buffer): boolean => /[\u0080-\uFFFC]/.test(bytes.toString());

/** Bytes as an editor or PowerShell saved them. A byte order mark names the encoding; `unmarked` holds without one. */
export function decodeText(bytes: Buffer, unmarked = isUtf8(bytes) ? 'utf-8' : 'windows-1252'): string {
  return legacyHookDecode(bytes, unmarked);
}

export function readUserText(file: string): string {
  try {
    return decodeText(readFileSync(file));
  } catch (error) {
    throw new UserError(
      `Cannot read ${file} (${(error as NodeJS.ErrnoException).code}).`,
      'Check that it is a readable file.',
    );
  }
}

/** JSON that a person may have typed: comments and trailing commas are fine. A fault is named with its line. */
export function parseUserJson(text: string, name: string, fix: string): unknown {
  const plain = text.replace(/^\uFEFF/, '');
  try {
    return JSON.parse(plain);
  } catch {
    const jsonc = createRequire(import.meta.url)('jsonc-parser') as typeof Jsonc;
    const errors: Jsonc.ParseError[] = [];
    const value: unknown = jsonc.parse(plain, errors, { allowTrailingComma: true });
    const [first] = errors;
    if (!first) return value;
    const line = plain.slice(0, first.offset).split(/\r\n?|\n/).length;
    const fault = jsonc
      .printParseErrorCode(first.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    throw new UserError(
      `${name}:${line} is not valid JSON: ${plain.trim() === '' ? 'the file is empty' : fault}.`,
      fix,
    );
  }
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A reader sees the old file or the new one, never a part. */
export function writeAtomically(file: string, content: string): void {
  const temporary = `${file}.${randomUUID()}.tmp`;
  try {
    mkdirSync(path.dirname(file), { recursive: true });
    try {
      writeFileSync(temporary, content);
      renameSync(temporary, file);
    } finally {
      rmSync(temporary, { force: true });
    }
  } catch (error) {
    throw explainWriteFailure(error, file);
  }
}

export function explainWriteFailure(error: unknown, target: string): unknown {
  const code = (error as NodeJS.ErrnoException).code;
  if (code === 'ENOSPC' || code === 'EDQUOT')
    return new UserError(`The disk is full: cannot write ${target}.`, 'Free some space and run again.');
  if (code && ['EACCES', 'EPERM', 'EROFS', 'ENOTDIR', 'EEXIST', 'EISDIR', 'ENOENT'].includes(code)) {
    return new UserError(`Cannot write ${target} (${code}).`, 'Make that place writable, or choose another one.');
  }
  return error;
}
