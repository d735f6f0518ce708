import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { BASELINE_FILE, readBaseline, readBaselineScoring, writeBaseline } from '../../src/project/baseline-file.js';
import { makeProject } from '../support/project.js';

describe('the baseline file', () => {
  it('reads as null when there is none', () => {
    expect(readBaseline(makeProject({}))).toBeNull();
  });

  it('holds one finding a line, sorted, without line numbers', () => {
    const root = makeProject({});

    writeBaseline(
      root,
      [
        { id: 'b2', rule: 'no-assertion', file_path: 'test/cart.test.ts', line_number: 9, test: 'adds "tea"' },
        { id: 'a1', rule: 'untested-function', file_path: 'src/cart.ts', line_number: 4 },
      ],
      2,
    );

    expect(fs.readFileSync(path.join(root, BASELINE_FILE), 'utf8')).toBe(`{
  "version": 1,
  "scoring_version": 2,
  "findings": [
    {"file":"src/cart.ts","rule":"untested-function","id":"a1"},
    {"file":"test/cart.test.ts","rule":"no-assertion","test":"adds \\"tea\\"","id":"b2"}
  ]
}
`);
  });

  it('reads back an empty list', () => {
    const root = makeProject({});

    writeBaseline(root, [], 2);

    expect(readBaseline(root)).toEqual([]);
  });

  it.each([
    ['', 1],
    ['"scoring_version": 2,', 2],
  ])('with `%s` was written under scoring version %i', (field, version) => {
    const root = makeProject({ [BASELINE_FILE]: `{ "version": 1, ${field} "findings": [] }` });

    expect(readBaselineScoring(root)).toBe(version);
  });

  it('is refused when its scoring version is no number', () => {
    const root = makeProject({ [BASELINE_FILE]: '{ "version": 1, "scoring_version": "new", "findings": [] }' });

    expect(() => readBaselineScoring(root)).toThrow('"scoring_version" of test-architect.baseline.json');
  });

  it('still reads after its last line was deleted in a Windows editor', () => {
    const root = makeProject({ [BASELINE_FILE]: '\uFEFF{\r\n"version": 1,\r\n"findings": [\r\n{"id":"a1"},\r\n]}' });

    expect(readBaseline(root)).toEqual(['a1']);
  });

  it.each([
    ['{ "version": 2, "findings": [] }', 'Update test-architect.'],
    ['{ "findings": [] }', 'is not a baseline'],
    ['{ "version": 1, "findings": [{ "rule": "x" }] }', 'Finding 1 of test-architect.baseline.json has no "id".'],
    [
      '{ "version": 1, "findings": [{ "id": "a1" }, { "id": " " }] }',
      'Finding 2 of test-architect.baseline.json has no "id".',
    ],
    ['{\n<<<<<<< HEAD\n', 'unresolved merge conflict'],
    ['{ "version": 1, "findings": [', 'is not valid JSON'],
  ])('refuses %j', (text, message) => {
    expect(() => readBaseline(makeProject({ [BASELINE_FILE]: text }))).toThrow(message);
  });
});
