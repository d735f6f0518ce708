import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { vitest } from '../../src/frameworks/vitest/index.js';
import { makeProject } from '../support/project.js';

const installed = (version, folder = 'node_modules/vitest') => ({
  [`${folder}/package.json`]: JSON.stringify({ version }),
});
const projectWith = (files) => makeProject(files, { packages: [] });

test('the nearest Vitest above the project is found, past a folder that an uninstall left', () => {
  const top = projectWith({
    ...installed('4.1.0'),
    ...installed('3.0.0', 'apps/node_modules/vitest'),
    'apps/till/node_modules/vitest/results.json': '{}',
  });
  const packageDir = path.join(top, 'apps/node_modules/vitest');
  expect(vitest.find(path.join(top, 'apps/till'))).toEqual({
    version: '3.0.0',
    packageDir,
    canWarm: false,
  });
});

test('a linked Vitest is known by its real folder', () => {
  const root = projectWith(installed('4.1.0', 'node_modules/.pnpm/vitest'));
  fs.symlinkSync(path.join(root, 'node_modules/.pnpm/vitest'), path.join(root, 'node_modules/vitest'), 'junction');
  expect(vitest.find(root).packageDir).toBe(path.join(root, 'node_modules/.pnpm/vitest'));
});

test.each([
  [{}, 'StartError', "Cannot find package 'vitest': it is not installed in this project."],
  [
    installed('2.1.9'),
    'UserError',
    'This project has Vitest 2.1.9; running tests needs Vitest 3 or later.\nUpgrade Vitest, or read the tests with --static.',
  ],
])('a project with the packages %j is refused', (files, name, message) => {
  expect(() => vitest.find(projectWith(files))).toThrow(expect.objectContaining({ name, message }));
});

test.each([
  ['3.1.4', false],
  ['3.2.0', true],
  ['4.0.0', true],
  ['5.0.0-beta.1', true],
  ['6.0.0', false],
  ['14.0.0', false],
])('whether warm workers are checked on Vitest %s', (version, tested) => {
  expect(vitest.find(projectWith(installed(version))).canWarm).toBe(tested);
});
