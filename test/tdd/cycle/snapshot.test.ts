import { describe, expect, it } from 'vitest';
import { MAX_FILE_BYTES } from '../../../src/project/layout/tree.js';
import { changedFiles, hashFiles, takeSnapshot, writtenTests } from '../../../src/tdd/cycle/state.js';
import { scratchFolder, writeFiles } from '../../support/project.js';
import { readingOf } from '../results.js';
import { FEE, IMPL, PER_DAY, runOf, STARTED, TEST, testFile } from '../support.js';

describe('the files that count as edited', () => {
  it.each([
    ['a new and a changed file', { [TEST]: PER_DAY }, { [TEST]: '', [IMPL]: FEE }, [IMPL, TEST]],
    ['no file with other line ends', { [IMPL]: FEE }, { [IMPL]: FEE.replace('\n', '\r\n') }, []],
    ['none of its own', {}, { '.sdd/fees/tdd-state.json': '{}', 'reports/test-architect/report.json': '{}' }, []],
    [
      'the largest file that is read',
      { [IMPL]: 'a'.repeat(MAX_FILE_BYTES) },
      { [IMPL]: 'b'.repeat(MAX_FILE_BYTES) },
      [IMPL],
    ],
    [
      'no larger one that kept its size',
      { [IMPL]: 'a'.repeat(MAX_FILE_BYTES + 1) },
      { [IMPL]: 'b'.repeat(MAX_FILE_BYTES + 1) },
      [],
    ],
  ])('are %s', async (_kind, files, edits, expected) => {
    const root = scratchFolder();
    writeFiles(root, files);
    const before = await hashFiles(root, STARTED);
    writeFiles(root, edits);
    expect(changedFiles(before, await hashFiles(root, STARTED))).toEqual(expected);
  });

  it('include one that was deleted', () => {
    expect(changedFiles({ [IMPL]: '9f86d0', [TEST]: '60303a' }, { [TEST]: '60303a' })).toEqual([IMPL]);
  });
});

it('records the checks of each test without their layout, and leaves out those that prove nothing', () => {
  const body = `it('labels the fee', () => { expect(fee( "late", )).toEqual([6, ]); expect(true).toBe(true); });
    it('gives a fee', () => { expect(fee(3)).toBeDefined(); });`;
  expect(
    writtenTests(readingOf({ [IMPL]: FEE, [TEST]: testFile(body), 'test/old.test.ts': testFile(PER_DAY) }), TEST),
  ).toMatchObject([
    { isEffective: true, checks: [{ text: "expect(fee('late')).toEqual([6])", isWeak: false }] },
    { isEffective: false, checks: [{ text: 'expect(fee(3)).toBeDefined()', isWeak: true }] },
  ]);
});

it('keeps the texts that the test depends on, and the names of tests by outcome across projects', () => {
  const files = {
    [TEST]: "import './loans.js';",
    'test/loans.ts': 'export {};',
    'test/__snapshots__/fee.test.ts.snap': '// Vitest Snapshot v1',
  };
  const runs = [
    runOf(TEST, { charges: 'passed', caps: 'failed' }),
    runOf(TEST, { waives: 'passed' }),
    runOf('test/due.test.ts', {}, { errors: ['no dates'] }),
  ];
  expect(takeSnapshot(readingOf({ ...files, 'src/due.ts': '' }), STARTED, { [TEST]: '60303a' }, runs)).toEqual({
    hashes: { [TEST]: '60303a' },
    texts: { ...files, [IMPL]: null },
    written: [],
    passing: { [TEST]: ['charges', 'waives'] },
    failing: { [TEST]: ['caps'], 'test/due.test.ts': [''] },
  });
});
