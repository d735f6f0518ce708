import { describe, expect, test } from 'vitest';
import { closestOperands, describeFileRuns, estimateCoverage } from '../../src/review/suite-run.js';
import { matchTests } from '../../src/review/match-tests.js';
import { dryRunOf, codeOf, ranTest } from './runs.js';

const FILE = 'test/cart.test.js';
const [LOADED, TOTAL, IS_EMPTY, HAS_ITEMS, CHECK, TAX_LOADED] = [0, 1, 2, 3, 4, 5];
const CODE = codeOf({
  functions: { total: TOTAL },
  sites: { 'is-empty': IS_EMPTY, 'empty-arm': IS_EMPTY, 'full-arm': HAS_ITEMS },
  checkpoints: { 'expect-total': CHECK },
  sources: {
    'src/tax.js': { loaded: TAX_LOADED, lines: [] },
    'src/cart.js': {
      loaded: LOADED,
      lines: [
        [1, LOADED],
        [2, TOTAL],
        [3, HAS_ITEMS],
      ],
    },
  },
});
const NOTHING = { functions: [], sites: [], checkpoints: [], ranSource: false };
const once = (...probes) => probes.flatMap((probe) => [probe, 1]);
const runOf = (result, factsOf = () => undefined) => describeFileRuns([dryRunOf(FILE, result)], CODE, factsOf, [])[0];

describe('matchTests', () => {
  const written = [
    { id: 'outer', title: 'checks out', line: 3, endLine: 9 },
    { id: 'inner', title: 'pays', line: 5, endLine: 6 },
    { id: 'first twin', title: 'adds', line: 12, endLine: 12 },
    { id: 'second twin', title: 'adds', line: 13, endLine: 13 },
  ].map((each) => ({ ...each, describePath: [] }));
  const factsOf = matchTests([{ file: FILE, tests: written }]);

  test.each([
    ['its first line', 'checks out tea', 3, 'outer'],
    ['its last line', 'checks out tea', 9, 'outer'],
    ['the innermost test around its line', 'pays for tea', 5, 'inner'],
    ['its title, among those around its line', 'checks out', 5, 'outer'],
    ['its line before its title', 'pays', 12, 'first twin'],
    ['a unique title, when it has no line', 'pays', 0, 'inner'],
    ['nothing, when it has no line and a shared title', 'adds', 0, undefined],
  ])('knows a test by %s', (_, title, line, id) => {
    expect(factsOf(dryRunOf(FILE, { tests: [ranTest(title, { line })] }), 0)?.id).toBe(id);
  });

  test('goes by titles alone when the lines are those of compiled code', () => {
    const tests = [...written, { id: 'row', title: 'ships %i parcels', line: 15, endLine: 17 }];
    const byTitles = matchTests([{ file: FILE, tests: tests.map((each) => ({ ...each, describePath: [] })) }]);
    const ran = ['pays', 'adds', 'adds', 'ships 2 parcels', 'greets'].map((title, at) =>
      ranTest(title, { line: 12 + at }),
    );
    const dryRun = dryRunOf(FILE, { tests: ran });

    expect(ran.map((_, index) => byTitles(dryRun, index)?.id)).toEqual([
      'inner',
      'first twin',
      'second twin',
      'row',
      undefined,
    ]);
  });

  test.each([
    ['the file as a whole', FILE, -1],
    ['a file that was not read', 'test/tax.test.js', 0],
  ])('has no facts for %s', (_, file, index) => {
    expect(factsOf(dryRunOf(file, { tests: [ranTest('pays', { line: 5 })] }), index)).toBe(undefined);
  });
});

describe('describeFileRuns', () => {
  test('names what each test reached, and what the file reached outside them', () => {
    const tests = [ranTest('adds', { line: 4, counts: once(TOTAL, IS_EMPTY, CHECK) })];

    expect(runOf({ tests, counts: once(LOADED) }, () => ({ file: FILE, id: 'cart#adds', line: 3 }))).toStrictEqual({
      file: FILE,
      project: '',
      tests: [
        {
          file: FILE,
          line: 3,
          id: expect.any(String),
          name: 'adds',
          testId: 'cart#adds',
          state: 'passed',
          reach: {
            functions: ['total'],
            sites: ['empty-arm', 'is-empty'],
            checkpoints: ['expect-total'],
            ranSource: true,
          },
        },
      ],
      reach: { ...NOTHING, ranSource: true },
      loaded: ['src/cart.js'],
      errors: [],
    });
  });

  test('keeps the error and the line of a failed test that the source does not show', () => {
    const failed = ranTest('adds', {
      line: 4,
      state: 'failed',
      error: { message: 'expected 1 to be 2' },
      counts: once(CHECK),
    });

    expect(runOf({ tests: [failed] }).tests).toEqual([
      {
        file: FILE,
        line: failed.line,
        id: expect.any(String),
        name: 'adds',
        testId: null,
        state: 'failed',
        error: 'expected 1 to be 2',
        reach: { ...NOTHING, checkpoints: ['expect-total'] },
      },
    ]);
  });

  test('credits what a child process ran to the test that started it, and the rest to the file', () => {
    const run = runOf({ tests: [ranTest('forks', { counts: [], outside: [TOTAL] })], outside: [TOTAL, HAS_ITEMS] });

    expect([run.tests[0].reach, run.reach]).toEqual([
      { ...NOTHING, functions: ['total'], ranSource: true },
      { ...NOTHING, sites: ['full-arm'], ranSource: true },
    ]);
  });

  test('knows no reach for a file that ran without probes', () => {
    expect(runOf({ probed: false, tests: [ranTest('adds')] })).toMatchObject({
      reach: null,
      tests: [{ reach: null }],
      loaded: [],
    });
  });

  test.each([
    [
      'imported without probes',
      { probed: false, modules: ['src/tax.js', 'src/cart.js'] },
      ['src/cart.js', 'src/tax.js'],
    ],
    ['imported and never evaluated', { modules: ['src/tax.js'] }, []],
    ['read as text', { readFiles: ['src/tax.js'] }, ['src/tax.js']],
  ])('tells whether a source that was %s is loaded', (_, result, loaded) => {
    expect(runOf(result).loaded).toEqual(loaded);
  });
});

describe('estimateCoverage', () => {
  test('counts the lines and branches that any file reached, in sources that are not ignored', () => {
    const sites = [
      { id: 'is-empty', kind: 'edge' },
      { id: 'empty-arm', kind: 'branch' },
      { id: 'full-arm', kind: 'branch' },
      { id: 'unprobed-arm', kind: 'branch' },
    ];
    const sources = [
      { file: 'src/cart.js', sites },
      { file: 'src/types.js', sites: [] },
      { file: 'src/tax.js', sites: [], ignoredBecause: 'generated' },
    ];
    const dryRuns = [
      dryRunOf(FILE, { counts: once(LOADED) }),
      dryRunOf('test/empty.test.js', { counts: once(TOTAL, IS_EMPTY) }),
    ];
    const cart = { lines: { covered: 2, total: 3 }, branches: { covered: 1, total: 3 } };
    const none = { covered: 0, total: 0 };

    expect(estimateCoverage(dryRuns, CODE, sources)).toEqual({
      source: 'estimate',
      ...cart,
      files: {
        'src/cart.js': { ...cart, uncoveredLines: [3] },
        'src/types.js': { lines: none, branches: none, uncoveredLines: [] },
      },
    });
  });
});

describe('closestOperands', () => {
  test.each([
    [
      'the nearest pair of any file',
      [
        [HAS_ITEMS, 30, 18],
        [HAS_ITEMS, 16, 18],
        [HAS_ITEMS, 40, 18],
      ],
      { 'full-arm': { left: 16, right: 18 } },
    ],
    [
      'the first of two pairs that are as near',
      [
        [HAS_ITEMS, 17, 18],
        [HAS_ITEMS, 19, 18],
      ],
      { 'full-arm': { left: 17, right: 18 } },
    ],
    [
      'no pair with an infinite operand',
      [
        [HAS_ITEMS, null, 18],
        [HAS_ITEMS, 18, null],
      ],
      {},
    ],
    ['no pair of a probe that is no site', [[TOTAL, 17, 18]], {}],
  ])('keeps %s', (_, pairs, closest) => {
    const dryRuns = [dryRunOf(FILE), ...pairs.map((pair) => dryRunOf(FILE, { closest: [pair] }))];

    expect(closestOperands(dryRuns, CODE)).toEqual(closest);
  });
});
