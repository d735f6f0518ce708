import type { FlakeCause } from '../model/run.js';
import type { Effect } from '../runner/runner.js';

const SIGNS: [FlakeCause, RegExp][] = [
  ['randomness', /\bMath\.random\b|\brandom(UUID|Bytes|Int)\b|\bgetRandomValues\b|\bfaker\b/],
  ['network', /\bfetch\(|\b(axios|WebSocket|XMLHttpRequest)\b|\bhttps?\.(get|request)\b|\.listen\(/],
  ['shared file', /\b(read|write|append)File(Sync)?\b|\b(existsSync|tmpdir)\b/],
  ['clock', /\bDate\.now\b|\bnew Date\(\)|\bperformance\.now\b|\bhrtime\b|\bset(Timeout|Interval)\b/],
];

/** A likely cause, from what the file was seen to do and from code, the nearest to the test first. */
export function flakeCause(texts: string[], effects: Effect[]): FlakeCause {
  const happened = (cause: FlakeCause): boolean =>
    (cause !== 'network' || effects.includes('network')) &&
    (cause !== 'shared file' || effects.includes('writes') || effects.includes('reads'));
  for (const text of texts) {
    const sign = SIGNS.find(([cause, pattern]) => pattern.test(text) && happened(cause));
    if (sign) return sign[0];
  }
  return effects.includes('network') ? 'network' : effects.includes('writes') ? 'shared file' : 'unknown';
}
