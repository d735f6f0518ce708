import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { initialise } from '../../src/cli/init-files.js';
import { loadConfig } from '../../src/project/config/load-config.js';
import { DEFAULT_CONFIG } from '../../src/project/default-config.js';
import { cli, makeProject, REPO } from '../support/project.js';

const WORKFLOW = '.github/workflows/test-architect.yml';
const NIGHTLY = '.github/workflows/test-architect-nightly.yml';
const read = (dir, file) => fs.readFileSync(path.join(dir, file), 'utf8');
const commandsOf = (dir) => parse(read(dir, WORKFLOW)).jobs.review.steps.filter(({ run }) => run);
const hasActionlint = !(await execa('actionlint', ['-version'], { reject: false })).failed;

async function monorepo() {
  const top = makeProject({ 'pnpm-lock.yaml': '', 'apps/my shop/package.json': '{}' });
  await execa('git', ['init', '--quiet'], { cwd: top });
  return { top, project: path.join(top, 'apps/my shop') };
}

test('the command writes a config and a workflow, and says so', async () => {
  const { stdout, exitCode } = await cli(makeProject({}), ['init']);
  expect([exitCode, ...stdout.split('\n').slice(0, 2)]).toEqual([0, 'Created test-architect.config.json', `Created ${path.normalize(WORKFLOW)}`]);
});

test('the config that it writes loads, and changes no default', async () => {
  const dir = makeProject({});
  await initialise(dir, {});
  expect(await loadConfig(dir)).toMatchObject(DEFAULT_CONFIG);
});

test('overwrites nothing', async () => {
  const files = { 'test-architect.config.json': '{ "threshold": 85 }', [WORKFLOW]: 'name: mine' };
  const dir = makeProject(files);
  await initialise(dir, {});
  expect(Object.keys(files).map((file) => read(dir, file))).toEqual(Object.values(files));
});

test.each([{ 'test-architect.config.ts': 'export default {};' }, { 'package.json': '{ "test-architect": {} }' }])(
  'adds no second config beside %j',
  async (files) => {
    const dir = makeProject(files);
    await initialise(dir, { ci: 'none' });
    expect(fs.readdirSync(dir).filter((name) => /config\.json|\.git/.test(name))).toEqual([]);
  },
);

describe('for GitHub', () => {
  test('a plain npm project gets the templates as they are', async () => {
    const dir = makeProject({ 'package-lock.json': '{}' });
    await initialise(dir, { nightly: true });
    expect([read(dir, WORKFLOW), read(dir, NIGHTLY)]).toEqual([read(REPO, 'templates/github/pull-request.yml'), read(REPO, 'templates/github/nightly.yml')]);
  });

  test.each([
    [{}, 'npm install'],
    [{ 'yarn.lock': '' }, 'yarn install --frozen-lockfile'],
    [{ 'yarn.lock': '', '.yarnrc.yml': '' }, 'corepack enable && yarn install --immutable'],
  ])('a project with %j installs with %s', async (files, install) => {
    const dir = makeProject(files);
    await initialise(dir, {});
    expect(commandsOf(dir)[0].run).toBe(install);
  });

  test('a workspace package is installed from the top and reviewed in its own folder', async () => {
    const { top, project } = await monorepo();
    await initialise(project, {});
    expect(commandsOf(top)).toEqual([
      { name: 'Install', run: 'corepack enable && pnpm install --frozen-lockfile' },
      { name: 'Review the change', run: expect.stringContaining('test-architect --since'), 'working-directory': 'apps/my shop' },
    ]);
  });

  // actionlint is no npm package, so not every machine has it.
  test.skipIf(!hasActionlint)('the workflows pass actionlint', async () => {
    const { top, project } = await monorepo();
    await initialise(project, { nightly: true });
    const { stdout, exitCode } = await execa('actionlint', [WORKFLOW, NIGHTLY], { cwd: top, reject: false });
    expect([stdout, exitCode]).toEqual(['', 0]);
  });
});

describe('for GitLab', () => {
  test('a repository without a pipeline gets one that includes the job', async () => {
    const dir = makeProject({});
    await initialise(dir, { ci: 'gitlab' });
    expect(parse(read(dir, '.gitlab-ci.yml'))).toEqual({ include: [{ local: '.gitlab/test-architect.yml' }] });
  });

  test('an existing pipeline is kept, and the user is told what to add', async () => {
    const dir = makeProject({ '.gitlab-ci.yml': 'stages: [test]\n' });
    const told = await initialise(dir, {});
    expect(told).toContain('Add this to it:\n  include:\n    - local: .gitlab/test-architect.yml');
    expect(read(dir, '.gitlab-ci.yml')).toBe('stages: [test]\n');
  });

  test('the job enters the folder of a workspace package after the install', async () => {
    const { top, project } = await monorepo();
    await initialise(project, { ci: 'gitlab' });
    expect(parse(read(top, '.gitlab/test-architect.yml'))['test-architect'].before_script).toEqual([
      'corepack enable && pnpm install --frozen-lockfile',
      `cd "$CI_PROJECT_DIR"/'apps/my shop'`,
    ]);
  });
});
