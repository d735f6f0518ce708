import { describe, expect, it } from 'vitest';
import { mergeShards } from '../../src/review/merge.js';

function shard(index, evidence = {}, total = 2) {
  const empty = {
    mode: 'shard',
    seed: 1,
    mutants: [],
    lostKills: [],
    independence: null,
    leftOut: null,
    unmeasured: [],
    notices: [],
  };
  return {
    index,
    total,
    dir: `out-${index}`,
    pathPrefix: '',
    evidence: { ...empty, shard: { index, total, fingerprint: 'same' }, ...evidence },
  };
}

const mutant = (id, file, start) => ({ id, file, span: { start } });
const flake = (file) => ({ kind: 'flaky', test: { file, line: 3, name: 'rolls' } });

describe('mergeShards', () => {
  it('puts the mutants of all shards in source order', () => {
    const merged = mergeShards([
      shard(2, { mutants: [mutant('y', 'a.js', 10)] }),
      shard(1, { mutants: [mutant('x', 'a.js', 9), mutant('z', 'b.js', 1)] }),
    ]);

    expect(merged).toMatchObject({ mode: 'review', shard: null, mutants: [{ id: 'x' }, { id: 'y' }, { id: 'z' }] });
  });

  it.for([
    ['another test', { status: 'killed', killedBy: { id: 'steady' } }, 'killed'],
    ['nothing else', { status: 'survived' }, 'survived'],
    ['a second flaky test', { status: 'killed', killedBy: { id: 'spins' } }, 'not-measured'],
  ])('drops the kill by a test that another shard found flaky, where %s catches the mutant', ([, second, status]) => {
    const killed = { ...mutant('x', 'a.js', 9), status: 'killed', killedBy: { id: 'rolls' }, withoutKiller: second };
    const knowing = { shard: { index: 2, total: 2, fingerprint: 'same', flaky: ['rolls', 'spins'] } };

    const [merged] = mergeShards([shard(1, { mutants: [killed] }), shard(2, knowing)]).mutants;

    expect([merged.status, merged.killedBy]).toEqual([status, status === 'killed' ? second.killedBy : undefined]);
  });

  it('names only the layers of containment that every shard had', () => {
    const merged = mergeShards([
      shard(1, { run: { containment: ['os', 'guard'] } }),
      shard(2, { run: { containment: ['guard'] } }),
    ]);

    expect(merged.run.containment).toEqual(['guard']);
  });

  it('counts an instability once, though two shards saw it', () => {
    const first = { findings: [flake('b.test.js')], filesChecked: ['b.test.js'], testsRunAlone: 2 };
    const second = {
      findings: [flake('b.test.js'), flake('a.test.js')],
      filesChecked: ['a.test.js'],
      testsRunAlone: 3,
    };

    const { independence } = mergeShards([shard(1, { independence: first }), shard(2, { independence: second })]);

    expect(independence).toEqual({
      findings: [flake('a.test.js'), flake('b.test.js')],
      filesChecked: ['a.test.js', 'b.test.js'],
      testsRunAlone: 5,
    });
  });

  it('adds up what the budgets left out', () => {
    const merged = mergeShards([
      shard(1, { leftOut: { mutants: 4, independenceFiles: 1 } }),
      shard(2, { leftOut: { mutants: 3, independenceFiles: 0 } }),
    ]);

    expect(merged.leftOut).toEqual({ mutants: 7, independenceFiles: 1 });
  });

  it('remembers that one shard had no time for lost kills', () => {
    const leftOut = { mutants: 0, independenceFiles: 0, lostKills: true };

    expect(mergeShards([shard(1), shard(2, { leftOut })]).leftOut).toEqual(leftOut);
  });

  it('takes the last time, and lists each lost kill, unmeasured file and notice once', () => {
    const [early, late] = [mutant('x', 'a.js', 9), mutant('y', 'a.js', 10)].map((each) => ({ mutant: each }));
    const [menu, page] = ['Menu.vue', 'Page.vue'].map((file) => ({ file, why: 'a component' }));
    const first = { timestamp: '2026-03-02', lostKills: [late], unmeasured: [menu], notices: ['Slow'] };
    const second = {
      timestamp: '2026-03-01',
      lostKills: [late, early],
      unmeasured: [menu, page],
      notices: ['Slow', 'Cold'],
    };

    expect(mergeShards([shard(1, first), shard(2, second)])).toMatchObject({
      timestamp: '2026-03-02',
      lostKills: [early, late],
      unmeasured: [menu, page],
      notices: ['Slow', 'Cold'],
    });
  });

  it('keeps a change with nothing to review as it is', () => {
    const nothing = { mode: 'nothing', shard: null, change: { base: 'c0ffee' } };

    expect(mergeShards([shard(1, nothing), shard(2, nothing)])).toMatchObject({
      ...nothing,
      independence: null,
      leftOut: null,
    });
  });

  it.each([
    ['There are no shards to merge.', []],
    ['Shard 2/2 is missing.', [shard(1)]],
    ['they differ in --depth', [shard(1), shard(2, { depth: 'full' })]],
    ['they differ in --threshold', [shard(1), shard(2, { threshold: 90 })]],
    ['they differ in --strict', [shard(1), shard(2, { strict: true })]],
    ['they differ in --project', [shard(1), shard(2, { only: { projects: ['cart'] } })]],
    ['they differ in --since', [shard(1), shard(2, { change: { base: 'c0ffee' } })]],
    ['they differ in whether the suite runs', [shard(1), shard(2, { failure: { kind: 'will-not-run' } })]],
    ['Shards 1/3, 3/3 are missing.', [shard(2, {}, 3)]],
    ['Shard 1/2 is given twice', [shard(1), shard(2), shard(1)]],
    ['they differ in the number of shards', [shard(1), shard(2, {}, 3)]],
    ['they differ in --seed', [shard(1), shard(2, { seed: 2 })]],
    ['they differ in the code, the tests or the config', [shard(1), shard(2, { shard: { fingerprint: 'other' } })]],
  ])('refuses with "%s"', (message, shards) => {
    expect(() => mergeShards(shards)).toThrow(message);
  });
});
