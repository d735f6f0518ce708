import { describe, expect, test } from 'vitest';
import { verdictOf } from '../../src/mutation/judge/verdict.js';
import { WHOLE_FILE } from '../../src/runner/dry-run.js';
import { instrumented, OVER_18, SPARE_PROBE } from './club.js';
import { dryRunOf, hitting, testFileFrom, KILLED, resultOf, SURVIVED } from './results.js';

const ENTERED = SPARE_PROBE;
const MUTANT = { ...OVER_18, functionId: 'isAdult' };
const CODE = { ...instrumented(), functions: new Map([['isAdult', ENTERED]]) };
const PROBES = CODE.mutants.get(MUTANT.id);
const { reach, differed } = PROBES;
const { loaded } = CODE.sources.get(MUTANT.file);

const testFile = (name, tests, { hollow, trust, ...more } = {}) =>
  testFileFrom(dryRunOf(name, resultOf(tests, more), trust), hollow);
const attempt = (before, outcome, more = {}) => ({
  mutant: MUTANT,
  probes: PROBES,
  testFile: before,
  way: 'warm',
  tests: [0],
  outcome,
  ...more,
});
const place = ({ file }, index) => [file.file, index];

describe('a verdict', () => {
  const [club, door] = [testFile('club.test.js', ['passed']), testFile('door.test.js', ['passed'])];

  test.each([
    [
      'names the test that killed',
      KILLED,
      { status: 'killed', killedBy: ['door.test.js', 0], how: 'assertion', credited: true },
    ],
    [
      'names the file when no test did',
      { status: 'timeout', how: 'crash', credited: false },
      { status: 'timeout', killedBy: ['door.test.js', WHOLE_FILE], how: 'crash', credited: false },
    ],
    [
      'is not measured when one file could not judge',
      { status: 'not-measured', note: 'The build failed.' },
      { status: 'not-measured', note: 'The build failed.' },
    ],
    ['is not measured when one file has not judged', undefined, { status: 'not-measured' }],
  ])('%s', (_what, outcome, expected) => {
    expect(verdictOf(MUTANT, [attempt(club, SURVIVED), attempt(door, outcome)], [club, door], CODE, place)).toEqual(
      expected,
    );
  });

  test('is no coverage, with no test to extend, when no file loads the source', () => {
    expect(verdictOf(OVER_18, [], [club], CODE, place)).toStrictEqual({ status: 'no-coverage' });
  });
});

describe('a survivor', () => {
  const unknown = { probes: { ...PROBES, differed: null } };

  test.each([
    ['not-asserted', 'a test hit the boundary', testFile('club.test.js', [hitting(reach, differed)]), {}],
    [
      'not-asserted',
      'a child process hit the boundary',
      testFile('club.test.js', ['passed'], { outside: [differed] }),
      {},
    ],
    ['never-differs', 'nothing hit the boundary', testFile('club.test.js', [hitting(reach)]), {}],
    ['not-asserted', 'no probe can tell and some test may differ', testFile('club.test.js', [hitting(reach)]), unknown],
    [
      'never-differs',
      'no probe can tell and no test may differ',
      testFile('club.test.js', [hitting(reach)]),
      { ...unknown, way: 'edit', tests: [] },
    ],
    ['never-differs', 'it needed no run', testFile('club.test.js', ['passed']), { ...unknown, way: 'none', tests: [] }],
    [
      'not-asserted',
      'it has no probes',
      testFile('club.test.js', ['passed']),
      { probes: undefined, way: 'edit', tests: [] },
    ],
  ])('has the reason %s when %s', (reason, _when, before, more) => {
    expect(verdictOf(MUTANT, [attempt(before, SURVIVED, more)], [], CODE, place)).toEqual({
      status: 'survived',
      reason,
    });
  });

  test('is marked when its test files run without probes', () => {
    const unprobed = testFile('club.test.js', ['passed'], { trust: { probed: false } });
    expect(verdictOf(MUTANT, [attempt(unprobed, SURVIVED, { way: 'edit', tests: [] })], [], CODE, place)).toEqual({
      status: 'survived',
      reason: 'not-asserted',
      unprobed: true,
    });
  });

  test.each([
    ['in-part', 'only reach it', [reach]],
    [undefined, 'make it differ', [reach, differed]],
  ])('has the mark %s in a mixed suite whose tests with probes %s', (mark, _what, hits) => {
    const plan = [
      attempt(testFile('club.test.js', [hitting(...hits)]), SURVIVED),
      attempt(testFile('size.test.js', ['passed'], { trust: { probed: false } }), SURVIVED, { way: 'edit', tests: [] }),
    ];

    expect(verdictOf(MUTANT, plan, [], CODE, place)).toEqual({
      status: 'survived',
      reason: 'not-asserted',
      unprobed: mark,
    });
  });
});

describe('the test to extend', () => {
  test.each([
    [
      'one that makes the mutant differ',
      [testFile('adult.test.js', [hitting(reach)]), testFile('club.test.js', [hitting(reach), hitting(differed)])],
      ['club.test.js', 1],
    ],
    ['else one that reaches it', [testFile('club.test.js', [hitting(ENTERED), hitting(reach)])], ['club.test.js', 1]],
    [
      'else one that enters its function',
      [testFile('club.test.js', [hitting(loaded), hitting(ENTERED)])],
      ['club.test.js', 1],
    ],
    [
      'else the first to run in a file that imports its source',
      [testFile('club.test.js', ['skipped', 'passed'], hitting(loaded))],
      ['club.test.js', 1],
    ],
    [
      'in the file named after the source',
      [testFile('club.test.js', [hitting(reach)]), testFile('adult.test.js', [hitting(reach)])],
      ['adult.test.js', 0],
    ],
    [
      'an effective one',
      [testFile('club.test.js', [hitting(reach), 'passed', hitting(reach)], { hollow: [0] })],
      ['club.test.js', 2],
    ],
    [
      'a hollow one when no other reaches it',
      [testFile('club.test.js', ['passed', hitting(reach)], { hollow: [1] })],
      ['club.test.js', 1],
    ],
    [
      'in a file whose child process reaches it',
      [testFile('club.test.js', ['passed'], { outside: [reach] })],
      ['club.test.js', 0],
    ],
    [
      'the file itself when none of its tests ran',
      [testFile('club.test.js', ['skipped'], hitting(loaded))],
      ['club.test.js', WHOLE_FILE],
    ],
  ])('is %s', (_which, judges, nearestTest) => {
    expect(verdictOf(MUTANT, [], judges, CODE, place)).toEqual({ status: 'no-coverage', nearestTest });
  });
});
