import { expect, it } from 'vitest';
import { advanceCycle } from '../../../src/tdd/cycle/advance.js';
import { startCycle } from '../../../src/tdd/cycle/start.js';
import { findState, hashFiles, writeState } from '../../../src/tdd/cycle/state.js';
import { makeProject, read, writeFiles } from '../../support/project.js';
import { AT_GREEN, AT_RED, COMPLETE, FEE, IMPL, PER_DAY, snapshotOf, STARTED, TEST, testFile } from '../support.js';

const STATE = '.sdd/fee/tdd-state.json';

function projectAt(cycles, files = {}) {
  const dir = makeProject(files);
  writeState(dir, 'fee', cycles);
  return dir;
}

it('takes a new file through RED, GREEN and REFACTOR, and warns of what the test did not ask for', async () => {
  const dir = makeProject({});
  const advance = (phase, files) => {
    writeFiles(dir, files);
    return advanceCycle(phase, { dir, workers: 1 });
  };
  const generous = 'export function fee(days: number) {\n  if (days < 0) return 0;\n  return days * 2;\n}\n';
  const statuses = [
    await startCycle({ dir, behavior: 'charges a late fee', impl: IMPL, test: TEST, workers: 1 }),
    await advance('red', { [TEST]: testFile(PER_DAY) }),
    await advance('green', { [IMPL]: generous, 'README.md': 'Late loans cost money.' }),
    await advance('refactor', { [IMPL]: FEE }),
  ];

  expect(statuses).toMatchObject([
    { status: 'started', warnings: [] },
    { status: 'red', filesModified: [TEST], warnings: [] },
    {
      status: 'green',
      filesModified: ['README.md', IMPL, TEST],
      warnings: [
        `Edited outside the scope of ${IMPL} and ${TEST}: README.md.`,
        expect.stringContaining(`${IMPL}:2 is more than the test asked for`),
      ],
    },
    { status: 'refactored', warnings: [] },
  ]);
  expect(read(dir, '.sdd/fee/tdd-evidence.md').split('\n').slice(4)).toEqual([
    '| C1 charges a late fee | `test/fee.test.ts` | `src/fee.ts` | Unit | N/A (new) | ✅ Written, 1 failed: `src/fee.ts does not exist yet` | ✅ Passed (1/1) | ➖ Single | ✅ Changed src/fee.ts |',
    '',
  ]);
  expect(findState(dir, 'fee').cycles).toMatchObject([{ phase: 'refactored', snapshots: null }]);
});

it.each([
  ['red', 'no cycle has been started', []],
  ['green', 'cycle 1 has no accepted RED yet', [STARTED]],
  ['refactor', 'cycle 1 is at RED', [AT_RED]],
  ['red', 'cycle 1 is at GREEN', [AT_GREEN]],
  ['refactor', 'cycle 1 is complete', [COMPLETE]],
])('refuses %s when %s', async (phase, where, cycles) => {
  expect(await advanceCycle(phase, { dir: projectAt(cycles) })).toMatchObject({
    status: 'blocked',
    blockedReason: expect.stringContaining(where),
  });
});

it('refuses a phase in a project without cycles', async () => {
  expect(await advanceCycle('green', { dir: makeProject({}) })).toMatchObject({
    status: 'blocked',
    nextAction: 'ask-user',
    scope: null,
  });
});

const EDITED =
  'The implementation was edited since `tdd start`: src/fee.ts. Undo that; production code comes after RED.';
const GONE = expect.stringContaining('The RED test "charges by the day" is no longer in');
const BROKEN = expect.stringContaining('The refactoring broke tests');

it.each([
  [
    'red',
    STARTED,
    {},
    { testWritten: false, command: `npx vitest run ${TEST}`, failedForExpectedReason: false, evidence: EDITED },
  ],
  ['green', AT_RED, {}, { implementationChanged: true, command: 'npx vitest run', passed: false, evidence: GONE }],
  [
    'refactor',
    AT_GREEN,
    { [TEST]: testFile(PER_DAY.replace('6', '5')) },
    { performed: true, command: 'npx vitest run', passed: false, summary: BROKEN },
  ],
])('says what a refused %s tried, and records nothing', async (phase, cycle, files, section) => {
  const dir = projectAt([cycle], { [IMPL]: FEE, ...files });
  const before = read(dir, STATE);
  expect(await advanceCycle(phase, { dir, workers: 1 })).toMatchObject({ status: 'blocked', [phase]: section });
  expect(read(dir, STATE)).toBe(before);
});

it('gives commands that use the named Vitest config, for a refused phase and an accepted one', async () => {
  const dir = projectAt([STARTED], {
    'test-architect.config.json': '{ "vitestConfig": "unit.config.mjs" }',
    'unit.config.mjs': 'export default {};',
  });
  const refused = await advanceCycle('red', { dir });
  await startCycle({ dir, behavior: 'charges a late fee', impl: IMPL, test: TEST, workers: 1, restart: true });
  writeFiles(dir, { [TEST]: testFile(PER_DAY) });
  const accepted = await advanceCycle('red', { dir });

  const red = { command: `npx vitest run ${TEST} --config unit.config.mjs` };
  expect([refused, accepted]).toMatchObject([
    { status: 'blocked', red },
    { status: 'red', red },
  ]);
});

it.each([
  ['red', STARTED],
  ['green', AT_RED],
  ['refactor', AT_GREEN],
])('does not take a failure of its own making for one of the test at %s', async (phase, cycle) => {
  const seesUs =
    "it('charges by the day', () => { expect(globalThis.__vitest_worker__.config.runner ?? fee(3)).toBe(6); });";
  const dir = makeProject({ [IMPL]: FEE, [TEST]: testFile(seesUs) });
  const start = snapshotOf({ hashes: await hashFiles(dir, cycle), texts: { [IMPL]: FEE } });
  writeState(dir, 'fee', [{ ...cycle, snapshots: { start, last: start } }]);
  await expect(advanceCycle(phase, { dir, workers: 1 })).rejects.toThrow('no fault of the tests');
});
