import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { mergeShards } from '../../src/review/merge.js';
import { readShards, writeShard } from '../../src/review/shard-file.js';
import { scratchFolder } from '../support/project.js';

function shard(index, evidence = {}, total = 2) {
  const empty = { mode: 'shard', seed: 1, mutants: [], lostKills: [], independence: null, leftOut: null, unmeasured: [], notices: [] };
  return { index, total, dir: `out-${index}`, pathPrefix: '', evidence: { ...empty, shard: { index, total, fingerprint: 'same' }, ...evidence } };
}

const mutant = (id, file, start) => ({ id, file, span: { start } });
const flake = (file) => ({ kind: 'flaky', test: { file, line: 3, name: 'rolls' } });

describe('mergeShards', () => {
  it('puts the mutants of all shards in source order', () => {
    const merged = mergeShards([shard(2, { mutants: [mutant('y', 'a.js', 10)] }), shard(1, { mutants: [mutant('x', 'a.js', 9), mutant('z', 'b.js', 1)] })]);

    expect(merged).toMatchObject({ mode: 'review', shard: null, mutants: [{ id: 'x' }, { id: 'y' }, { id: 'z' }] });
  });

  it('counts an instability once, though two shards saw it', () => {
    const first = { findings: [flake('b.test.js')], filesChecked: ['b.test.js'], testsRunAlone: 2 };
    const second = { findings: [flake('b.test.js'), flake('a.test.js')], filesChecked: ['a.test.js'], testsRunAlone: 3 };

    const { independence } = mergeShards([shard(1, { independence: first }), shard(2, { independence: second })]);

    expect(independence).toEqual({ findings: [flake('a.test.js'), flake('b.test.js')], filesChecked: ['a.test.js', 'b.test.js'], testsRunAlone: 5 });
  });

  it('adds up what the budgets left out', () => {
    const merged = mergeShards([shard(1, { leftOut: { mutants: 4, independenceFiles: 1 } }), shard(2, { leftOut: { mutants: 3, independenceFiles: 0 } })]);

    expect(merged.leftOut).toEqual({ mutants: 7, independenceFiles: 1 });
  });

  it.each([
    ['Shards 1/3, 3/3 are missing.', [shard(2, {}, 3)]],
    ['Shard 1/2 is given twice', [shard(1), shard(2), shard(1)]],
    ['they differ in the number of shards', [shard(1), shard(2, {}, 3)]],
    ['they differ in --seed', [shard(1), shard(2, { seed: 2 })]],
    ['they differ in the code, the tests or the config', [shard(1), shard(2, { shard: { fingerprint: 'other' } })]],
  ])('refuses with "%s"', (message, shards) => {
    expect(() => mergeShards(shards)).toThrow(message);
  });
});

describe('a stored shard', () => {
  it('is found one folder down', () => {
    const dir = scratchFolder();
    writeShard(path.join(dir, 'first'), shard(1));
    writeShard(path.join(dir, 'second'), shard(2));

    expect(readShards(dir).map(({ index }) => index)).toEqual([1, 2]);
  });

  it.each([
    ['cut short', (text) => text.slice(0, -20), 'incomplete or damaged'],
    ['edited', (text) => text.replace('"seed":1', '"seed":7'), 'incomplete or damaged'],
    ['from another version', (text) => text.replace(/"tool":"[^"]*"/, '"tool":"99.0.0"'), 'written by test-architect 99.0.0'],
  ])('is refused when %s', (_, spoil, message) => {
    const dir = scratchFolder();
    const file = path.join(dir, 'shard.json');
    writeShard(dir, shard(1));
    fs.writeFileSync(file, spoil(fs.readFileSync(file, 'utf8')));

    expect(() => readShards(dir)).toThrow(message);
  });
});
