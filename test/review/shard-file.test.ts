import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { UserError } from '../../src/model/user-error.js';
import { readShards, writeShard } from '../../src/review/shards.js';
import { read, scratchFolder, writeFiles } from '../support/project.js';

const shard = (index) => ({ index, total: 2, pathPrefix: 'web/', evidence: { seed: 1 } });

describe('a stored shard', () => {
  it('is read back as it was written', () => {
    const dir = scratchFolder();
    writeShard(dir, shard(1));

    expect(readShards(dir)).toEqual([{ ...shard(1), dir }]);
  });

  it('is found one folder down', () => {
    const dir = scratchFolder();
    writeFiles(dir, { 'logs/run.txt': '' });
    writeShard(path.join(dir, 'first'), shard(1));
    writeShard(path.join(dir, 'second'), shard(2));

    expect(readShards(dir)).toEqual([
      { ...shard(1), dir: path.join(dir, 'first') },
      { ...shard(2), dir: path.join(dir, 'second') },
    ]);
  });

  it.each([
    ['cut short', (text) => text.slice(0, -20), 'incomplete or damaged'],
    ['edited', (text) => text.replace('"seed":1', '"seed":7'), 'incomplete or damaged'],
    ['no object', () => 'null', 'incomplete or damaged'],
    [
      'from another version',
      (text) => text.replace(/"tool":"[^"]*"/, '"tool":"99.0.0"'),
      'written by test-architect 99.0.0',
    ],
    [
      'in another format',
      (text) => text.replace('"version":1', '"version":2'),
      'Run the shards and the merge with one version.',
    ],
  ])('is refused when %s', (_, spoil, message) => {
    const dir = scratchFolder();
    writeShard(dir, shard(1));
    writeFiles(dir, { 'shard.json': spoil(read(dir, 'shard.json')) });

    expect(() => readShards(dir)).toThrow(message);
  });

  it.each([
    ['gone', 'is not a folder.'],
    ['logs/run.txt', 'is not a folder.'],
    ['logs', 'holds no shard.json.'],
  ])('is not in %s, which %s', (name, problem) => {
    const dir = scratchFolder();
    writeFiles(dir, { 'logs/run.txt': '' });

    expect(() => readShards(path.join(dir, name))).toThrow(
      new UserError(`${path.join(dir, name)} ${problem}`, 'Pass the --out folder of each run with --shard.'),
    );
  });
});
