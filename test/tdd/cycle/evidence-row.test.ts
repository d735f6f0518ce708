import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { lastRecordedCycle, recordEvidence } from '../../../src/tdd/cycle/evidence-row.js';
import { read, scratchFolder, writeFiles } from '../../support/project.js';
import { AT_GREEN, AT_RED, COMPLETE, STARTED, table } from '../support.js';

const FILE = '.sdd/fees/tdd-evidence.md';
const HEAD = `## TDD Cycle Evidence

| Task | Test File | Implementation | Layer | Safety Net | RED | GREEN | TRIANGULATE | REFACTOR |
| --- | --- | --- | --- | --- | --- | --- | --- | --- |
`;
const ROW =
  '| C1 charges a late fee | `test/fee.test.ts` | `src/fee.ts` | — | N/A (new) | ✅ Written, 1 failed: `expected 0 to be 6` | ⏳ Pending | ⏳ Pending | ⏳ Pending |\n';
const COLUMNS = ['task', 'test', 'impl', 'layer', 'net', 'red', 'green', 'cases', 'refactor'];

function projectWith(text) {
  const root = scratchFolder();
  if (text !== null) writeFiles(root, { [FILE]: text });
  return root;
}

function recorded(cycle, text = null) {
  const root = projectWith(text);
  recordEvidence(root, 'fees', cycle);
  return read(root, FILE);
}

describe('the file of evidence', () => {
  it.each([
    ['is created with a table', null, HEAD + ROW],
    ['gets a table below notes', 'My notes.\n\n\n', `My notes.\n\n${HEAD}${ROW}`],
    ['gets a table beside one with other columns', table({}), `${table({})}\n\n${HEAD}${ROW}`],
    ['gets a table beside one in a code block', `~~~\n${HEAD}~~~`, `~~~\n${HEAD}~~~\n\n${HEAD}${ROW}`],
    ['gets the first row of an empty table', `${HEAD}\nMy notes.\n`, `${HEAD}${ROW}\nMy notes.\n`],
    ['gets a row after the last', `${HEAD}| C12 caps |\n| by hand |\n`, `${HEAD}| C12 caps |\n| by hand |\n${ROW}`],
    ["has the cycle's own row renewed", `${HEAD}| C1 old |\n| C2 caps |\n`, `${HEAD}${ROW}| C2 caps |\n`],
    ['keeps Windows line ends', HEAD.replaceAll('\n', '\r\n'), (HEAD + ROW).replaceAll('\n', '\r\n')],
  ])('%s', (_effect, before, after) => {
    expect(recorded(AT_RED, before)).toBe(after);
  });

  it('loses the row of a cycle that starts over', () => {
    expect(recorded(STARTED, HEAD + ROW)).toBe(HEAD);
  });

  it('is not created before RED', () => {
    const root = scratchFolder();
    recordEvidence(root, 'fees', STARTED);
    expect(fs.readdirSync(root)).toEqual([]);
  });

  it.each([
    [null, 0],
    [`${HEAD}| C7 caps |\n| by hand |\n| C3 waives |\n`, 7],
  ])('tells the highest cycle that has a row (%#)', (text, highest) => {
    expect(lastRecordedCycle(projectWith(text), 'fees')).toBe(highest);
  });
});

it.each([
  [{ layer: 'Unit', green: '✅ Passed (1/1)', cases: '➖ Single', refactor: '⏳ Pending' }, AT_GREEN],
  [
    { layer: 'E2E', green: '✅ Passed (5/5)', cases: '✅ 2 cases' },
    { ...AT_GREEN, green: { passed: 5, cases: 2, layer: 'e2e' } },
  ],
  [{ refactor: '✅ Named the rate' }, COMPLETE],
  [{ refactor: '➖ None needed' }, { ...COMPLETE, refactor: { changed: [], summary: 'Nothing' } }],
  [{ net: '✅ 2/2' }, { ...AT_RED, safetyNet: { isNew: false, passed: 2, total: 2 } }],
  [{ net: '⚠️ 1/2' }, { ...AT_RED, safetyNet: { isNew: false, passed: 1, total: 2 } }],
  [{ net: 'N/A (new)' }, { ...AT_RED, safetyNet: { isNew: true, passed: 2, total: 2 } }],
  [{ net: 'N/A (no tests yet)' }, { ...AT_RED, safetyNet: { isNew: false, passed: 0, total: 0 } }],
  [{ task: 'C1 late \\| lost' }, { ...AT_RED, behavior: 'late | lost' }],
  [
    { red: "✅ Written, 2 failed: `'fee' is not /a\\|b/`" },
    { ...AT_RED, red: { tests: [{ error: '`fee` is not /a\\|b/' }, { error: 'later' }] } },
  ],
])('writes the cells %j', (expected, cycle) => {
  const cells = recorded(cycle)
    .slice(HEAD.length + 2, -3)
    .split(' | ');
  expect(Object.fromEntries(COLUMNS.map((name, index) => [name, cells[index]]))).toMatchObject(expected);
});
