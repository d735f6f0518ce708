import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { decisiveAttempts } from '../../src/mutation/judge/docket.js';
import { docketOf, runDockets } from '../../src/mutation/judge/schedule.js';
import { juryFrom } from './court.js';
import { poolOf } from './memory-runner.js';
import { baselineOf, resultOf } from './results.js';

const SEEDED = { seed: 1, numRuns: 40, endOnFailure: true };
const NAMES = ['adult', 'door', 'fare', 'till'];
const OUTCOMES = {
  kills: { status: 'killed', credited: true },
  grazes: { status: 'killed', credited: false },
  spares: { status: 'survived' },
};

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function jury(name, { hollow = false, shared = false, ms = 0 } = {}) {
  return juryFrom(
    baselineOf(`test/${name}.test.js`, resultOf([{ ms }], { ms, effects: shared ? ['shared-resource'] : [] })),
    hollow ? [0] : [],
  );
}

/** `cases` has one entry for each file, which is null where the file does not reach the mutant. */
function docketFor(juries, cases, id, source = 'club') {
  const mutant = { id, file: `src/${source}.js` };
  return docketOf(
    juries.flatMap((before, position) =>
      cases[position] ? { mutant, jury: before, way: 'warm', does: 'spares', ms: 10, ...cases[position] } : [],
    ),
  );
}

/** Judges on a fake clock, and notes who heard what and when. The hearing at `failAt` throws. */
async function sit(juries, dockets, runners, failAt) {
  const start = Date.now();
  const hearings = [];
  const judge = async (runner, attempt) => {
    const hearing = {
      runner,
      id: attempt.mutant.id,
      file: attempt.jury.stem,
      from: Date.now() - start,
      to: Date.now() - start + attempt.ms,
    };
    const position = hearings.push(hearing) - 1;
    await new Promise((resolve) => setTimeout(resolve, attempt.ms));
    if (position === failAt) throw new Error('The runner is gone.');
    attempt.outcome = OUTCOMES[attempt.does === 'kills' && attempt.jury.effective.size === 0 ? 'grazes' : attempt.does];
  };
  const pool = poolOf([...Array(runners).keys()]);
  const [[ending]] = await Promise.all([
    Promise.allSettled([runDockets(pool, juries, dockets, judge)]),
    vi.runAllTimersAsync(),
  ]);
  return { hearings, error: ending.reason, heard: hearings.map(({ id, file }) => `${id} ${file}`) };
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
    const juries = files.map((file, position) => jury(NAMES[position], file));
    return { juries, dockets: mutants.map(({ source, cases }, id) => docketFor(juries, cases, id, source)) };
  };

  test('the verdicts are those of hearing every file in turn', async () => {
    await fc.assert(
      fc.asyncProperty(suites, async (suite) => {
        const { juries, dockets } = setUp(suite);
        const expected = dockets.map((docket) => {
          const kill =
            docket.find(({ does, jury }) => does === 'kills' && jury.effective.size === 1) ??
            docket.find(({ does }) => does !== 'spares');
          return (kill ? [kill] : docket).map(({ jury }) => [jury.stem, kill ? 'killed' : 'survived']);
        });

        await sit(juries, dockets, suite.runners);

        expect(
          dockets.map((docket) => decisiveAttempts(docket).map(({ jury, outcome }) => [jury.stem, outcome?.status])),
        ).toEqual(expected);
      }),
      SEEDED,
    );
  });

  test('no mutant is before two runners at once, or before one file twice', async () => {
    await fc.assert(
      fc.asyncProperty(suites, async (suite) => {
        const { juries, dockets } = setUp(suite);

        const { hearings } = await sit(juries, dockets, suite.runners);

        const clashes = (later, position) =>
          hearings
            .slice(0, position)
            .some(({ id, file, to }) => id === later.id && (to > later.from || file === later.file));
        expect(hearings.filter(clashes)).toEqual([]);
      }),
      SEEDED,
    );
  });

  test('only the first runner hears a file that uses a shared resource', async () => {
    await fc.assert(
      fc.asyncProperty(suites, async (suite) => {
        const { juries, dockets } = setUp(suite);

        const { hearings } = await sit(juries, dockets, suite.runners);

        expect(hearings.filter(({ runner, file }) => runner !== 0 && suite.files[NAMES.indexOf(file)].shared)).toEqual(
          [],
        );
      }),
      SEEDED,
    );
  });

  test('an error is passed on, and no hearing starts after it', async () => {
    await fc.assert(
      fc.asyncProperty(suites, fc.nat(3), async (suite, failAt) => {
        const { juries, dockets } = setUp(suite);

        const { hearings, error } = await sit(juries, dockets, suite.runners, failAt);

        fc.pre(failAt < hearings.length);
        expect(error).toEqual(new Error('The runner is gone.'));
        expect(hearings.filter(({ from }) => from > hearings[failAt].to)).toEqual([]);
      }),
      SEEDED,
    );
  });
});

describe('one runner', () => {
  test('hears one file at a time, real edits last, and no mutant that is killed already', async () => {
    const juries = [jury('door'), jury('till')];
    const dockets = [
      docketFor(juries, [{ way: 'edit' }, {}], 'edited'),
      docketFor(juries, [{ does: 'kills' }, {}], 'killed'),
      docketFor(juries, [{}, {}], 'spared'),
    ];

    const { heard } = await sit(juries, dockets, 1);

    expect(heard).toEqual(['killed door', 'spared door', 'edited door', 'edited till', 'spared till']);
  });

  test.each([
    ['first', false, ['own fare', 'own door', 'other door', 'other fare']],
    ['in its turn when it has no effective test', true, ['own door', 'other door', 'own fare', 'other fare']],
  ])('hears a mutant before the file named after its source %s', async (_when, hollow, expected) => {
    const juries = [jury('door'), jury('fare', { hollow })];

    const { heard } = await sit(
      juries,
      [docketFor(juries, [{}, {}], 'own', 'fare'), docketFor(juries, [{}, {}], 'other')],
      1,
    );

    expect(heard).toEqual(expected);
  });
});

describe('a second runner', () => {
  const workOf = (hearings, runner) =>
    hearings.filter((hearing) => hearing.runner === runner).map(({ id, file }) => `${id} ${file}`);

  test.each([
    { way: 'edit', ms: 0, helps: [] },
    { way: 'edit', ms: 1, helps: ['second door'] },
    { way: 'warm', ms: 790, helps: [] },
    { way: 'warm', ms: 791, helps: ['second door'] },
  ])(
    'joins a file only when more than two worker starts of work are waiting: two by $way, at $ms ms',
    async ({ way, ms, helps }) => {
      const juries = [jury('door', { ms })];

      const { hearings } = await sit(
        juries,
        ['first', 'second', 'third'].map((id) => docketFor(juries, [{ way }], id)),
        2,
      );

      expect(workOf(hearings, 1)).toEqual(helps);
    },
  );

  test('takes a file whose work is due before one whose work may prove needless', async () => {
    const juries = [jury('door'), jury('fare'), jury('till')];
    const dockets = [
      docketFor(juries, [{ ms: 100 }], 'first'),
      docketFor(juries, [{}, {}], 'second'),
      docketFor(juries, [null, null, {}], 'third'),
    ];

    const { hearings } = await sit(juries, dockets, 2);

    expect(workOf(hearings, 1)).toEqual(['third till', 'second fare']);
  });

  test('leaves work that may prove needless to help with a long queue', async () => {
    const juries = [jury('door', { ms: 2000 }), jury('till')];
    const dockets = [
      docketFor(juries, [{ ms: 100 }], 'first'),
      docketFor(juries, [{ does: 'kills' }, {}], 'second'),
      docketFor(juries, [null, {}], 'third'),
    ];

    const { hearings } = await sit(juries, dockets, 2);

    expect(workOf(hearings, 1)).toEqual(['third till', 'second door']);
  });

  test.each([
    ['stays with its file for a mutant that is soon free', 150, ['second till', 'first till']],
    ['gives its file up when the mutant takes long elsewhere', 1000, ['second till']],
  ])('%s', async (_what, ms, expected) => {
    const juries = [jury('door'), jury('till')];

    const { hearings } = await sit(
      juries,
      [docketFor(juries, [{ ms }, {}], 'first'), docketFor(juries, [null, {}], 'second')],
      2,
    );

    expect(workOf(hearings, 1)).toEqual(expected);
  });
});
