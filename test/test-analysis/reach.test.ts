import { describe, expect, it } from 'vitest';
import { findInTests } from '../../src/rules/tests/index.js';
import { factsOfFile, inTest, kindsIn } from './sample.js';

/** The record of a run in which the file's one test reached all of its checkpoints, or none. */
function runOf([file], { reachedAll, state = 'passed' }) {
  const reach = {
    functions: [],
    sites: [],
    ranSource: true,
    checkpoints: reachedAll ? file.checkpoints.map((checkpoint) => checkpoint.id) : [],
  };
  return [
    {
      file: file.file,
      project: '',
      reach,
      loaded: [],
      errors: [],
      tests: [{ testId: file.tests[0].id, state, reach }],
    },
  ];
}

const GUARDED = [
  "for (const name of new Hotel().names()) expect(name).toBe('Ana')",
  "new Hotel().names().forEach((name) => { expect(name).toBe('Ana') })",
  'for (const name of new Hotel().names()) same(slug(name), name)',
  "expect(new Hotel().names().every((name) => name === 'Ana')).toBe(true)",
  'try { nightlyRate(1) } catch (error) { expect(error).toBeInstanceOf(RangeError) }',
  "await loadGuest('Ana').catch((error) => expect(error.name).toBe('RangeError'))",
  "const guest = new Hotel().lookUp('Ana'); if (guest) expect(guest.name).toBe('Ana')",
  "const guest = new Hotel().lookUp('Ana'); if (!guest) return; expect(guest.name).toBe('Ana')",
  "new Hotel((name) => expect(name).toBe('Ana'))",
];

describe('an assertion that a passing test may skip', () => {
  it.each(GUARDED)('makes the test hollow when the run never reached it: %s', (body) => {
    const facts = factsOfFile(inTest(body));
    const findings = findInTests(facts, runOf(facts, { reachedAll: false }));
    expect(findings.map(({ rule, advisory }) => [rule, advisory])).toEqual([['assertion-never-ran', undefined]]);
  });

  it.each(GUARDED)('draws no finding when the run reached it: %s', (body) => {
    const facts = factsOfFile(inTest(body));
    expect(findInTests(facts, runOf(facts, { reachedAll: true }))).toEqual([]);
  });

  it('is not held against a test that failed before it', () => {
    const facts = factsOfFile(inTest(GUARDED[0]));
    expect(kindsIn(facts, runOf(facts, { reachedAll: false, state: 'failed' }))).toEqual(['effective']);
  });

  it('costs nothing when there is no run to tell', () => {
    expect(findInTests(factsOfFile(inTest(GUARDED[0])), null)).toMatchObject([
      { rule: 'assertion-never-ran', advisory: true },
    ]);
  });

  it('costs nothing beside an assertion that ran', () => {
    const facts = factsOfFile(inTest(`costs(1, 97); ${GUARDED[0]}`));
    expect(findInTests(facts, runOf(facts, { reachedAll: false }))).toMatchObject([
      { rule: 'assertion-never-ran', advisory: true },
    ]);
  });
});

it('judges a test by the run when the run skipped it', () => {
  const facts = factsOfFile(inTest('costs(1, 97)'));
  expect(kindsIn(facts, runOf(facts, { reachedAll: false, state: 'skipped' }))).toEqual(['skipped']);
});

it('trusts a guarded assertion when the file could not run with probes', () => {
  const facts = factsOfFile(inTest(GUARDED[0]));
  const run = [{ tests: [{ testId: facts[0].tests[0].id, state: 'passed', reach: null }] }];
  expect(kindsIn(facts, run)).toEqual(['effective']);
});

it.each([
  ['it.concurrent', ['effective', 'effective']],
  ['it', ['effective', 'hollow']],
])('credits what a neighbour reached only to a concurrent test: %s', (entry, kinds) => {
  const facts = factsOfFile(`${inTest(GUARDED[0])};`.repeat(2).replaceAll('it(', `${entry}(`));
  const [run] = runOf(facts, { reachedAll: true });
  const second = { testId: facts[0].tests[1].id, state: 'passed', reach: { ...run.reach, checkpoints: [] } };
  expect(kindsIn(facts, [{ ...run, tests: [...run.tests, second] }])).toEqual(kinds);
});
