import { stableHash } from '../../model/stable-hash.js';

const CACHE_FORMAT = 1;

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
