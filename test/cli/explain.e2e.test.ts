import { execa } from 'execa';
import { expect, test } from 'vitest';
import { explain } from '../../src/report/reference/explain.js';
import { codeOf } from '../../src/report/reference/topics.js';
import { RULES } from '../../src/rules/index.js';
import { cli, REPO } from '../support/project.js';

test.each([
  ['catch_boundary_errors', '5 at a rate of 10% or less, falling evenly to 0 at'],
  ['catch_boundary_errors', 'uncaught-boundary-shift'],
  ['test_design', 'A category of 25 points.'],
  ['uncaught-boundary-shift', '// test-architect-ignore uncaught-boundary-shift: <reason>'],
  ['uncaught-boundary-shift', 'expect(fitsInCabin(8)).toBe(true);'],
  ['no-tests', 'none: it always blocks'],
  ['AF-005', 'Shared state causing test interference'],
  ['EPI-GRN/M', 'Medium: priority suggested'],
  ['[epi-fal/h]', 'EPI-FAL/H  Failure code'],
  ['STR-OMI', 'Omission'],
])('%s is explained with "%s"', (id, text) => {
  expect(explain(id, {})).toContain(text);
});

test("each rule is listed under its own failure code", () => {
  expect(RULES.filter((rule) => !explain(codeOf(rule), {}).includes(` ${rule.id} `))).toEqual([]);
});

test('without an id, the command lists the ids', async () => {
  const { stdout } = await cli(REPO, ['explain']);
  expect(stdout).toMatch(/AF-006 .*appropriate_dry .*lost-kill /s);
});

test('a misspelt id ends with exit code 2 and the nearest name', async () => {
  const { exitCode, stderr } = await cli(REPO, ['explain', 'catch_boundry_errors']);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('The nearest is "catch_boundary_errors".')]);
});

test('the rules page and the schemas are current', async () => {
  const { stdout, exitCode } = await execa(process.execPath, ['scripts/generate.mjs', '--check'], { cwd: REPO, reject: false });
  expect([stdout, exitCode]).toEqual(['', 0]);
});
