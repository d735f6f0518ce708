import { expect, test } from 'vitest';
import { inProjectTerms } from '../../src/runner/worker-link.js';
import { withoutCopyPath } from '../../src/sandbox/project-terms.js';

const PLACES = { scratch: '/copies/run 1', dir: '/copies/run 1/tree/tram' };
const { dir, scratch } = PLACES;

test.each([
  [`Cannot find ${dir}/src/fare.js from ${dir}/src/till.js`, 'Cannot find src/fare.js from src/till.js'],
  ['at file:///copies/run%201/tree/tram/src/fare.js:3', 'at src/fare.js:3'],
  [`at ${dir}\\src\\fare.js`, 'at src\\fare.js'],
  [`No config in "${dir}"`, 'No config in "."'],
  [`No config in ${dir}`, 'No config in .'],
  [`Cannot write ${scratch}/home/.npmrc`, 'Cannot write <copy>/home/.npmrc'],
  [`at ${dir}-stops/index.js`, 'at <copy>/tree/tram-stops/index.js'],
  [`at ${dir}way/index.js`, 'at <copy>/tree/tramway/index.js'],
  [`at ${dir}.config.js`, 'at <copy>/tree/tram.config.js'],
])('"%s" reads "%s"', (text, expected) => {
  expect(withoutCopyPath(text, PLACES)).toBe(expected);
});

test('the errors of a file and of its tests lose the path of the copy', () => {
  const errors = [{ kind: 'crash', message: `Cannot load ${dir}/zones.js` }];
  const tests = [{ index: 0 }, { index: 1, error: { message: `No ${dir}/fares.csv`, stack: `at ${dir}/fare.js:3` } }];
  expect(inProjectTerms({ end: 'done', errors, tests }, PLACES)).toEqual({
    end: 'done',
    errors: [{ kind: 'crash', message: 'Cannot load zones.js' }],
    tests: [{ index: 0 }, { index: 1, error: { message: 'No fares.csv', stack: 'at fare.js:3' } }],
  });
});

test("modules are the project's own files, sorted and named once", () => {
  const modules = [
    `${dir}/zone.js?v=2`,
    `mock:${dir}/fare.js`,
    `${dir}/zone.js`,
    `${dir}/node_modules/map/index.js`,
    `${scratch}/runner-0.mjs`,
    'node:fs',
  ];
  expect(inProjectTerms({ errors: [], tests: [], modules }, PLACES).modules).toEqual(['fare.js', 'zone.js']);
});

test('a file imported as text counts as read', () => {
  const result = {
    errors: [],
    tests: [],
    modules: [`${dir}/fare.js`, `${dir}/notice.md?raw`],
    readFiles: [`${dir}/stops.csv`],
  };
  expect(inProjectTerms(result, PLACES).readFiles).toEqual(['notice.md', 'stops.csv']);
});
