import path from 'node:path';
import { expect, it } from 'vitest';
import { findState, isOpen, refuseIfOvertaken, writeState } from '../../../src/tdd/cycle/state.js';
import { scratchFolder, writeFiles } from '../../support/project.js';
import { AT_RED, COMPLETE, STARTED } from '../support.js';

const MONDAY = '2026-03-02T09:00:00.000Z';
const FRIDAY = '2026-03-06T09:00:00.000Z';

const stored = (updatedAt, cycles = []) => JSON.stringify({ version: 1, createdAt: MONDAY, updatedAt, cycles });

function projectWith(states) {
  const root = scratchFolder();
  for (const [slug, text] of Object.entries(states)) writeFiles(root, { [`.sdd/${slug}/tdd-state.json`]: text });
  return root;
}

it('reads back the cycles that it wrote, with the day on which they began', () => {
  const root = scratchFolder();
  writeState(root, 'fees', [COMPLETE, AT_RED], MONDAY);
  expect(findState(root, 'fees')).toEqual({
    version: 1,
    slug: 'fees',
    createdAt: MONDAY,
    updatedAt: expect.any(String),
    cycles: [COMPLETE, AT_RED],
  });
});

it('dates a new ledger from its first writing', () => {
  const root = scratchFolder();
  writeState(root, 'fees', [STARTED]);
  const { createdAt, updatedAt } = findState(root, 'fees');
  expect(createdAt).toBe(updatedAt);
});

it.each([
  [undefined, 'fees'],
  ['loans', 'loans'],
])('takes the slug %s for %s, by default the one used last', (slug, expected) => {
  const root = projectWith({ caps: stored(MONDAY), fees: stored(FRIDAY), loans: stored(MONDAY) });
  expect(findState(root, slug).slug).toBe(expected);
});

it.each([undefined, 'fees'])('finds no ledger for the slug %s in a new project', (slug) => {
  expect(findState(scratchFolder(), slug)).toBeNull();
});

it.each([
  ['{"version": 1, "cyc', 'is damaged: it is not valid JSON.\nRestore it from version control'],
  ['null', 'is damaged at $.\n'],
  ['{"version": 1}', 'is damaged at $.createdAt.'],
  ['{"version": "2"}', 'is damaged at $.version.'],
  [stored(MONDAY, [{ number: -1 }]), 'is damaged at $.cycles.0.number.'],
  ['{"version": 2}', 'has format 2, and this test-architect reads format 1.\nUpgrade test-architect.'],
])('names the file and the fault of the state %s', (text, problem) => {
  const root = projectWith({ fees: text });
  expect(() => findState(root, 'fees')).toThrow(`${path.join(root, '.sdd/fees/tdd-state.json')} ${problem}`);
});

it.each([
  ['changed', { fees: stored(FRIDAY) }, { updatedAt: MONDAY }],
  ['created', { fees: stored(FRIDAY) }, null],
  ['removed', {}, { updatedAt: MONDAY }],
])('refuses to go on when the ledger was %s meanwhile', (_event, states, read) => {
  expect(() => refuseIfOvertaken(projectWith(states), 'fees', read)).toThrow(
    'Another tdd command changed the cycles of "fees" while this one ran.',
  );
});

it.each([
  ['a cycle at RED', AT_RED, true],
  ['a complete cycle', { ...COMPLETE, snapshots: AT_RED.snapshots }, false],
  ['a cycle without snapshots', { ...AT_RED, snapshots: null }, false],
  ['no cycle', undefined, false],
])('tells whether %s is open', (_kind, cycle, expected) => {
  expect(isOpen(cycle)).toBe(expected);
});
