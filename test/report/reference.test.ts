import { describe, expect, test } from 'vitest';
import { reportJsonSchema } from '../../scripts/report-schema.mjs';
import { configJsonSchema } from '../../src/project/config/schema.js';
import { explain } from '../../src/report/reference/explain.js';
import { rulesPage } from '../../src/report/reference/rules-page.js';
import { codeOf } from '../../src/report/reference/topics.js';
import { RULES } from '../../src/rules/index.js';
import { read, REPO } from '../support/project.js';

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

test('each rule is listed under its own failure code', () => {
  expect(RULES.filter((rule) => !explain(codeOf(rule), {}).includes(` ${rule.id} `))).toEqual([]);
});

test('without an id, the ids are listed under their headings', () => {
  expect(explain(undefined, {})).toMatch(
    /^Auto-fails\n.*AF-006 .*\nCriteria\n.*appropriate_dry .*\nRules\n.*lost-kill /s,
  );
});

test('a misspelt id is refused with the nearest name', () => {
  expect(() => explain('catch_boundry_errors', {})).toThrow('The nearest is "catch_boundary_errors".');
});

describe('what `npm run generate` writes is current', () => {
  const committed = (file) => read(REPO, file).replaceAll('\r\n', '\n');

  test('for the rules page', () => {
    expect(rulesPage()).toBe(committed('docs/rules.md'));
  });

  test('for the schema of the config', () => {
    expect(configJsonSchema()).toEqual(JSON.parse(committed('schemas/config.schema.json')));
  });

  test('for the schema of the report', () => {
    expect(reportJsonSchema()).toEqual(JSON.parse(committed('schemas/report.schema.json')));
  });
});
