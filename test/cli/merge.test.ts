import path from 'node:path';
import { expect, test } from 'vitest';
import { writeShard } from '../../src/review/shards.js';
import { mutant } from '../rubric/evidence.js';
import { read, scratchFolder } from '../support/project.js';
import { soundEvidence } from './evidence.js';
import { run } from './in-process.js';

/** Two shards of a project in `web`: one caught its mutant and the other did not. */
function downloadedShards() {
  const dir = scratchFolder();
  for (const [index, status] of [
    [1, 'killed'],
    [2, 'survived'],
  ]) {
    const evidence = soundEvidence({
      mode: 'shard',
      shard: { index, total: 2, fingerprint: 'f00d' },
      mutants: [mutant(status, 'boundary', status)],
    });
    writeShard(path.join(dir, `shard-${index}`), { index, total: 2, pathPrefix: 'web/', evidence });
  }
  return dir;
}

test('decides on the mutants of all shards, and writes the reports below the current folder', async () => {
  const dir = downloadedShards();
  const { exitCode, stdout } = await run(dir, ['merge', 'shard-2', 'shard-1', '--format', 'json']);
  expect([exitCode, ...JSON.parse(stdout).mutations.map(({ status }) => status)]).toEqual([0, 'killed', 'survived']);
  expect(read(dir, 'reports/test-architect/report.json')).toBe(stdout);
});

test('places findings as the shards saw the repository, in the folder and the history that the user names', async () => {
  const dir = downloadedShards();
  await run(dir, ['merge', '.', '--out', 'merged', '--history', 'runs.jsonl']);
  const paths = JSON.parse(read(dir, 'merged/codequality.json')).map(({ location }) => location.path);
  expect([...new Set(paths)]).toEqual(['web/src/till.ts']);
  expect(JSON.parse(read(dir, 'runs.jsonl')).decision).toBe('APPROVED');
});
