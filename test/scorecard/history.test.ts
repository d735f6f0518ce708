import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { loadHistoryFile, readHistory, recordReview, comparable, entryFor, isEntry } from '../../src/report/history.js';
import { scratchFolder } from '../support/project.js';
import { criterion, issue, mutation, reviewWithIssues, runOn, sampleReview } from './sample.js';

const line = (day, fields) => `${JSON.stringify(runOn(day, fields))}\n`;
const scores = (file) => readHistory(file).entries.map((entry) => entry.score);

function historyFile(content) {
  const file = path.join(scratchFolder(), 'history.jsonl');
  if (content !== undefined) fs.writeFileSync(file, content);
  return file;
}

describe('recording a review', () => {
  it('adds one versioned line, in a folder that it makes', () => {
    const file = path.join(scratchFolder(), 'new', 'history.jsonl');
    recordReview(file, sampleReview());
    expect(JSON.parse(fs.readFileSync(file, 'utf8'))).toEqual({
      version: 1,
      timestamp: '2026-03-20T09:30:00.000Z',
      commit: 'c0ffee1234567',
      depth: 'standard',
      scoring_version: 1,
      seed: 1,
      sampled: false,
      cut_short: false,
      not_measured: [],
      rules_off: [],
      score: 68,
      decision: 'IMPROVE',
      open_issues: ['hollow', 'pension', 'zone'],
      categories: {
        coverage_quality: 27,
        test_design: 11,
        test_independence: 20,
        mutation_resistance: 4,
        maintainability: 6,
      },
    });
  });

  it.each([
    ['a change', { scope: { since: { ref: 'main', base: 'abc' } } }],
    ['one project', { scope: { projects: ['web'] } }],
    ['one mutant', { scope: { mutant: 'm1' } }],
    ['a shard', { scope: { mode: 'shard', shard: { index: 1, total: 2 } } }],
    ['a static review', { scope: { mode: 'static' }, result: { score: null, decision: null } }],
    ['a review without a decision', { result: { decision: null } }],
  ])('only reads the history for %s', (_, fields) => {
    const file = historyFile(line(1));
    expect(recordReview(file, sampleReview(fields))).toEqual({ history: [runOn(1)], trend: null, notices: [] });
    expect(fs.readFileSync(file, 'utf8')).toBe(line(1));
  });
});

describe('the trend', () => {
  it('names what is new and what was mended', () => {
    const file = historyFile(line(1, { score: 55, commit: 'abc', open_issues: ['gone', 'kept'] }));
    expect(recordReview(file, reviewWithIssues([issue('kept'), issue('fresh')])).trend).toEqual({
      since: { timestamp: '2026-03-01T08:00:00.000Z', commit: 'abc', score: 55 },
      new_issues: ['fresh'],
      mended_issues: ['gone'],
    });
  });

  it('takes neither a waiver nor the baseline for a mend', () => {
    const file = historyFile(line(1, { open_issues: ['known', 'waived'] }));
    const review = reviewWithIssues([issue('known', { baselined: true }), issue('waived', { waived: 'by design' })]);
    expect(recordReview(file, review).trend).toMatchObject({ new_issues: [], mended_issues: [] });
  });

  it.each([
    ['depth', { depth: 'quick' }],
    ['scoring version', { scoring_version: 2 }],
    ['sample', { seed: 7, sampled: true }],
    ['set of rules', { rules_off: ['vague-name'] }],
    ['budget', { cut_short: true }],
    ['set of measured criteria', { not_measured: ['isolation'] }],
  ])('passes over a later run with another %s', (_, difference) => {
    const file = historyFile(line(1, { score: 40 }) + line(2, { score: 90, ...difference }));
    expect(recordReview(file, sampleReview()).trend.since.score).toBe(40);
  });

  it('compares across seeds when no sample was drawn', () => {
    expect(recordReview(historyFile(line(1, { score: 40, seed: 7 })), sampleReview()).trend.since.score).toBe(40);
  });

  it.each([
    ['drew another sample', { seed: 7, mutations: [mutation('m', { weight: 2.5 })] }],
    ['turned a rule off', { scope: { rules_off: ['vague-name'] } }],
    ['ran out of budget', { scope: { left_out: { mutants: 4, independence_files: 0 } } }],
    [
      'could not measure a criterion',
      {
        categories: [{ id: 'test_independence', score: 0, findings: [criterion('isolation', [], { measured: 'no' })] }],
      },
    ],
  ])('is absent when this review %s', (_, fields) => {
    expect(recordReview(historyFile(line(1)), sampleReview(fields)).trend).toBeNull();
  });
});

describe('a history in poor shape', () => {
  it('loses only the torn line, wherever it was cut', () => {
    const file = historyFile();
    fc.assert(
      fc.property(fc.integer({ min: 1, max: line(2).length - 2 }), fc.boolean(), (cut, alone) => {
        fs.writeFileSync(file, (alone ? '' : line(1, { score: 40 })) + line(2).slice(0, cut));
        expect(recordReview(file, sampleReview()).notices).toEqual([
          `Skipped line ${alone ? 1 : 2} of ${file}: incomplete or damaged, and safe to delete.`,
        ]);
        expect(scores(file)).toEqual(alone ? [68] : [40, 68]);
      }),
      { seed: 7, numRuns: 60 },
    );
  });

  it('keeps the lines of a later version untouched', () => {
    const later = '{"version":2,"points":[1,2]}\n';
    const file = historyFile(later);
    expect(recordReview(file, sampleReview()).notices).toEqual([
      `Skipped line 1 of ${file}: written by a later test-architect, and left untouched.`,
    ]);
    expect(fs.readFileSync(file, 'utf8').slice(0, later.length + 13)).toBe(`${later}{"version":1,`);
  });

  it('skips a line whose values make no sense', () => {
    const file = historyFile(
      line(1, { score: 40 }) + line(2, { score: '90' }) + line(3, { timestamp: 'soon' }) + 'null\n',
    );
    expect(readHistory(file)).toEqual({
      entries: [runOn(1, { score: 40 })],
      notices: [expect.stringContaining('lines 2, 3, 4 of')],
    });
  });

  it.each([
    [5, 'lines 2, 3, 4, 5, 6'],
    [6, 'lines 2, 3, 4, 5, 6 and 1 more'],
  ])('names %i damaged lines as "%s"', (count, named) => {
    const file = historyFile(line(1) + '{"vers\n'.repeat(count));
    expect(readHistory(file).notices).toEqual([
      `Skipped ${named} of ${file}: incomplete or damaged, and safe to delete.`,
    ]);
  });

  it.each([
    [
      'Windows line ends and a byte order mark',
      `\uFEFF${line(1, { score: 40 })}${line(2, { score: 50 })}`.replaceAll('\n', '\r\n'),
    ],
    ['UTF-16', Buffer.from(`\uFEFF${line(1, { score: 40 })}${line(2, { score: 50 })}`, 'utf16le')],
    ['no final newline', line(1, { score: 40 }) + line(2, { score: 50 }).trim()],
    [
      'the marks of a merge conflict',
      `<<<<<<< ours\n${line(2, { score: 50 })}=======\n${line(1, { score: 40 })}>>>>>>> theirs\n`,
    ],
  ])('reads and extends a file with %s', (_, content) => {
    const file = historyFile(content);
    recordReview(file, sampleReview());
    expect(scores(file)).toEqual([40, 50, 68]);
  });

  it('never writes into a file that is no history', () => {
    const manifest = '{\n  "version": "1.0.0"\n}\n';
    const file = historyFile(manifest);
    expect(recordReview(file, sampleReview()).notices).toEqual([
      expect.stringMatching(/^This review was not recorded\. .* is not a history/),
    ]);
    expect(fs.readFileSync(file, 'utf8')).toBe(manifest);
  });

  it('refuses a folder, and names the flag', () => {
    expect(() => readHistory(scratchFolder())).toThrow(/is not a file\.\nGive --history/);
  });

  it('keeps the review when the history cannot be reached', () => {
    const file = path.join(historyFile(''), 'inside.jsonl');
    expect(recordReview(file, sampleReview()).notices).toEqual([
      expect.stringMatching(/^This review was not recorded\. Cannot (read|write) .*inside\.jsonl/),
    ]);
  });

  it('keeps the review when the history cannot be written', () => {
    const file = historyFile();
    fs.symlinkSync(path.join(path.dirname(file), 'gone', 'history.jsonl'), file);
    expect(recordReview(file, sampleReview()).notices).toEqual([
      `This review was not recorded. Cannot write ${file} (ENOENT). Make that place writable, or choose another one.`,
    ]);
  });

  it('loads a file of exactly the size limit', () => {
    const file = historyFile('');
    fs.truncateSync(file, 256 * 2 ** 20);
    expect(loadHistoryFile(file).text.length).toBe(256 * 2 ** 20);
  });

  it('refuses a file over the size limit', () => {
    const file = historyFile('');
    fs.truncateSync(file, 257 * 2 ** 20);
    expect(() => readHistory(file)).toThrow(/is over 256 MB/);
  });
});

it.each([
  { score: 0 },
  { score: 100 },
  { commit: null },
  { depth: 'full', decision: 'APPROVED' },
  { categories: { test_design: null } },
])('a line with %j is an entry', (fields) => {
  expect(isEntry(runOn(1, fields))).toBe(true);
});

it.each([
  { score: -1 },
  { score: 101 },
  { commit: 7 },
  { depth: 'deep' },
  { decision: null },
  { categories: null },
  { categories: { test_design: '11' } },
  { timestamp: '2026-13-45T08:00:00Z' },
  { timestamp: 'March 1, 2026' },
  { open_issues: ['hollow', 7] },
  { rules_off: 'vague-name' },
  { sampled: 'no' },
])('a line with %j is no entry', (fields) => {
  expect(isEntry(runOn(1, fields))).toBe(false);
});

it.each([
  [{ mutants: 0, independence_files: 0 }, false],
  [{ mutants: 0, independence_files: 1 }, true],
])('a review whose budget left out %j was cut short: %s', (left_out, cutShort) => {
  expect(entryFor(sampleReview({ scope: { left_out } })).cut_short).toBe(cutShort);
});

it('a review that is approved without a score makes no entry', () => {
  expect(entryFor(sampleReview({ result: { score: null, decision: 'APPROVED' } }))).toBeNull();
});

it('two samples that one seed drew can be compared', () => {
  expect(comparable(runOn(1, { sampled: true }), runOn(2, { sampled: true }))).toBe(true);
});
