import type { Finding } from '../model/finding.js';
import { stableHash } from '../model/stable-hash.js';

/** `rule:` and hex digits, of which the first come from the file alone. Nothing in it depends on a line number. */
export function issueId(
  { rule, file, anchor }: Pick<Finding, 'rule' | 'file' | 'anchor'>,
  namesakesBefore = 0,
): string {
  return `${rule}:${fileMark(file)}${stableHash(file, anchor, namesakesBefore).slice(0, 8)}`;
}

export function fileMark(file: string): string {
  return stableHash(file).slice(0, 6);
}

export function readIssueId(id: string): { rule: string; fileMark: string } {
  const [rule = '', digits = ''] = id.split(':');
  return { rule, fileMark: digits.slice(0, 6) };
}
