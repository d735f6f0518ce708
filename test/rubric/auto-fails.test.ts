import { describe, expect, test } from 'vitest';
import { decide } from '../../src/rubric/decide.js';
import { evidenceOf, fn, mutants, site, tests, times, withInstability } from './evidence.js';
import { codesOf, issuesOf, triggered } from './review.js';

const functions = (count) => times(count, (index) => fn(`f${index}`));
const running = (count) => tests(1, 'sound', { takes: functions(count).map(({ id }) => id) });

describe('AF-001', () => {
  test.each([
    { run: 5, expected: [] },
    { run: 4, expected: ['AF-001'] },
  ])('with $run of 10 public functions run, triggers $expected', ({ run, expected }) => {
    expect(triggered(decide(evidenceOf({ functions: functions(10), tests: running(run) })))).toEqual(expected);
  });

  test.each([
    { others: 9, core: [], expected: ['AF-001'] },
    { others: 10, core: [], expected: [] },
    { others: 10, core: ['src/pay.ts'], expected: ['AF-001'] },
  ])('with one unreached file beside $others functions and core $core, triggers $expected', ({ others, core, expected }) => {
    const all = [...functions(others), fn('pay', { file: 'src/pay.ts' })];
    expect(triggered(decide(evidenceOf({ functions: all, tests: running(others), core })))).toEqual(expected);
  });
});

describe('AF-002', () => {
  test.each([
    { hollow: 3, sound: 7, expected: ['AF-002'] },
    { hollow: 3, sound: 8, expected: [] },
    { hollow: 2, sound: 1, expected: [] },
    { hollow: 1, sound: 0, expected: ['AF-002'] },
  ])('with $hollow hollow and $sound sound tests, triggers $expected', ({ hollow, sound, expected }) => {
    expect(triggered(decide(evidenceOf({ tests: [...tests(hollow, 'hollow'), ...tests(sound, 'sound')] })))).toEqual(expected);
  });

  test.each([
    { asserted: 9, crashed: 0, survived: 31, expected: ['AF-002'] },
    { asserted: 10, crashed: 0, survived: 30, expected: [] },
    { asserted: 0, crashed: 0, survived: 39, expected: [] },
    { asserted: 5, crashed: 10, survived: 25, expected: ['AF-002'] },
    { asserted: 5, crashed: 30, survived: 5, expected: [] },
  ])('with $asserted asserted, $crashed crashed and $survived surviving mutants, triggers $expected', ({ asserted, crashed, survived, expected }) => {
    const judged = [...mutants(asserted, 'guard', 'killed'), ...mutants(crashed, 'guard', 'killed', { how: 'crash' }), ...mutants(survived, 'guard', 'survived')];
    expect(triggered(decide(evidenceOf({ mutants: judged })))).toEqual(expected);
  });
});

describe('AF-003', () => {
  test.each([
    { reading: 3, sound: 12, expected: ['AF-003'] },
    { reading: 3, sound: 13, expected: [] },
    { reading: 2, sound: 1, expected: [] },
  ])('with $reading private reads and $sound sound tests, triggers $expected', ({ reading, sound, expected }) => {
    expect(triggered(decide(evidenceOf({ tests: [...tests(reading, 'private'), ...tests(sound, 'sound')] })))).toEqual(expected);
  });
});

describe('AF-004 and AF-005', () => {
  test('blocks a flaky test whatever the score, with the command that shows it', () => {
    const review = decide(withInstability(evidenceOf(), { kind: 'flaky', cause: 'clock' }));
    expect(review).toMatchObject({ result: { score: 100, decision: 'IMPROVE' } });
    expect(review.auto_fail[3]).toMatchObject({ id: 'AF-004', triggered: true, command: 'npx vitest run' });
  });

  test('only warns of a timeout under load', () => {
    const review = decide(withInstability(evidenceOf({ tests: tests(1, 'sound', { state: 'failed' }) }), { kind: 'slow' }));
    expect(issuesOf(review).map(({ rule, priority }) => [rule, priority])).toEqual([['slow-test', 'suggested']]);
  });

  test('names the other test of an order failure', () => {
    const other = { file: 'test/other.test.ts', line: 7, name: 'fills the drawer' };
    const review = decide(withInstability(evidenceOf(), { kind: 'order', relation: 'breaks', other, otherId: null }));
    expect(review.auto_fail[4].evidence).toContain('fails when it runs after "fills the drawer" (test/other.test.ts:7)');
  });
});

describe('AF-006', () => {
  const errors = (count) => times(count, (index) => site(`e${index}`, 'error'));

  test('raises the three unreached error sites that prove it', () => {
    expect(codesOf(decide(evidenceOf({ sites: errors(3) })), 'untested-error-path')).toEqual(['SEM-COM/H', 'SEM-COM/H', 'SEM-COM/H']);
  });

  test.each([
    ['there are only two sites', 2, tests(1, 'sound')],
    ['even a hollow test reaches one', 3, [...tests(1, 'sound'), ...tests(1, 'hollow', { takes: ['e0'] })]],
    ['a test asserts an error', 3, tests(1, 'throwing')],
    ['the tests ran without probes', 3, tests(1, 'sound', { takes: null })],
  ])('stays clear when %s', (_, count, suite) => {
    expect(triggered(decide(evidenceOf({ sites: errors(count), tests: suite })))).toEqual([]);
  });
});
