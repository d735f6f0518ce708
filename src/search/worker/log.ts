import fs from 'node:fs';
import { deserialize, serialize } from 'node:v8';

// Taken before a test can mock them.
const { openSync, writeSync } = fs;

/** Unlike JSON, this keeps `undefined`, `NaN`, maps and cycles. */
const lineOf = (record: unknown): string => `${serialize(record).toString('base64')}\n`;

export function writeLog(file: string, record: unknown): void {
  fs.writeFileSync(file, lineOf(record));
}

/** Returns a function that appends a record. */
export function openLog<T>(file: string): (record: T) => void {
  const descriptor = openSync(file, 'a');
  return (record) => void writeSync(descriptor, lineOf(record));
}

/** A last line without its end was cut short, and is left out. */
export function readLog<T>(file: string): T[] {
  const lines = fs.existsSync(file) ? fs.readFileSync(file, 'latin1').split('\n').slice(0, -1) : [];
  return lines.map((line) => deserialize(Buffer.from(line, 'base64')) as T);
}
