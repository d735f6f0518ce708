import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { DEFAULT_CONFIG } from '../../src/project/config/defaults.js';
import { loadConfig } from '../../src/project/config/load-config.js';
import { makeProject, read, REPO } from '../support/project.js';
import { git } from '../support/repository.js';
import { run } from './in-process.js';

const CONFIG = 'test-architect.config.json';
const WORKFLOW = '.github/workflows/test-architect.yml';
const NIGHTLY = '.github/workflows/test-architect-nightly.yml';
const SCHEMA = 'node_modules/test-architect/schemas/config.schema.json';
const NEXT_STEPS =
  'Review the suite: node_modules/.bin/test-architect\nKeep its reports out of git: add reports/test-architect to .gitignore\n';

/** The lines of `init` about files, which come before its next steps. */
async function init(dir, ...args) {
  const { stdout } = await run(dir, ['init', ...args]);
  return stdout.replaceAll(path.sep, '/').split('\n').slice(0, -5);
}

test('writes a config and a workflow, and says what to do next', async () => {
  const { stdout } = await run(makeProject({}), ['init']);
  expect(stdout).toBe(
    `Created ${CONFIG}\nCreated ${path.normalize(WORKFLOW)}\n\nAdd this package to the project, but never by name, as the name on npm is not ours: npm install --save-dev <tarball or git URL>\n${NEXT_STEPS}`,
  );
});

test('does not ask a project that has test-architect to add it', async () => {
  const { stdout } = await run(makeProject({ 'package.json': '{ "devDependencies": { "test-architect": "1" } }' }), [
    'init',
    '--ci',
    'none',
  ]);
  expect(stdout).toBe(`Created ${CONFIG}\n\n${NEXT_STEPS}`);
});

test('the config that it writes loads, and changes no default', async () => {
  const dir = makeProject({});
  await init(dir);
  expect(await loadConfig(dir)).toMatchObject(DEFAULT_CONFIG);
});

test('overwrites nothing', async () => {
  const files = { [CONFIG]: '{ "threshold": 85 }', [WORKFLOW]: 'name: mine' };
  const dir = makeProject(files);
  expect(await init(dir)).toEqual([`Kept    ${CONFIG} (already there)`, `Kept    ${WORKFLOW} (already there)`]);
  expect(Object.keys(files).map((file) => read(dir, file))).toEqual(Object.values(files));
});

test('keeps a link that points nowhere', async () => {
  const dir = makeProject({});
  fs.symlinkSync(path.join(dir, 'gone.json'), path.join(dir, CONFIG));
  expect(await init(dir, '--ci', 'none')).toEqual([`Kept    ${CONFIG} (already there)`]);
});

test.each([
  [{ 'test-architect.config.ts': 'export default {};' }, 'Kept    test-architect.config.ts (already there)'],
  [{ 'package.json': '{ "test-architect": {} }' }, 'Kept    the "test-architect" key of package.json'],
])('adds no second config beside %j', async (files, line) => {
  const dir = makeProject(files);
  expect(await init(dir, '--ci', 'none')).toEqual([line]);
  expect(fs.existsSync(path.join(dir, CONFIG))).toBe(false);
});

test.each([
  ['is not installed yet', {}, `./${SCHEMA}`],
  ['is installed at the top', { [SCHEMA]: '{}' }, `../../${SCHEMA}`],
])('points a workspace package at the schema when test-architect %s', async (_, files, schema) => {
  const top = makeProject({ 'yarn.lock': '', 'apps/shop/package.json': '{}', ...files });
  git(top, 'init', '--quiet');
  expect(await init(top, 'apps/shop')).toEqual([`Created apps/shop/${CONFIG}`, `Created ${WORKFLOW}`]);
  expect(JSON.parse(read(top, `apps/shop/${CONFIG}`)).$schema).toBe(schema);
});

test('a plain npm project gets the GitHub templates as they are', async () => {
  const dir = makeProject({ 'package-lock.json': '{}' });
  await init(dir, '--nightly');
  expect([read(dir, WORKFLOW), read(dir, NIGHTLY)]).toEqual([
    read(REPO, 'templates/github/pull-request.yml'),
    read(REPO, 'templates/github/nightly.yml'),
  ]);
});

describe('for GitLab', () => {
  const JOB = '.gitlab/test-architect.yml';
  const NIGHTLY_JOB = '.gitlab/test-architect-nightly.yml';
  const PIPELINE = `include:\n  - local: ${JOB}\n`;
  const KEPT = 'Kept    .gitlab-ci.yml (already there)';

  test('a repository without a pipeline gets one that includes the job', async () => {
    const dir = makeProject({});
    expect(await init(dir, '--ci', 'gitlab')).toEqual([
      `Created ${CONFIG}`,
      `Created ${JOB}`,
      'Created .gitlab-ci.yml',
    ]);
    expect(read(dir, '.gitlab-ci.yml')).toBe(PIPELINE);
  });

  test.each([
    ['lacks nothing', [], [KEPT]],
    [
      'lacks a job, and the user is told what to add',
      ['--nightly'],
      [`Created ${NIGHTLY_JOB}`, KEPT, '', 'Add this to it:', '  include:', `    - local: ${NIGHTLY_JOB}`],
    ],
  ])('a pipeline is kept when it %s', async (_, flags, lines) => {
    const dir = makeProject({ '.gitlab-ci.yml': PIPELINE });
    expect(await init(dir, ...flags)).toEqual([`Created ${CONFIG}`, `Created ${JOB}`, ...lines]);
    expect(read(dir, '.gitlab-ci.yml')).toBe(PIPELINE);
  });
});
