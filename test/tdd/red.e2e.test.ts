import { describe, expect, it } from 'vitest';
import { advanceCycle, startCycle } from '../../src/tdd/index.js';
import { makeProject, writeFiles } from '../support/project.js';
import { IMPL, TEST, testFile } from './support.js';

const LEDGER = 'export class Ledger {\n  entries = [];\n}\nexport const rateOf = (plan) => plan.rate;\n';

async function started(files) {
  const dir = makeProject(files);
  await startCycle({ dir, behavior: 'charges a late fee', impl: IMPL, test: TEST, workers: 1 });
  return (test) => {
    writeFiles(dir, { [TEST]: test });
    return advanceCycle('red', { dir });
  };
}

describe('RED', () => {
  it('accepts each way of using an export or a method that is not there yet', async () => {
    const red = await started({ [IMPL]: LEDGER, 'src/index.ts': "export * from './fee.js';\n" });
    const imports = "import { Ledger, RATES as rates } from '../src/fee.js';\nimport * as fees from '../src/index.js';";
    const body = `it('has a rate', () => { expect(rates.daily).toBe(2); });
      it('waives', () => { expect(fees.waive(3)).toBe(0); });
      it('totals', () => { const ledger = new Ledger(); expect(ledger.total()).toBe(0); });`;
    expect((await red(testFile(body, imports))).red.evidence).toBe(
      '"has a rate": src/fee.ts does not export RATES yet, "waives": src/fee.ts does not export waive yet, "totals": src/fee.ts has no method total yet',
    );
  });

  it('accepts a missing file that is used before any test runs', async () => {
    const red = await started({});
    const body =
      "const ledger = new Ledger();\ndescribe('a ledger', () => { it.each([1, 2])('adds %i', (n) => { expect(ledger.add(n)).toBe(n); }); });";
    expect(await red(testFile(body, "import Ledger from '../src/fee';"))).toMatchObject({
      status: 'red',
      red: { evidence: '"a ledger > adds %i": src/fee.ts does not exist yet' },
    });
  });

  it.each([
    [
      'a name that another module lacks',
      "it('charges', () => { expect(rateOf(plan())).toBe(2); });",
      'plan is not a function',
    ],
    [
      'a fixture that makes the code crash',
      "it('charges', () => { expect(rateOf(undefined)).toBe(2); });",
      'assert that the call does not throw',
    ],
    [
      'an assertion in a hook',
      "beforeEach(() => { expect(rateOf({})).toBe(1); });\nit('charges', () => { expect(rateOf({})).toBe(2); });",
      'broken fixture',
    ],
    [
      'a failure that no code could mend',
      "it('charges', () => { expect(true).toBe(false); });",
      'checks nothing that production code does',
    ],
  ])('refuses %s', async (_fault, body, reason) => {
    const red = await started({ [IMPL]: LEDGER, 'test/plans.ts': 'export const plans = [];\n' });
    const status = await red(
      testFile(body, "import { rateOf } from '../src/fee.js';\nimport { plan } from './plans.js';"),
    );
    expect(status).toMatchObject({
      status: 'blocked',
      blockedReason: expect.stringContaining(reason),
      nextAction: 'fix-red',
    });
  });
});
