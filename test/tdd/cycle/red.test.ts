import { describe, expect, it } from 'vitest';
import { findEarlyFault, judgeRed, stubbedImpl } from '../../../src/tdd/cycle/red.js';
import { assertion, crash, phaseInput, trialOf } from '../results.js';
import { FEE, IMPL, ON_TIME, PER_DAY, STARTED, TEST, testFile } from '../support.js';

const DUE = 'test/due.test.ts';
const CHARGES = 'charges by the day';
const FAILS = { [CHARGES]: assertion('expected 0 to be 6') };
const NO_MODULE = { [TEST]: crash("Cannot find module '../src/fee.js'") };
const stub = (name) => crash(`TEST_ARCHITECT_MISSING_EXPORT ${name}`);
const writes = (body, imports) => ({ [TEST]: testFile(body, imports) });

const NEW_FILE = { before: {}, outcomes: NO_MODULE };
const NEW_EXPORT = {
  before: { [IMPL]: 'export const rate = 2;\n' },
  outcomes: { [CHARGES]: crash('fee is not a function') },
};
const COMPONENT = {
  before: {},
  cycle: { ...STARTED, impl: 'src/Fee.vue' },
  edits: writes(PER_DAY, "import fee from '../src/Fee.vue';"),
};
const FAILED_BEFORE = { before: { [IMPL]: FEE, ...writes(PER_DAY) }, outcomesBefore: FAILS };

/** `outcomes` are those of the test as it is. */
function judge({ outcomes = FAILS, withStubs = outcomes, ...situation }) {
  const input = phaseInput({ before: { [IMPL]: FEE }, edits: writes(PER_DAY), ...situation });
  const early = findEarlyFault(input);
  if (early) return early;
  const real = trialOf(input.parsed, TEST, outcomes);
  return judgeRed(input, real, stubbedImpl(input, real) && trialOf(input.parsed, TEST, withStubs));
}

describe('RED is accepted', () => {
  it.each([
    ['a failed assertion', {}, 'expected 0 to be 6', true],
    ['a test that was written before the start', { ...FAILED_BEFORE, edits: {} }, 'expected 0 to be 6', true],
    [
      'a missing export',
      { ...NEW_EXPORT, withStubs: { [CHARGES]: stub('fee') } },
      `${IMPL} does not export fee yet`,
      true,
    ],
    [
      'an assertion that a stub would hide',
      { ...NEW_EXPORT, outcomes: FAILS, withStubs: { [TEST]: crash('no rate') } },
      'expected 0 to be 6',
      true,
    ],
    ['a missing file', { ...NEW_FILE, withStubs: { [CHARGES]: stub('fee') } }, `${IMPL} does not exist yet`, true],
    [
      'a missing file that is used at import',
      { ...NEW_FILE, withStubs: { [TEST]: stub('fee') } },
      `${IMPL} does not exist yet`,
      false,
    ],
    [
      'a missing export that is used at import',
      { ...NEW_EXPORT, outcomes: { [TEST]: crash('fee is not a function') }, withStubs: { [TEST]: stub('fee') } },
      `${IMPL} does not export fee yet`,
      false,
    ],
    [
      'a missing component',
      { ...COMPONENT, outcomes: { [TEST]: crash('Failed to resolve import "../src/Fee.vue"') } },
      'src/Fee.vue does not exist yet',
      false,
    ],
    [
      'a missing component under an alias',
      { ...COMPONENT, outcomes: { [TEST]: crash('Failed to load url src/Fee.vue') } },
      'src/Fee.vue does not exist yet',
      false,
    ],
    ['a component that the test does not import', { ...COMPONENT, edits: writes(PER_DAY) }, 'expected 0 to be 6', true],
  ])('for %s', (_cause, situation, error, hasRun) => {
    expect(judge(situation)).toMatchObject({
      cycle: { phase: 'red', red: { tests: [{ name: CHARGES, error, hasRun }] } },
      warnings: [],
    });
  });

  it.each([
    [
      'the new ones',
      `${ON_TIME}\ndescribe('a fee', () => { ${PER_DAY} });\nit.skip('caps', () => {});`,
      [`a fee > ${CHARGES}`],
    ],
    ['all when none is new', ON_TIME, ['is free on time']],
  ])('with tests from the text when none could run: %s', (_choice, body, names) => {
    const { cycle } = judge({
      ...NEW_FILE,
      before: writes(ON_TIME),
      edits: writes(body),
      withStubs: { [TEST]: stub('fee') },
    });
    expect(cycle.red.tests.map(({ name }) => name)).toEqual(names);
  });

  it.each([
    ['a new test', {}, ['"is free on time" passes without the behaviour, so it drives nothing.']],
    ['no old test', { before: { [IMPL]: FEE, ...writes(ON_TIME) } }, []],
    [
      'no old test of a file that did not load',
      { before: { [IMPL]: FEE, ...writes(ON_TIME) }, outcomesBefore: NO_MODULE },
      [],
    ],
  ])('with a warning for %s that passes', (_kind, situation, warnings) => {
    expect(judge({ ...situation, edits: writes(`${ON_TIME}\n${PER_DAY}`) })).toMatchObject({
      cycle: { phase: 'red' },
      warnings,
    });
  });

  it('and forgets the old tests of files that were edited before it', () => {
    const before = { [IMPL]: FEE, [DUE]: testFile(ON_TIME), 'test/old.test.ts': testFile(ON_TIME) };
    const { cycle } = judge({ before, edits: { ...writes(PER_DAY), 'test/old.test.ts': null } });
    expect(cycle.snapshots.last.passing).toEqual({ [DUE]: ['is free on time'] });
  });
});

describe('RED is refused', () => {
  const CRASHED = `"${CHARGES}" (${TEST}:4) crashes before an assertion can fail: TypeError:`;
  const badImport = (name, impl) =>
    `${TEST} has a bad import: Cannot find module '${name}'. Only ${impl} and its exports may be missing.`;

  it.each([
    [
      'The implementation was edited since `tdd start`: src/Fee.vue, src/due.ts, src/fee.ts. Undo that; production code comes after RED.',
      { edits: { ...writes(PER_DAY), [IMPL]: '', 'src/due.ts': '', 'src/Fee.vue': '', 'README.md': '' } },
    ],
    [
      'The implementation was edited since `tdd start`: rates.json. Undo that; production code comes after RED.',
      { cycle: { ...STARTED, impl: 'rates.json' }, edits: { 'rates.json': '{}' } },
    ],
    [`${TEST} does not exist yet. Write the failing test there.`, { edits: {} }],
    [
      'Vitest does not take test/fee.ts for a test. Check its name against `test.include` in the Vitest config.',
      { cycle: { ...STARTED, test: 'test/fee.ts' }, edits: { 'test/fee.ts': testFile(PER_DAY) } },
    ],
    [`${TEST}:4 has a syntax error: Expression expected.`, { edits: writes('const days = ;') }],
    [badImport('./rates.js', IMPL), { ...NEW_FILE, withStubs: { [TEST]: crash("Cannot find module './rates.js'") } }],
    [
      badImport('./rates.js', 'src/Fee.vue'),
      { ...COMPONENT, outcomes: { [TEST]: crash("Cannot find module './rates.js'") } },
    ],
    [
      badImport('src/Fee.vue', 'src/Fee.vue'),
      { ...COMPONENT, before: { 'src/Fee.vue': '' }, outcomes: { [TEST]: crash("Cannot find module 'src/Fee.vue'") } },
    ],
    [`${TEST} has a broken fixture or set-up: no window`, { ...COMPONENT, outcomes: { [TEST]: crash('no window') } }],
    [
      `${CRASHED} no loan. Mend its fixture or its imports.`,
      { outcomes: { [CHARGES]: crash('no loan') }, withStubs: FAILS },
    ],
    [`${CRASHED} fee is not a function. Mend its fixture or its imports.`, { ...NEW_EXPORT, withStubs: {} }],
    [`"${CHARGES}" passes already, so it shows no missing behaviour. Write a test that fails.`, { outcomes: {} }],
    [
      '"is free on time" passes already, so it shows no missing behaviour. Write a test that fails.',
      { ...FAILED_BEFORE, edits: writes(`${PER_DAY}\n${ON_TIME}`) },
    ],
    [
      `No test in ${TEST} fails: each passes or is skipped. Write a test that fails without the behaviour.`,
      { edits: writes(PER_DAY.replace('it(', 'it.skip(')), outcomes: {} },
    ],
  ])('with: %s', (reason, situation) => {
    expect(judge(situation)).toEqual({ reason, nextAction: 'fix-red' });
  });

  it('for a failure that no code could mend', () => {
    const { reason } = judge({ edits: writes(PER_DAY.replace('fee(3)', '0')) });
    expect(reason).toMatch(/^"charges by the day" fails, but it checks nothing that production code does\. \S/);
  });
});
