import { describe, expect, it } from 'vitest';
import { checkPlan } from '../../../src/tdd/plan/check-plan.js';

const RED = 'Write a failing test for the late fee and run it to confirm it fails';
const WRITE = 'Write a test for the late fee';
const CODE = 'Implement the late fee';
const PASS = 'Run the test and confirm it passes';

function violations(steps, level = 'unit') {
  const slot = level === 'unit' ? 'backend-executor' : 'backend-tester';
  const plan = {
    stacks: [{ id: 'backend', domains: [{ id: 'loans', scenarios: [{ id: 'late-fee', level, slot, steps }] }] }],
  };
  return checkPlan(JSON.stringify(plan)).findings.map(({ check, severity }) => `${check} ${severity}`);
}

describe('the first step of a scenario', () => {
  it.each([
    'Write a failing test',
    'Add failing unit tests for fees and refunds',
    'Run the test and confirm it fails',
    'Commit the red test',
    'Commit tests that fail',
    'Commit a failing test for the fee',
    '1. RED: test for the late fee',
    '**Red** — add a test that charges a late loan',
    'Failing test for the late fee',
    'Start with a failing test for the fee',
    'Begin by writing a failing test for the fee',
    'Reproduce the bug with a failing test',
    'Cover the fee with a red test',
    'Capture the rule in a failing test',
    'Write a test that fails',
    'Write a test which currently fails because no fee exists',
    'Write a test for the fee (it should fail)',
    'Write a test for the fee, expecting it to fail',
    'Write a test for the fee; it must fail',
    'Write a test for the fee and watch it fail',
    'Write a test for the fee and see it go red',
    'Write a test for the fee and make sure it does not pass yet',
    "Write a spec for the fee, run it and check that it doesn't pass",
    'Write and run a failing test for the fee',
    'Write and run a test for the fee, confirming that it fails',
    'Write a test for add, remove and clear, then run it and verify the failure',
    'Write a test that calls the API to create a loan and update the member, run it, see it fail',
    'Write a failing test for the password bypass',
    'Write a failing test before implementing the fee',
    'Before implementing anything, write a failing test',
    'Add `src/fee.test.ts` and run `npx vitest run src/fee.test.ts`: expect FAIL',
    'Add a failing case to the fee tests',
    'Extend the fee test with a late loan and confirm it fails',
    'Add an assertion for the fee, run the suite and confirm the new test fails while the others pass',
    'Add a test, run it, confirm it fails and the rest still pass',
    'Add a test for the fee and confirm that it fails with "expected 0 to pass validation"',
    'Test that a late loan is charged, and confirm it fails',
    'Author a regression test and verify it fails for the right reason',
    'Create a table-driven failing test for the fee bands',
    'Write a failing type test for the fee',
    'Write a failing password-reset test',
    'Write a failing sign-in test and run it',
    'Write a failing log in test',
    'Set up a failing test for the fee',
    'Write a new (failing) test',
    'Sketch a failing test',
    'Write a test for the fee, run it and note that it fails',
    'WRITE  A  FAILING\tTEST',
    'Escribir una prueba que falle para el recargo',
    'Escribe un test para el recargo, ejecútalo y comprueba que falla',
    'Añadir una prueba fallida',
    'Crear un test en rojo para el recargo',
  ])('is a red test: %s', (step) => {
    expect(violations([step, CODE, PASS])).toEqual([]);
  });

  it.each([
    'Write a test for the required field and run it',
    'Write a test for the red badge and run it',
    'Write a test for failed payments and run it',
    'Write a test for the failover and run the test',
    'Write a test for the failure banner, then run it',
    'Write a test for the stored credentials and execute it',
    'Write a test for the handler that fails when the title is blank, and run it',
    'Write a test for the fee, run it and confirm it passes',
    'Write a test for the fee and run the test for the red badge',
    'Write a test that the job fails gracefully and run it',
    'Escribir una prueba para la red de sucursales y ejecutarla',
  ])('runs a test that is not known to fail: %s', (step) => {
    expect(violations([step, CODE, PASS])).toEqual(['3 WARNING']);
  });

  it.each([
    'Write a test for the fee',
    'Write a test for the job that runs nightly',
    'Write a test for the fee but do not run it yet',
    'Add tests for the running total',
    'Tests for the late fee',
  ])('writes a test and leaves it there: %s', (step) => {
    expect(violations([step, CODE, PASS])).toEqual(['3 BLOCKER', '3 WARNING']);
  });

  it.each([
    'Implement the latest fee',
    'Add the attestation field',
    'Add a testimonial carousel',
    'Build the protest form',
    'Show a red banner for failing payments',
    'Create the database migration for fees',
    'Run the migration',
    'Call the billing API to register the fee',
    'Write the code that the test will need',
    'Add a test mode flag to the gateway',
    'Implement the A/B test assignment',
    'Implement the fee without tests',
    'Debounce the fee input',
    'Refactor the fee table',
    'Update the order page',
    'Add the pricing plan',
    'Read the brief and implement the fee',
    'Build the speed test widget',
    'Create the blood test booking page',
    'Mark overdue loans',
    'Open the gate for a valid card',
    'Implementar el recargo',
    'Write to the audit log that the tests read',
  ])('is implementation before the red test: %s', (step) => {
    expect(violations([step, RED, CODE, PASS])).toEqual(['3 BLOCKER', '5 BLOCKER']);
  });

  it.each([
    'Read the fee rules',
    'Review the existing tests',
    'Discuss the failing payments with support',
    'Update the README',
    'Create a feature branch',
    'Create the test database',
    'Add test fixtures for late loans',
    'Write the OpenAPI spec',
    'Run the linter',
    'Check the latest contest rules',
    'List the edge cases',
    'Write down the fee rules',
    'Leer las reglas del recargo',
  ])('is neither a test nor implementation: %s', (step) => {
    expect(violations([step, RED, CODE, PASS])).toEqual(['3 BLOCKER']);
  });
});

describe('the proof of a unit scenario', () => {
  it.each([
    'Confirm the test passes',
    'Verify it passes',
    'Run it again: green',
    'Re-run; it should now pass',
    'Rerun the test and expect green',
    'Run the test until it passes',
    'Run the tests and confirm that nothing fails',
    'Run the test and check it no longer fails',
    'Run the previously failing test and confirm it passes',
    'Confirm the red test now passes',
    'Watch the test go from red to green',
    'Run the failed-payment test and see it pass',
    'Run `npm test` and ensure all are passing',
    'Tests are green',
    'Run the suite with no failures',
    'GREEN: run the test',
    'After implementing the fee, run the test and confirm it passes',
    'Fix the rounding, then run the test and make sure it succeeds',
    'Run the test, confirm it passes and commit',
    'Run the test and confirm the failure is gone',
    'Ejecutar la prueba y confirmar que pasa',
    'Volver a ejecutar los tests y verificar que están en verde',
  ])('is given by: %s', (step) => {
    expect(violations([RED, CODE, step])).toEqual([]);
  });

  it.each([
    'Run the test',
    'Run the password test',
    'Run the test for the green badge',
    'Remove the bypass flag',
    'Pass the fee to the invoice',
    'Make the test pass',
    'Write the minimal code to make the failing test pass',
    'Confirm the passenger count',
    'Check that the badge is green',
    'Run the linter and confirm it passes',
    'Run the test and confirm it still fails',
    'Skip running the tests',
  ])('is not given by: %s', (step) => {
    expect(violations([RED, CODE, step])).toEqual(['4 WARNING']);
  });

  it.each([
    'Refactor the fee table',
    'Update the changelog',
    'Commit',
    'Open a pull request',
    'Celebrate',
    'Mark the scenario done',
    'Push',
    'Remove duplication',
  ])('still stands after: %s', (step) => {
    expect(violations([RED, CODE, PASS, step])).toEqual([]);
  });
});

describe('the proof of an integration scenario', () => {
  it.each([
    'Run the full integration suite',
    'Run all integration tests and confirm they pass',
    'Run the whole test suite and confirm it is green',
    'Run the integration tests and confirm they pass',
    'Run `npm run test:integration` and confirm it passes',
    'Confirm the entire suite passes',
    'Run the unit and integration suites',
    'Run the full suite, not only the new test',
    'Run the new test and then the full integration suite',
    'Run the full integration suite and confirm the new test passes',
    'Run the full integration suite with the new test',
    'Ejecutar toda la suite de integración y comprobar que pasa',
  ])('is given by: %s', (step) => {
    expect(violations([RED, CODE, step], 'integration')).toEqual([]);
  });

  it.each([
    PASS,
    'Run the integration test and confirm it passes',
    'Run the new integration tests and confirm they pass',
    'Run the full unit suite and confirm it passes',
    'Run the test for the full refund and confirm it passes',
    'Run the full-text search test and confirm it passes',
    'Run the test instead of the full suite',
    'Run the test and confirm all its assertions pass',
    'Run `vitest run test/fee.test.ts` and confirm it passes',
  ])('is not given by: %s', (step) => {
    expect(violations([RED, CODE, step], 'integration')).toEqual(['4 WARNING']);
  });
});

describe('the order of steps', () => {
  it.each([
    ['the failure is confirmed a step later', [WRITE, 'Run it', 'Confirm it fails', CODE, PASS], []],
    [
      'a whole cycle stands in one step',
      ['Write a failing test, implement the fee, then run the test and confirm it passes'],
      [],
    ],
    ['a second cycle follows the first', [RED, CODE, PASS, RED, CODE, PASS], []],
    ['old tests are run before the red one', ['Run the existing tests and confirm they pass', RED, CODE, PASS], []],
    ['only old tests are run', ['Run the existing tests and confirm they pass', CODE, PASS], ['3 BLOCKER']],
    [
      'code comes between writing and running',
      [WRITE, CODE, 'Run the test and confirm it fails', CODE, PASS],
      ['3 BLOCKER', '5 BLOCKER'],
    ],
    ['code and red share a step', ['Implement the fee and add a failing test', CODE, PASS], ['3 BLOCKER', '5 BLOCKER']],
    ['the test is named last but comes first', ['Implement the fee after writing a failing test', PASS], []],
    ['the test comes last and never fails', [CODE, WRITE, PASS], ['3 BLOCKER', '3 WARNING']],
    ['more code follows the proof', [RED, CODE, PASS, 'Add the waiver rule'], ['4 WARNING']],
  ])('is read when %s', (_situation, steps, expected) => {
    expect(violations(steps)).toEqual(expected);
  });
});
