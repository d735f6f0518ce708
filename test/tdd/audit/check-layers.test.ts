import { describe, expect, it } from 'vitest';
import { checkLayers } from '../../../src/tdd/audit/check-coverage.js';
import { readingOf } from '../results.js';
import { FEE, IMPL, ON_TIME, PER_DAY, runOf, TEST, testFile } from '../support.js';

const GUARDED = "export function fee(days) { if (days < 0) throw new Error('early'); return days * 2; }";
const API = 'test/api.integration.test.ts';
const BROWSER = 'e2e/pay.js';
const NONE = { tests: 0, files: 0, tools: [] };

const installed = (...names) => ({
  'package.json': JSON.stringify({ devDependencies: Object.fromEntries(names.map((name) => [name, '*'])) }),
});

function check(files, { changed = [TEST], sources = [IMPL], runs = [], config } = {}) {
  const all = { [IMPL]: GUARDED, [TEST]: testFile(`${PER_DAY}\n${ON_TIME}`), ...files };
  return checkLayers(changed, sources, runs, readingOf(all, config), (file) => all[file]);
}

describe('the count of layers', () => {
  it('takes tests from the run, else from the text, and sorts other files by their driver', () => {
    const files = {
      ...installed('supertest', '@testing-library/jest-dom', 'cypress'),
      [API]: testFile(`${PER_DAY}\n${ON_TIME}`),
      [BROWSER]: "cy.visit('/pay');",
      'test/test_fee.py': 'assert fee(3) == 6',
    };
    const changed = [TEST, API, BROWSER, 'test/test_fee.py'];
    expect(check(files, { changed, runs: [runOf(TEST, { charges: 'passed' })] }).layers).toEqual({
      unit: { tests: 1, files: 1, tools: ['vitest'] },
      integration: { tests: 2, files: 1, tools: ['supertest'] },
      e2e: { tests: 0, files: 1, tools: ['cypress'] },
      unknown: { ...NONE, files: 1 },
    });
  });

  it.each([
    ['nothing ran', [], []],
    ['it ran', [runOf(TEST, {})], ['vitest']],
  ])('lists an undeclared Vitest according to whether %s', (_situation, runs, tools) => {
    expect(check({}, { changed: [], runs }).layers).toEqual({
      unit: { ...NONE, tools },
      integration: NONE,
      e2e: NONE,
      unknown: NONE,
    });
  });

  it('gives Vitest as the tool of a layer that has no other', () => {
    expect(check({ [API]: testFile(PER_DAY) }, { changed: [API] }).layers.integration).toEqual({
      tests: 1,
      files: 1,
      tools: ['vitest'],
    });
  });
});

describe('a test of a higher layer', () => {
  const TOOLS = installed('supertest', 'playwright');
  const APP_TEST = testFile(PER_DAY, "import { fee } from 'library';");

  it.each([
    ['code that can fail', TOOLS, {}],
    ['core code', { ...TOOLS, [IMPL]: FEE }, { config: { core: ['src/**'] } }],
    [
      'code that only a unit test loads',
      { ...TOOLS, [API]: APP_TEST },
      { runs: [runOf(TEST, {}, { loaded: [IMPL] })] },
    ],
  ])('is suggested for %s', (_situation, files, options) => {
    const message = 'Its critical logic has only unit tests, though the project has supertest, playwright.';
    expect(check(files, options).findings).toEqual([
      { step: 'B', severity: 'SUGGESTION', task: null, file_path: IMPL, line_number: null, message },
    ]);
  });

  it.each([
    ['no tool for one is installed', {}, {}],
    ['the code cannot fail', { ...TOOLS, [IMPL]: FEE }, {}],
    ['the core lies elsewhere', TOOLS, { config: { core: ['src/loans/**'] } }],
    ['the code did not change', TOOLS, { sources: [] }],
    ['one imports the code', { ...TOOLS, [API]: testFile(PER_DAY) }, {}],
    ['one loaded the code', { ...TOOLS, [API]: APP_TEST }, { runs: [runOf(API, {}, { loaded: [IMPL] })] }],
    ['the change has a browser test', { ...TOOLS, [BROWSER]: "import '@playwright/test';" }, { changed: [BROWSER] }],
  ])('is not suggested when %s', (_situation, files, options) => {
    expect(check(files, options).findings).toEqual([]);
  });
});
