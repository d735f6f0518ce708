import { describe, expect, test } from 'vitest';
import { createMutantMaker } from '../../src/mutation/make/mutant-maker.js';
import { measure } from '../../src/review/measure.js';
import { CART, FAILED, scriptedBench, TAX, withTest } from './scripted-bench.js';

const budgetOf = ({ hasTime, signal = new AbortController().signal }) => ({
  signal,
  leftMs: () => 1000,
  hasTimeToReorder: () => hasTime,
});
const measureWith = (script, options) =>
  measure(scriptedBench(script), { mutants: [], depth: 'quick', seed: 1, ...options });

function emptiedBody() {
  const { syntax, sources } = scriptedBench();
  return createMutantMaker(syntax, [])
    .tsMorph(sources)
    .find(({ family }) => family === 'body');
}

describe('measure', () => {
  test('runs and checks every file by default', async () => {
    expect(await measureWith()).toMatchObject({
      run: { vitestVersion: '4.1.0', files: [{ file: CART }, { file: TAX }], coverage: { source: 'estimate' } },
      independence: { findings: [], filesChecked: [CART, TAX] },
      failure: null,
      mutants: [],
      leftOut: null,
      notices: [],
      repeatable: true,
    });
  });

  test('gives nothing but the failure when no test runs', async () => {
    expect(await measureWith({ answer: () => ({ tests: withTest({ state: 'skipped' }) }) })).toEqual({
      run: null,
      failure: expect.objectContaining({ message: 'Every test is skipped.' }),
      independence: null,
      mutants: [],
      leftOut: null,
      notices: [],
      repeatable: false,
    });
  });

  test.each([
    ['fails', { tests: withTest(FAILED) }],
    ['uses a port', { effects: ['shared-resource'] }],
  ])('is not to be kept when a test %s', async (_, result) => {
    expect((await measureWith({ answer: (file) => (file === CART ? result : {}) })).repeatable).toBe(false);
  });

  test.each([
    ['imports a source', { modules: ['src/cart.js'] }, ['src/cart.js']],
    ['starts a process', { effects: ['spawns'] }, ['src/cart.js']],
    ['does neither', { modules: ['test/global.js'] }, []],
  ])('credits each file with what global setup loads, when that %s', async (_, setup, loaded) => {
    const restart = async (_texts, probeCount) => Array.from({ length: probeCount }, (_, probe) => probe);

    expect((await measureWith({ setup, restart })).run.files).toMatchObject([{ loaded }, { loaded }]);
  });
});

describe('the coverage of a measurement', () => {
  const V8 = { coverage: { provider: 'v8' } };
  const coverage = async (files, sources) => ({ source: 'v8', ran: files.map(({ file }) => file), sources });

  test('comes from the provider, which runs the files that finish', async () => {
    const answer = (file) => (file === TAX ? { end: 'died', tests: [] } : {});

    const { run } = await measureWith({ info: V8, coverage, answer }, { useProvider: true });

    expect(run.coverage).toEqual({ source: 'v8', ran: [CART], sources: ['src/cart.js'] });
  });

  test.each([
    ['is not asked for', V8, {}, true],
    ['is not installed', {}, { useProvider: true, budget: budgetOf({ hasTime: false }) }, true],
    ['would take too long', V8, { useProvider: true, budget: budgetOf({ hasTime: false }) }, false],
  ])('is an estimate when the provider %s', async (_, info, options, repeatable) => {
    expect(await measureWith({ info, coverage }, { checked: () => false, ...options })).toMatchObject({
      run: { coverage: { source: 'estimate' } },
      repeatable,
    });
  });
});

describe('the mutants of a measurement', () => {
  test('include the ignored ones, unjudged', async () => {
    const mutant = emptiedBody();

    const { mutants, leftOut } = await measureWith(
      {},
      { mutants: [{ ...mutant, id: 'waived', ignoredBecause: 'logging' }, mutant] },
    );

    expect({ statuses: mutants.map(({ status }) => status), leftOut }).toEqual({
      statuses: ['ignored', 'no-coverage'],
      leftOut: null,
    });
  });

  test("go to another judge when they are Stryker's and one is given", async () => {
    const mutant = emptiedBody();
    const judgeStrykers = async (wave) => wave.map((each) => ({ ...each, status: 'not-measured' }));

    const measured = await measureWith(
      {},
      { mutants: [{ ...mutant, id: 'block', engine: 'stryker' }, mutant], judgeStrykers },
    );

    expect(measured).toMatchObject({
      mutants: [{ status: 'not-measured' }, { status: 'no-coverage' }],
      repeatable: false,
    });
  });

  test.each([
    ['mutants', { hasTime: true, signal: AbortSignal.abort() }, { mutants: 1, independenceFiles: 0 }],
    ['reordering', { hasTime: false }, { mutants: 0, independenceFiles: 2 }],
  ])('come with a count of what was left out when there is no time for %s', async (_, budget, leftOut) => {
    expect(await measureWith({}, { mutants: [emptiedBody()], budget: budgetOf(budget) })).toMatchObject({
      leftOut,
      repeatable: false,
    });
  });
});
