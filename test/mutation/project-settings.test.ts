import { expect, test } from 'vitest';
import { readStrykerSettings } from '../../src/mutation/stryker/project-settings.js';
import { makeProject } from '../support/project.js';

async function settingsIn(files) {
  const notices = [];
  return { ...(await readStrykerSettings(makeProject(files, { packages: [] }), notices)), notices };
}

test.for([
  ['src/fare.ts:10-12', 9, false],
  ['src/fare.ts:10-12', 10, true],
  ['src/fare.ts:10-12', 12, true],
  ['src/fare.ts:10-12', 13, false],
  ['src/fare.ts:10:4-12:8', 11, true],
  ['src/fare.ts:10-12', undefined, true],
  ['./src/*.ts', 1, true],
  ['lib/**', 1, false],
])('the pattern %s covers line %s of src/fare.ts: %s', async ([pattern, line, covered]) => {
  const { mutates } = await settingsIn({ 'stryker.conf.json': JSON.stringify({ mutate: [pattern] }) });
  expect(mutates('src/fare.ts', line)).toBe(covered);
});

test.for([
  ['no config', {}],
  ['a config with neither setting', { '.stryker.config.json': '{ "testRunner": "vitest" }' }],
])('a project with %s has every file mutated by every mutator', async ([, files]) => {
  const { mutates, excludedMutations, notices } = await settingsIn(files);
  expect({ mutated: mutates('src/fare.ts'), excludedMutations, notices }).toEqual({
    mutated: true,
    excludedMutations: [],
    notices: [],
  });
});

test.for([
  ['an error', "throw new Error('no token\\nset one first');", 'no token'],
  ['a string', "throw 'no token';", 'no token'],
])('a config that throws %s costs a notice of one line', async ([, text, why]) => {
  const { notices } = await settingsIn({ 'stryker.conf.mjs': text });
  expect(notices).toEqual([`stryker.conf.mjs could not be read, so its settings were not applied: ${why}`]);
});
