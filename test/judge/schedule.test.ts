import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { decisiveAttempts } from '../../src/mutation/judge/attempt.js';
import { inRunOrder, runPlans } from '../../src/mutation/judge/schedule.js';
import { dryRunOf, testFileFrom, resultOf } from './results.js';

const SEEDED = { seed: 1, numRuns: 40, endOnFailure: true };
const NAMES = ['adult', 'door', 'fare', 'till'];
const OUTCOMES = {
  kills: { status: 'killed', credited: true },
  grazes: { status: 'killed', credited: false },
  spares: { status: 'survived' },
};

const poolOf = (runners) => ({
  first: runners[0],
  async together(work) {
    const failure = (await Promise.allSettled(runners.map(work))).find(({ status }) => status === 'rejected');
    if (failure) throw failure.reason;
  },
});

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function testFile(name, { hollow = false, shared = false, ms = 0 } = {}) {
  return testFileFrom(
    dryRunOf(`test/${name}.test.js`, resultOf([{ ms }], { ms, effects: shared ? ['shared-resource'] : [] })),
    hollow ? [0] : [],
  );
}

/** `cases` has one entry for each file, which is null where the file does not reach the mutant. */
function planFor(judges, cases, id, source = 'club') {
  const mutant = { id, file: `src/${source}.js` };
  return inRunOrder(
    judges.flatMap((before, position) =>
      cases[position] ? { mutant, testFile: before, way: 'warm', does: 'spares', ms: 10, ...cases[position] } : [],
    ),
  );
}

/** Judges on a fake clock, and notes who done what and when. The job at `failAt` throws. */
async function schedule(judges, plans, runners, failAt) {
  const start = Date.now();
  const jobs = [];
  const judge = async (runner, attempt) => {
    const job = {
      runner,
      id: attempt.mutant.id,
      file: attempt.testFile.stem,
      from: Date.now() - start,
      to: Date.now() - start + attempt.ms,
    };
    const position = jobs.push(job) - 1;
    await new Promise((resolve) => setTimeout(resolve, attempt.ms));
    if (position === failAt) throw new Error('The runner is gone.');
    attempt.outcome =
      OUTCOMES[attempt.does === 'kills' && attempt.testFile.effective.size === 0 ? 'grazes' : attempt.does];
  };
  const pool = poolOf([...Array(runners).keys()]);
  const [[ending]] = await Promise.all([
    Promise.allSettled([runPlans(pool, judges, plans, judge)]),
    vi.runAllTimersAsync(),
  ]);
  return { jobs, error: ending.reason, done: jobs.map(({ id, file }) => `${id} ${file}`) };
}

describe('for any suite, any delays and any number of runners', () => {
  const forEachFile = (arbitrary) => fc.array(arbitrary, { minLength: NAMES.length, maxLength: NAMES.length });
  const aCase = fc.record({
    way: fc.constantFrom('warm', 'edit'),
    does: fc.constantFrom('spares', ...Object.keys(OUTCOMES)),
    ms: fc.integer({ min: 1, max: 500 }),
  });
  const suites = fc.record({
    files: forEachFile(fc.record({ hollow: fc.boolean(), shared: fc.boolean(), ms: fc.nat(1000) })),
    mutants: fc.array(fc.record({ source: fc.constantFrom(...NAMES), cases: forEachFile(fc.option(aCase)) }), {
      minLength: 1,
      maxLength: 8,
    }),
    runners: fc.integer({ min: 1, max: 5 }),
  });
  const setUp = ({ files, mutants }) => {
    const judges = files.map((file, position) => testFile(NAMES[position], file));
    return { judges, plans: mutants.map(({ source, cases }, id) => planFor(judges, cases, id, source)) };
  };

  test('the verdicts are those of running every file in turn', async () => {
    await fc.assert(
      fc.asyncProperty(suites, async (suite) => {
        const { judges, plans } = setUp(suite);
        const expected = plans.map((plan) => {
          const kill =
            plan.find(({ does, testFile }) => does === 'kills' && testFile.effective.size === 1) ??
            plan.find(({ does }) => does !== 'spares');
          return (kill ? [kill] : plan).map(({ testFile }) => [testFile.stem, kill ? 'killed' : 'survived']);
        });

        await schedule(judges, plans, suite.runners);

        expect(
          plans.map((plan) => decisiveAttempts(plan).map(({ testFile, outcome }) => [testFile.stem, outcome?.status])),
        ).toEqual(expected);
      }),
      SEEDED,
    );
  });

  test('no mutant is before two runners at once, or before one file twice', async () => {
    await fc.assert(
      fc.asyncProperty(suites, async (suite) => {
        const { judges, plans } = setUp(suite);

        const { jobs } = await schedule(judges, plans, suite.runners);

        const clashes = (later, position) =>
          jobs
            .slice(0, position)
            .some(({ id, file, to }) => id === later.id && (to > later.from || file === later.file));
        expect(jobs.filter(clashes)).toEqual([]);
      }),
      SEEDED,
    );
  });

  test('only the first runner hears a file that uses a shared resource', async () => {
    await fc.assert(
      fc.asyncProperty(suites, async (suite) => {
        const { judges, plans } = setUp(suite);

        const { jobs } = await schedule(judges, plans, suite.runners);

        expect(jobs.filter(({ runner, file }) => runner !== 0 && suite.files[NAMES.indexOf(file)].shared)).toEqual([]);
      }),
      SEEDED,
    );
  });

  test('an error is passed on, and no job starts after it', async () => {
    await fc.assert(
      fc.asyncProperty(suites, fc.nat(3), async (suite, failAt) => {
        const { judges, plans } = setUp(suite);

        const { jobs, error } = await schedule(judges, plans, suite.runners, failAt);

        fc.pre(failAt < jobs.length);
        expect(error).toEqual(new Error('The runner is gone.'));
        expect(jobs.filter(({ from }) => from > jobs[failAt].to)).toEqual([]);
      }),
      SEEDED,
    );
  });
});

describe('one runner', () => {
  test('hears one file at a time, real edits last, and no mutant that is killed already', async () => {
    const judges = [testFile('door'), testFile('till')];
    const plans = [
      planFor(judges, [{ way: 'edit' }, {}], 'edited'),
      planFor(judges, [{ does: 'kills' }, {}], 'killed'),
      planFor(judges, [{}, {}], 'spared'),
    ];

    const { done } = await schedule(judges, plans, 1);

    expect(done).toEqual(['killed door', 'spared door', 'edited door', 'edited till', 'spared till']);
  });

  test.each([
    ['first', false, ['own fare', 'own door', 'other door', 'other fare']],
    ['in its turn when it has no effective test', true, ['own door', 'other door', 'own fare', 'other fare']],
  ])('hears a mutant before the file named after its source %s', async (_when, hollow, expected) => {
    const judges = [testFile('door'), testFile('fare', { hollow })];

    const { done } = await schedule(
      judges,
      [planFor(judges, [{}, {}], 'own', 'fare'), planFor(judges, [{}, {}], 'other')],
      1,
    );

    expect(done).toEqual(expected);
  });
});

describe('a second runner', () => {
  const workOf = (jobs, runner) => jobs.filter((job) => job.runner === runner).map(({ id, file }) => `${id} ${file}`);

  test.each([
    { way: 'edit', ms: 0, helps: [] },
    { way: 'edit', ms: 1, helps: ['second door'] },
    { way: 'warm', ms: 790, helps: [] },
    { way: 'warm', ms: 791, helps: ['second door'] },
  ])(
    'joins a file only when more than two worker starts of work are waiting: two by $way, at $ms ms',
    async ({ way, ms, helps }) => {
      const judges = [testFile('door', { ms })];

      const { jobs } = await schedule(
        judges,
        ['first', 'second', 'third'].map((id) => planFor(judges, [{ way }], id)),
        2,
      );

      expect(workOf(jobs, 1)).toEqual(helps);
    },
  );

  test('takes a file whose work is due before one whose work may prove needless', async () => {
    const judges = [testFile('door'), testFile('fare'), testFile('till')];
    const plans = [
      planFor(judges, [{ ms: 100 }], 'first'),
      planFor(judges, [{}, {}], 'second'),
      planFor(judges, [null, null, {}], 'third'),
    ];

    const { jobs } = await schedule(judges, plans, 2);

    expect(workOf(jobs, 1)).toEqual(['third till', 'second fare']);
  });

  test('leaves work that may prove needless to help with a long queue', async () => {
    const judges = [testFile('door', { ms: 2000 }), testFile('till')];
    const plans = [
      planFor(judges, [{ ms: 100 }], 'first'),
      planFor(judges, [{ does: 'kills' }, {}], 'second'),
      planFor(judges, [null, {}], 'third'),
    ];

    const { jobs } = await schedule(judges, plans, 2);

    expect(workOf(jobs, 1)).toEqual(['third till', 'second door']);
  });

  test.each([
    ['stays with its file for a mutant that is soon free', 150, ['second till', 'first till']],
    ['gives its file up when the mutant takes long elsewhere', 1000, ['second till']],
  ])('%s', async (_what, ms, expected) => {
    const judges = [testFile('door'), testFile('till')];

    const { jobs } = await schedule(
      judges,
      [planFor(judges, [{ ms }, {}], 'first'), planFor(judges, [null, {}], 'second')],
      2,
    );

    expect(workOf(jobs, 1)).toEqual(expected);
  });
});
