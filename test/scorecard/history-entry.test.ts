import { expect, it } from 'vitest';
import { comparable, entryFor, isEntry } from '../../src/report/history.js';
import { runOn, sampleReview } from './sample.js';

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
