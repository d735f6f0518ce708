import { randomUUID } from 'node:crypto';
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../model/user-error.js';

/** A reader sees the old file or the new one, never a part. */
export function writeAtomically(file: string, content: string): void {
  const draft = `${file}.${randomUUID()}.tmp`;
  try {
    mkdirSync(path.dirname(file), { recursive: true });
    try {
      writeFileSync(draft, content);
      renameSync(draft, file);
    } finally {
      rmSync(draft, { force: true });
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
