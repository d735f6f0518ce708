import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type * as Jsonc from 'jsonc-parser';
import { UserError } from '../model/user-error.js';

/** The text of a file as an editor or PowerShell saved it: UTF-8 or UTF-16, with or without a byte order mark. */
export function readUserText(file: string): string {
  let bytes: Buffer;
  try {
    bytes = readFileSync(file);
  } catch (error) {
    throw new UserError(
      `Cannot read ${file} (${(error as NodeJS.ErrnoException).code}).`,
      'Check that it is a readable file.',
    );
  }
  const encoding =
    bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : bytes[0] === 0xfe && bytes[1] === 0xff ? 'utf-16be' : 'utf-8';
  return new TextDecoder(encoding).decode(bytes);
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
