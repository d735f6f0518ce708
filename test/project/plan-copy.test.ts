import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { planCopy } from '../../src/project/copy/plan-copy.js';
import { projectPath } from '../../src/project/paths.js';
import { makeProject } from '../support/project.js';

const MAX_BYTES = 4 * 2 ** 30;
const projectWith = (files) => makeProject(files, { packages: [] });
const kindOf = (file, root, { entries }) => entries.find(({ at }) => at === path.join(root, file))?.kind;

it('a project of exactly 4 GiB can be copied', () => {
  const root = projectWith({ 'package.json': '', 'survey.bin': '' });
  fs.truncateSync(path.join(root, 'survey.bin'), MAX_BYTES);
  expect(planCopy(root, []).entries.at(-1)).toMatchObject({ at: path.join(root, 'survey.bin'), size: MAX_BYTES });
});

it('a project is copied alone when its repository is too large', () => {
  const top = projectWith({ '.git/HEAD': '', 'data/survey.bin': '', 'till/package.json': '{}' });
  fs.truncateSync(path.join(top, 'data/survey.bin'), MAX_BYTES + 1);
  expect(planCopy(path.join(top, 'till'), []).top).toBe(path.join(top, 'till'));
});

it.for([
  ['apps/till', ''],
  ['.stryker-tmp/sandbox', '.stryker-tmp/sandbox'],
  ['node_modules/till', 'node_modules/till'],
  ['reports/till', 'reports/till'],
])('for a project in %s of a repository, the folder to copy is "%s"', ([project, copied]) => {
  const top = projectWith({ '.git/HEAD': '', [`${project}/package.json`]: '{}' });
  expect(projectPath(top, planCopy(path.join(top, project), [path.join(top, 'reports')]).top)).toBe(copied);
});

it.for([
  ['node_modules/map.js', 'link'],
  ['node_modules/.bin/tsc', 'link'],
  ['test/fixtures/app/node_modules/map.js', 'file'],
])('%s is planned as a %s', ([file, kind]) => {
  const root = projectWith({ [file]: '' });
  expect(kindOf(file, root, planCopy(root, []))).toBe(kind);
});

it('a node_modules that links to nothing is an empty folder', () => {
  const root = projectWith({});
  fs.symlinkSync(path.join(root, 'gone'), path.join(root, 'node_modules'), 'junction');
  expect(kindOf('node_modules', root, planCopy(root, []))).toBe('folder');
});
