import { describe, expect, test } from 'vitest';
import { inOrderOfHearing, judgeMutants } from '../../src/mutation/judge/judge-mutants.js';
import { NO_JOURNAL } from '../../src/runner/baseline.js';
import { DEARER, dearerFares, instrumented, INVERTED, OVER_18 } from './club.js';
import { callsAdult, checksAdult, juryFrom, openCourt } from './court.js';
import { memoryRunner, poolOf } from './memory-runner.js';
import { baselineOf, hitting, resultOf } from './results.js';

const checksFare = ({ fareFor }) => fareFor(30) === 3;
const killedBy = (name) => ({ status: 'killed', killedBy: name, how: 'assertion', credited: true });

async function judge(suite, mutants, { runners = 1, compiled = mutants, globalSetup, builds, ...judging } = {}) {
  const { runner, juries, court } = await openCourt(suite, { mutants: compiled, globalSetup, builds });
  const progress = [];
  const judged = await judgeMutants(mutants, {
    ...court,
    pool: poolOf([runner, ...Array.from({ length: runners - 1 }, () => memoryRunner(suite))]),
    juries,
    seed: 1,
    journal: NO_JOURNAL,
    realEditsOnly: false,
    setupProbes: new Set(),
    placeTest: ({ result }, index) => result.tests[index]?.path[0],
    onSettled: (count) => progress.push(count),
    onAudit: () => progress.push('audit'),
    ...judging,
  });
  return { judged, statuses: judged.map(({ status }) => status), progress, cost: runner.cost, runner };
}

describe.each([
  ['in a warm worker', {}],
  ['by real edits', { realEditsOnly: true }],
  ['on three runners', { runners: 3 }],
])('judged %s', (_how, options) => {
  test('each mutant gets its verdict', async () => {
    const { judged } = await judge(
      { 'test/adult.test.js': { tests: { admits: checksAdult } } },
      [INVERTED, OVER_18, DEARER],
      options,
    );

    expect(judged).toEqual([
      { ...INVERTED, ...killedBy('admits') },
      { ...OVER_18, status: 'survived', reason: 'never-differs', nearestTest: 'admits' },
      { ...DEARER, status: 'no-coverage' },
    ]);
  });

  test('the kill goes to the file named after the source, and else to the narrowest', async () => {
    const both = (world) => checksAdult(world) && checksFare(world);
    const suite = {
      'test/adult.test.js': { tests: { own: both } },
      'test/door.test.js': { tests: { door: checksAdult } },
      'test/till.test.js': { tests: { till: checksFare } },
    };

    const { judged } = await judge(suite, [INVERTED, DEARER], options);

    expect(judged).toEqual([
      { ...INVERTED, ...killedBy('own') },
      { ...DEARER, ...killedBy('till') },
    ]);
  });
});

test('a mutant that could not be compiled in is judged by its real edit', async () => {
  const { judged } = await judge({ 'test/adult.test.js': { tests: { admits: checksAdult } } }, [INVERTED], {
    compiled: [],
  });

  expect(judged).toEqual([{ ...INVERTED, ...killedBy('admits') }]);
});

test('files are heard from narrow to broad, then those without probes, then those without an effective test', () => {
  const jury = (name, probes, trust, hollow) =>
    juryFrom(baselineOf(name, resultOf([hitting(...probes)]), trust), hollow);
  const juries = [
    jury('hollow', [], {}, [0]),
    jury('unprobed', [], { probed: false }),
    jury('broad', [1, 2]),
    jury('narrow', [1]),
  ];

  expect(inOrderOfHearing(juries).map(({ baseline }) => baseline.file.file)).toEqual([
    'narrow',
    'broad',
    'unprobed',
    'hollow',
  ]);
});

test.each([
  ['with an audit of a survivor', callsAdult, [2, 1, 'audit']],
  ['with no audit when there is nothing to audit', checksAdult, [2, 1]],
])(
  'progress counts first the mutants that need no run, then each other one once, %s',
  async (_audit, second, expected) => {
    const suite = {
      'test/adult.test.js': { tests: { calls: callsAdult } },
      'test/door.test.js': { tests: { second } },
    };

    const { progress } = await judge(suite, [INVERTED, OVER_18, DEARER]);

    expect(progress).toEqual(expected);
  },
);

describe('the audit', () => {
  /** A package keeps the first answer that it was given, and the source is still called. */
  const cachesFare = ({ worker, fareFor }) => {
    const fare = fareFor(30);
    return (worker.fare ??= fare) === 3;
  };

  test('sends every verdict of a file to real edits when one is contradicted', async () => {
    const { statuses, progress } = await judge({ 'test/fare.test.js': { tests: { cachesFare } } }, dearerFares(3));

    expect(statuses).toEqual(['killed', 'killed', 'killed']);
    expect(progress).toEqual([0, 1, 1, 1, 'audit']);
  });

  test('costs one new process when it agrees', async () => {
    const { statuses, cost } = await judge(
      { 'test/fare.test.js': { tests: { calls: ({ fareFor }) => fareFor(30) > 0 } } },
      dearerFares(3),
    );

    expect(statuses).toEqual(['survived', 'survived', 'survived']);
    expect(cost).toEqual({ trials: 4, workers: 1, restarts: 0 });
  });

  test('contradicts nothing when the real edit cannot be measured', async () => {
    const fares = dearerFares(4);
    // Kills are audited only from some four hundred mutants on.
    const mutants = fares.flatMap((mutant) => Array.from({ length: 100 }, () => ({ ...mutant })));

    const { statuses, progress } = await judge({ 'test/fare.test.js': { tests: { checksFare } } }, mutants, {
      compiled: fares,
      builds: checksFare,
    });

    expect(progress.at(-1)).toBe('audit');
    expect(new Set(statuses)).toEqual(new Set(['killed']));
  });
});

describe('a worker that mutants spoil', () => {
  const staysRed =
    (isSpoiling) =>
    ({ worker, fareFor }) => {
      const fare = fareFor(30);
      worker.spoilt ||= fare !== 3 && isSpoiling(fare);
      return fare === 3 && !worker.spoilt;
    };

  test('is given up after five in a row, and the real edits kill them all', async () => {
    const mutants = dearerFares(8);

    const { statuses, cost } = await judge(
      { 'test/fare.test.js': { tests: { charges: staysRed(() => true) } } },
      mutants,
    );

    expect(statuses).toEqual(mutants.map(() => 'killed'));
    // A trial and a control for each of five warm tries and eight real edits.
    expect(cost.trials).toBe(2 * (5 + 8));
  });

  test('is kept while every other mutant leaves it sound', async () => {
    const { cost } = await judge(
      { 'test/fare.test.js': { tests: { charges: staysRed((fare) => fare % 2 === 0) } } },
      dearerFares(14),
    );

    // A trial and a control for each of fourteen warm tries and seven real edits.
    expect(cost.trials).toBe(2 * (14 + 7));
  });
});

describe('the journal', () => {
  const suiteWith = (file) => ({
    'test/adult.test.js': { tests: { calls: callsAdult, charges: checksFare }, ...file },
  });

  test('gives a second review the same verdicts with no trial, audits included', async () => {
    const journal = new Map();

    const first = await judge(suiteWith({}), [INVERTED, DEARER], { journal });
    const second = await judge(suiteWith({}), [INVERTED, DEARER], { journal });

    expect(second.judged).toEqual(first.judged);
    expect(second.cost.trials).toBe(0);
  });

  test('is not believed once the killer has become hollow', async () => {
    const journal = new Map();
    await judge(suiteWith({}), [DEARER], { journal });

    const { judged } = await judge(suiteWith({ hollow: [1] }), [DEARER], { journal });

    expect(judged).toEqual([{ ...DEARER, ...killedBy('charges'), credited: false }]);
  });

  test.each([
    ['by a file that uses a shared resource', { effects: ['shared-resource'] }, {}, 'killed'],
    ['that could not be measured', {}, { builds: checksFare, realEditsOnly: true }, 'not-measured'],
  ])('keeps no verdict %s', async (_which, file, options, status) => {
    const journal = new Map();

    const { statuses } = await judge(suiteWith(file), [DEARER], { journal, ...options });

    expect({ statuses, kept: journal.size }).toEqual({ statuses: [status], kept: 0 });
  });
});

describe('a mutant that global setup runs', () => {
  const code = instrumented([INVERTED]);
  const { reach } = code.mutants.get(INVERTED.id);
  const { loaded } = code.sources.get(INVERTED.file);
  const globalSetup = ({ isAdult }) => ({ admitted: isAdult(30) });
  const suite = { 'test/door.test.js': { tests: { seeded: ({ fixture }) => fixture.admitted } } };

  test('is killed by a test that never calls it, and leaves the setup unmutated', async () => {
    const { judged, runner } = await judge(suite, [INVERTED], { globalSetup, setupProbes: new Set([reach]) });

    expect(judged).toEqual([{ ...INVERTED, ...killedBy('seeded') }]);
    expect(await runner.run({ file: { file: 'test/door.test.js' } })).toMatchObject({ tests: [{ state: 'passed' }] });
  });

  test.each([
    ['killed when a test reaches it in a server that the setup started', [loaded], [reach], 'killed'],
    ['not covered when the setup only loads its source', [loaded], [], 'no-coverage'],
    ['left to its test when a process of the test alone reaches it', [], [reach], 'survived'],
  ])('is %s', async (_what, inSetup, outside, status) => {
    const juries = [juryFrom(baselineOf('test/door.test.js', resultOf(['passed'], { outside })))];

    const { statuses } = await judge(suite, [INVERTED], { globalSetup, juries, setupProbes: new Set(inSetup) });

    expect(statuses).toEqual([status]);
  });

  test('needs no restart when a test has killed it already', async () => {
    const { statuses, cost } = await judge({ 'test/adult.test.js': { tests: { checksAdult } } }, [INVERTED], {
      globalSetup,
      setupProbes: new Set([reach]),
    });

    expect({ statuses, restarts: cost.restarts }).toEqual({ statuses: ['killed'], restarts: 0 });
  });
});
