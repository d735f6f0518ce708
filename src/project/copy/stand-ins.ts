// A stand-in has the name, size and date of a file that is not copied, and takes no room. Its first bytes say where the
// content is, and it is filled when something opens it. Unlike a link, it never leads a write to the user's file.
import { Buffer } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';

// The guard uses this beside tests, which may replace these.
const { chmodSync, closeSync, existsSync, fstatSync, ftruncateSync, futimesSync } = fs;
const { openSync, readFileSync, readSync, statSync, writeSync } = fs;
const { parse, stringify } = JSON;
const { join } = path;

/** A stand-in takes one block, so a file of this size is as cheap to copy. */
export const STAND_IN_BYTES = 4096;
/** No parser takes this for the start of a program. */
const MARK = '\0) stand-in by test-architect ';
const CHUNK_BYTES = 2 ** 20;

export function writeStandIn(file: string, from: string): void {
  const { size, mode, mtime } = statSync(from);
  const descriptor = openSync(file, 'w', mode);
  try {
    writeSync(descriptor, `${MARK}${stringify([from, size])}\n`);
    ftruncateSync(descriptor, size);
    futimesSync(descriptor, mtime, mtime);
  } finally {
    closeSync(descriptor);
  }
}

/** The first block of a file; empty for anything that is not a readable file. */
export function headOf(file: string): string {
  try {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return '';
    const descriptor = openSync(file, 'r');
    const head = Buffer.allocUnsafe(STAND_IN_BYTES);
    const length = readSync(descriptor, head, 0, head.length, 0);
    closeSync(descriptor);
    return head.toString('utf8', 0, length);
  } catch {
    return '';
  }
}

/** Gives a stand-in its content, in place and beneath whatever was appended to it. Returns the file that it stood for. */
export function fillStandIn(file: string): string | null {
  const head = headOf(file);
  if (!head.startsWith(MARK)) return null;
  const [from, size] = parse(head.slice(MARK.length, head.indexOf('\n'))) as [string, number];
  const { mode, mtime } = statSync(file);
  const source = openSync(from, 'r');
  chmodSync(file, mode | 0o200);
  const target = openSync(file, 'r+');
  try {
    const [chunk, zeros] = [Buffer.allocUnsafe(CHUNK_BYTES), Buffer.alloc(CHUNK_BYTES)];
    const copy = (start: number, end: number): void => {
      const length = readSync(source, chunk.fill(0, 0, end - start), 0, end - start, start);
      if (start === 0 || chunk.compare(zeros, 0, length, 0, length) !== 0)
        writeSync(target, chunk, 0, end - start, start);
    };
    const end = Math.min(size, fstatSync(target).size);
    for (let at = STAND_IN_BYTES; at < end; at += CHUNK_BYTES) copy(at, Math.min(at + CHUNK_BYTES, end));
    // The mark goes last, so that another process never takes a half-filled file for a whole one.
    copy(0, Math.min(STAND_IN_BYTES, end));
    futimesSync(target, mtime, mtime);
  } finally {
    closeSync(source);
    closeSync(target);
    chmodSync(file, mode);
  }
  return from;
}

/** `list` names the stand-ins that a program may need, and `done` exists while they are all filled. */
export function standInFiles(scratch: string): { list: string; done: string } {
  return { list: join(scratch, 'stand-ins.json'), done: join(scratch, 'stand-ins.done') };
}

/** Before something runs that opens files unseen. */
export function fillStandIns(scratch: string): void {
  const { list, done } = standInFiles(scratch);
  if (!existsSync(list) || existsSync(done)) return;
  for (const [file, from] of parse(readFileSync(list, 'utf8')) as [string, string][])
    if (existsSync(from)) fillStandIn(file);
  closeSync(openSync(done, 'w'));
}
