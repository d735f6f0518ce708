import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { UserError } from '../../../src/model/user-error.js';
import { checkPlan, renderPlan } from '../../../src/tdd/plan/check-plan.js';

const PLANS = ['allotment-waitlist', 'bike-hire', 'cinema-seats', 'photo-contest', 'recipe-box'];
const STEPS = ['Write a failing test', 'Implement the fee', 'Run the full suite and confirm it passes'];

const sample = (name) => readFileSync(new URL(`../../fixtures/tdd/plans/${name}.json`, import.meta.url), 'utf8');
const summary = (json) =>
  checkPlan(json).findings.map(({ target, check, severity }) => ({
    scenarioId: target.scenarioId.toLowerCase(),
    check,
    severity,
  }));
const planWith = (domain) => JSON.stringify({ stacks: [{ id: 'backend', domains: [{ id: 'loans', ...domain }] }] });
const scenario = (fields) => ({ id: 'late-fee', level: 'unit', slot: 'backend-executor', steps: STEPS, ...fields });

describe.each(PLANS)('the plan %s', (name) => {
  const expected = JSON.parse(sample(`${name}.expected`)).findings;

  it.each([
    ['as it is', (json) => json],
    ['with a byte order mark and CRLF', (json) => `\uFEFF${json.replaceAll('\n', '\r\n')}`],
    ['with its strings in capitals', (json) => json.replace(/"[^"]*"/g, (text) => text.toUpperCase())],
    ['with other spacing', (json) => json.replace(/"([^"]*)"/g, (_, text) => `" ${text.replaceAll(' ', '   ')} "`)],
  ])('gives its findings %s', (_form, save) => {
    expect(summary(save(sample(name)))).toEqual(expected);
  });
});

describe('a finding', () => {
  it('locates each of two slot faults and says how to mend it', () => {
    const target = { stack: 'backend', domainId: 'loans', scenarioId: 'late-fee' };
    const shared = {
      severity: 'BLOCKER',
      source: 'tdd-checker',
      target,
      recommendation: "Give it to 'backend-executor'.",
    };
    expect(checkPlan(planWith({ scenarios: [scenario({ slot: 'Frontend Tester' })] })).findings).toEqual([
      { ...shared, id: 'tdd-1', check: 1, message: expect.stringContaining("owned by 'frontend-tester'") },
      { ...shared, id: 'tdd-2', check: 2, message: expect.stringContaining('belongs to frontend') },
    ]);
  });

  it('is made for a scenario that nobody owns', () => {
    const json = planWith({ integration: [{ id: 'late-fee', assignedSlots: [], steps: STEPS }] });
    expect(summary(json)).toEqual([{ scenarioId: 'late-fee', check: 1, severity: 'BLOCKER' }]);
  });

  it('is made for a slot that was left empty', () => {
    expect(summary(planWith({ scenarios: [scenario({ slot: '' })] }))).toEqual([
      { scenarioId: 'late-fee', check: 1, severity: 'BLOCKER' },
    ]);
  });

  it('is not made for a step as long as the limit', () => {
    const steps = [...STEPS, 'Review the change'.padEnd(10_000)];
    expect(summary(planWith({ scenarios: [scenario({ steps })] }))).toEqual([]);
  });

  it.each([
    [[], 3, 'has no steps, so no failing test comes first.'],
    [['Implement the fee'], 3, "starts with step 1 ('Implement the fee'), which neither writes nor runs a test."],
    [['Write a test'], 3, 'never runs its test.'],
    [['Write a test', 'Implement the fee'], 3, "does not run its test before step 2 ('Implement the fee')."],
    [
      ['Implement the fee and write a test'],
      3,
      "does not run its test before step 1 ('Implement the fee and write a test').",
    ],
    [
      ['Implement the fee and write a failing test'],
      3,
      "does not run its test before step 1 ('Implement the fee and write a failing test').",
    ],
    [['Write a test', 'Run it'], 3, "has a test in step 1 ('Write a test') but never confirms that it fails."],
    [
      ['Write a failing test'],
      4,
      'has no step after its implementation that runs the test and confirms that it passes.',
    ],
    [
      ['Implement the fee', 'Write a failing test'],
      5,
      "implements in step 1 ('Implement the fee'), before the failing test of step 2.",
    ],
  ])('says what is wrong with the steps %j under check %i', (steps, check, problem) => {
    const { findings } = checkPlan(planWith({ scenarios: [scenario({ steps })] }));
    expect(findings.find((each) => each.check === check).message).toBe(`Scenario 'late-fee' ${problem}`);
  });

  it('is printed under its target, above a count', () => {
    const lines = renderPlan(checkPlan(planWith({ scenarios: [scenario({ slot: null })] })))
      .trimEnd()
      .split('\n');
    expect([lines[0], lines.at(-1)]).toEqual([
      'BLOCKER tdd-1, check 1: backend / loans / late-fee',
      '1 scenario checked: 1 blocker, 0 warnings.',
    ]);
  });
});

describe('a malformed plan', () => {
  it.each([
    ['', 'at $: it is not valid JSON (the file is empty)'],
    ['{\n"stacks": [],\n}', 'not valid JSON on line 3'],
    ['[]', 'at $: expected an object, found a list'],
    ['{}', 'at $.stacks: expected a list of stacks, found nothing'],
    ['{"stacks":[{"id":"backend"}]}', 'at $.stacks[0].domains:'],
    [planWith({}), 'at $.stacks[0].domains[0].scenarios:'],
    [planWith({ e2e: [null] }), 'at $.stacks[0].domains[0].e2e[0]: expected an object, found null'],
    [
      planWith({ scenarios: [scenario({ level: 'smoke' })] }),
      'scenarios[0].level: expected "unit", "integration" or "e2e", found "smoke"',
    ],
    [
      planWith({ scenarios: [scenario({ steps: ['x'.repeat(10_001)] })] }),
      'steps[0]: expected a step of at most 10000 characters',
    ],
    [planWith({ scenarios: [scenario({ id: ' ' })] }), 'scenarios[0].id: expected the id of the scenario, found " "'],
    [planWith({ scenarios: [scenario({ slot: undefined })] }), 'scenarios[0].slot:'],
    [planWith({ scenarios: [scenario({ steps: 'Write a test' })] }), 'scenarios[0].steps: expected a list of steps'],
    [
      planWith({ scenarios: [scenario({ steps: ['Write a test', 7] })] }),
      'scenarios[0].steps[1]: expected the text of a step, found 7',
    ],
  ])('%j is refused with its path', (json, message) => {
    expect(() => checkPlan(json)).toThrow(message);
  });

  it('is refused past the size limit', () => {
    expect(() => checkPlan(' '.repeat(6 * 1024 * 1024))).toThrow('limit of 5 MB');
  });
});

function outcomeOf(json) {
  try {
    return checkPlan(json).findings.every(({ target }) => target.stack && target.domainId && target.scenarioId)
      ? 'findings'
      : 'lost target';
  } catch (error) {
    return error instanceof UserError && error.message.includes('$') ? 'clear error' : error.stack;
  }
}

describe('fuzzing', () => {
  it('gives findings or a clear error when any value of a plan is replaced', () => {
    const property = fc.property(
      fc.constantFrom(...PLANS.map(sample)),
      fc.nat(200),
      fc.jsonValue({ maxDepth: 2 }),
      (json, place, junk) => {
        let seen = 0;
        const damaged = JSON.stringify(JSON.parse(json), (_key, value) => (seen++ === place ? junk : value));
        expect(outcomeOf(damaged)).toMatch(/^(findings|clear error)$/);
      },
    );
    fc.assert(property, { seed: 8, numRuns: 200 });
  });

  it('gives findings for steps of any words', () => {
    const word = fc.oneof(
      fc.constantFrom(...'write run test fails and not it , . after RED: constructor __proto__ "'.split(' ')),
      fc.string({ unit: 'binary' }),
    );
    const steps = fc.array(fc.array(word).map((words) => words.join(' ')));
    const property = fc.property(steps, (drawn) => {
      expect(outcomeOf(planWith({ scenarios: [scenario({ steps: drawn })] }))).toBe('findings');
    });
    fc.assert(property, { seed: 8, numRuns: 300 });
  });
});
