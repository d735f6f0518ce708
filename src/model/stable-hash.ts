import { createHash } from 'node:crypto';

/** Sixteen hex digits that depend only on the parts. */
export function stableHash(...parts: (string | number)[]): string {
  return createHash('sha256').update(parts.join('\0')).digest('hex').slice(0, 16);
}

/** A number in [0, 1) that depends only on the parts, for seeded choices that stay put as their neighbours change. */
export function stableRandom(...parts: (string | number)[]): number {
  return Number.parseInt(stableHash(...parts).slice(0, 12), 16) / 2 ** 48;
}
