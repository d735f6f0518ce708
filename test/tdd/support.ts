export const IMPL = 'src/fee.ts';
export const TEST = 'test/fee.test.ts';

export const FEE = 'export const fee = (days: number) => days * 2;\n';
export const PER_DAY = "it('charges by the day', () => { expect(fee(3)).toBe(6); });";
export const ON_TIME = "it('is free on time', () => { expect(fee(0)).toBe(0); });";

/** The body starts on line 4. */
export const testFile = (body, imports = "import { fee } from '../src/fee.js';") =>
  `import { beforeEach, describe, expect, it } from 'vitest';\n${imports}\n\n${body}\n`;

/** The run of a file, from the state of each test by its name. The first test is on line 4. */
export function runOf(file, states, fields = {}) {
  const tests = Object.entries(states).map(([name, state], index) => ({
    file,
    name,
    line: 4 + index,
    testId: null,
    state,
    error: state === 'failed' ? 'expected 5 to be 6' : undefined,
    reach: null,
  }));
  return { file, project: '', tests, reach: null, loaded: [], errors: [], ...fields };
}

/** An evidence table. Its first row is on line 3. */
export function table(...rows) {
  const lines = rows.map(
    ({ task = '1.1', file = TEST, net = 'N/A (new)', red = '✅ Written', green = '✅ Passed', cases = '➖ Single' }) =>
      `| ${task} | ${file} | ${net} | ${red} | ${green} | ${cases} |`,
  );
  return ['| Task | Test File | Safety Net | RED | GREEN | TRIANGULATE |', '|---|---|---|---|---|---|', ...lines].join(
    '\n',
  );
}

export const taskOf = (fields) => ({
  task: '1.1',
  line_number: 3,
  test_files: [TEST],
  needs_tests: true,
  red_confirmed: true,
  green_confirmed: true,
  test_cases: 1,
  triangulation: 'single',
  safety_net: 'new',
  complete: true,
  ...fields,
});

export const snapshotOf = (fields) => ({ hashes: {}, texts: {}, written: [], passing: {}, failing: {}, ...fields });

export const STARTED = {
  number: 1,
  phase: 'started',
  behavior: 'charges a late fee',
  impl: IMPL,
  test: TEST,
  doneCriteria: 'late loans cost money',
  relatedTests: [],
  safetyNet: { isNew: true, passed: 0, total: 0 },
  filesModified: [],
  red: null,
  green: null,
  refactor: null,
  snapshots: { start: snapshotOf(), last: snapshotOf() },
};
export const AT_RED = {
  ...STARTED,
  phase: 'red',
  red: { tests: [{ name: 'charges by the day', testId: null, error: 'expected 0 to be 6', hasRun: true }] },
};
export const AT_GREEN = { ...AT_RED, phase: 'green', green: { changed: [IMPL], passed: 1, cases: 1, layer: 'unit' } };
export const COMPLETE = {
  ...AT_GREEN,
  phase: 'refactored',
  refactor: { changed: [IMPL], passed: 1, summary: 'Named the rate' },
  snapshots: null,
};
