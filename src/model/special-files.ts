import fs from 'node:fs';

// The guard uses this beside tests, which may replace it.
const { statSync } = fs;

/**
 * Wraps a `stat` that may meet a socket or a pipe. Node's `realpathSync` looks at the last `stat` of the whole process,
 * and after one of those it stops following links. An import of a linked package, as pnpm's all are, then comes out empty.
 */
export function mayBeSpecial<Stats extends fs.Stats | undefined>(stats: Stats): Stats {
  if (stats?.isSocket() || stats?.isFIFO()) statSync('/');
  return stats;
}
