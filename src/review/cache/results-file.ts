// The cache's single results: one sealed line for each, in a file that several reviews may add to at once.
import fs from 'node:fs';
import { stableHash } from '../../model/stable-hash.js';
import { writeAtomically } from '../../project/user-files.js';

const CACHE_FORMAT = 1;
/** About 20 MB. Beyond it, the results that were used longest ago go. */
const MOST_RESULTS = 200_000;
/** Leaves room, so that a full cache is not written anew after every save. */
const RESULTS_AFTER_TRIMMING = 180_000;

/** What has been read of the file. A reviewer keeps it, so that its next review reads only what was added. */
export interface Results {
  file: string;
  /** By key, with the one used longest ago first. As text, so that no review can change another's result. */
  lines: Map<string, string>;
  bytesRead: number;
  /** A file that no longer has this line just before `bytesRead` has been replaced. To miss that costs only time. */
  lastLine: string;
}

export function noResults(file = ''): Results {
  return { file, lines: new Map(), bytesRead: 0, lastLine: '' };
}

/** False when the file is damaged. */
export function readResults(file: string, results: Results): boolean {
  // With no line to know the file by, nothing shows that it is still the one that was added to.
  if (results.file !== file || results.bytesRead === 0) Object.assign(results, noResults(file));
  const text = bytesFrom(file, results.bytesRead - Buffer.byteLength(results.lastLine)).toString();
  if (!text.startsWith(results.lastLine)) return readResults(file, Object.assign(results, noResults()));
  const lines = text.slice(results.lastLine.length).match(/[^\n]*\n|[^\n]+/g) ?? [];
  // A run that was killed may have left its last line unfinished.
  const torn = lines.at(-1)?.endsWith('\n') === false ? lines.pop() : undefined;
  for (const line of lines) {
    const entry = unseal<[string, unknown]>(line);
    if (!entry) return false;
    results.lines.set(entry[0], line);
    results.bytesRead += Buffer.byteLength(line);
    results.lastLine = line;
  }
  if (torn && results.bytesRead === 0) return false;
  if (torn) rewrite(results, [...results.lines]);
  return true;
}

export function useResult<Value>({ lines }: Results, key: string): Value | undefined {
  const line = lines.get(key);
  if (line === undefined) return undefined;
  lines.delete(key);
  lines.set(key, line);
  return unseal<[string, Value]>(line)![1];
}

export function addResult({ file, lines }: Results, key: string, value: unknown): void {
  const line = seal([key, value]);
  lines.set(key, line);
  fs.appendFileSync(file, line);
}

export function trimResults(results: Results): void {
  if (results.lines.size > MOST_RESULTS) rewrite(results, [...results.lines].slice(-RESULTS_AFTER_TRIMMING));
}

function rewrite(results: Results, kept: [string, string][]): void {
  Object.assign(results, noResults(results.file), { lines: new Map(kept) });
  const text = kept.map(([, line]) => line).join('');
  writeAtomically(results.file, text);
  Object.assign(results, { bytesRead: Buffer.byteLength(text), lastLine: kept.at(-1)![1] });
}

function bytesFrom(file: string, start: number): Buffer {
  if (!fs.existsSync(file)) return Buffer.alloc(0);
  const fd = fs.openSync(file, 'r');
  try {
    const bytes = Buffer.alloc(Math.max(0, fs.fstatSync(fd).size - start));
    return bytes.subarray(0, fs.readSync(fd, bytes, { position: start }));
  } finally {
    fs.closeSync(fd);
  }
}

/** JSON behind a checksum, so that damage is noticed and never read as a result. */
export function seal(value: unknown): string {
  const json = JSON.stringify(value);
  return `${stableHash(CACHE_FORMAT, json)} ${json}\n`;
}

/** Undefined for a line that is damaged. */
export function unseal<Value>(line: string): Value | undefined {
  const json = line.slice(line.indexOf(' ') + 1).trimEnd();
  return line.startsWith(`${stableHash(CACHE_FORMAT, json)} `) ? (JSON.parse(json) as Value) : undefined;
}
