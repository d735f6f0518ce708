import fs from 'node:fs';
import path from 'node:path';
import { execaSync } from 'execa';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { inspectRepository, workflowText } from '../../src/cli/init.js';
import { DEFAULT_CONFIG } from '../../src/project/config/defaults.js';
import { loadConfig } from '../../src/project/config/load-config.js';
import { makeProject, read, REPO, scratchFolder } from '../support/project.js';
import { git } from '../support/repository.js';
import { run } from './in-process.js';

const CONFIG = 'test-architect.config.json';
const WORKFLOW = '.github/workflows/test-architect.yml';
const NIGHTLY = '.github/workflows/test-architect-nightly.yml';
const SCHEMA = 'node_modules/test-architect/schemas/config.schema.json';
const NEXT_STEPS =
  'Review the suite: node_modules/.bin/test-architect\nKeep its reports out of git: add reports/test-architect to .gitignore\nFor a coding agent, add --agent: it writes a stop hook, an MCP entry and a skill.\n';

/** The lines of `init` about files, which come before its next steps. */
async function init(dir, ...args) {
  const { stdout } = await run(dir, ['init', ...args]);
  return stdout.replaceAll(path.sep, '/').split('\n').slice(0, -6);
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
      [`Created ${NIGHTLY_JOB}`, KEPT, '', 'Add this to the list under its `include`:', `  - local: ${NIGHTLY_JOB}`],
    ],
  ])('a pipeline is kept when it %s', async (_, flags, lines) => {
    const dir = makeProject({ '.gitlab-ci.yml': PIPELINE });
    expect(await init(dir, ...flags)).toEqual([`Created ${CONFIG}`, `Created ${JOB}`, ...lines]);
    expect(read(dir, '.gitlab-ci.yml')).toBe(PIPELINE);
  });

  test('a pipeline that includes nothing is told to add the key too', async () => {
    const lines = await init(makeProject({ '.gitlab-ci.yml': 'build: { script: make }' }));
    expect(lines.slice(-3)).toEqual(['Add this to it:', '  include:', `    - local: ${JOB}`]);
  });

  async function jobsBeside(pipeline, others = {}) {
    const dir = makeProject({ '.gitlab-ci.yml': pipeline, ...others });
    await init(dir, '--nightly');
    return { ...parse(read(dir, JOB)), ...parse(read(dir, NIGHTLY_JOB)) };
  }
  const FOR_MERGE_REQUESTS = '$CI_PIPELINE_SOURCE == "merge_request_event"';
  const withRule = (condition, when = 'on_success') =>
    `build:\n  rules:\n    - if: ${condition}\n      when: ${when}\n`;

  test.each([
    'build: { script: make }',
    withRule('$CI_COMMIT_BRANCH'),
    withRule(FOR_MERGE_REQUESTS, 'never'),
    withRule('$CI_PIPELINE_SOURCE != "merge_request_event"'),
    withRule('$CI_MERGE_REQUEST_IID == null'),
    withRule('$CI_MERGE_REQUEST_TARGET_BRANCH_NAME != "main"'),
    `# if: ${FOR_MERGE_REQUESTS}\nbuild: { except: [merge_requests] }`,
    'include: [.gitlab-ci.yml, gone.yml, { remote: https://example.invalid/ci.yml }]',
    'build: *unknown',
    '[: not yaml',
  ])('the job starts no merge request pipeline beside %j', async (pipeline) => {
    const job = (await jobsBeside(pipeline))['test-architect'];
    expect([job.rules, job.only]).toEqual([undefined, undefined]);
    expect(job.except.variables).toContain('$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH');
  });

  test.each([
    withRule(FOR_MERGE_REQUESTS),
    withRule('$CI_MERGE_REQUEST_IID'),
    withRule('$CI_MERGE_REQUEST_ID != null'),
    withRule('$CI_PIPELINE_SOURCE =~ /^(push|merge_request_event)$/'),
    `workflow:\n  rules:\n    - if: ${FOR_MERGE_REQUESTS}`,
    'build: { only: [merge_requests] }',
    'build: { only: { refs: [merge_requests] } }',
    'include: /ci/rules.yml\nbuild:\n  rules:\n    - !reference [.shared, rules]',
    `spec:\n  inputs: {}\n---\n${withRule(FOR_MERGE_REQUESTS)}`,
  ])('the job joins the merge request pipeline of %j', async (pipeline) => {
    const jobs = await jobsBeside(pipeline, {
      'ci/rules.yml': withRule(FOR_MERGE_REQUESTS).replace('build', '.shared'),
    });
    expect([jobs['test-architect'].rules, jobs['test-architect'].except]).toEqual([
      [{ if: FOR_MERGE_REQUESTS }],
      undefined,
    ]);
    expect(jobs['.test-architect-nightly'].rules).toEqual([{ if: '$CI_PIPELINE_SOURCE == "schedule"' }]);
  });

  test.each([
    ['stages: [build, test]', undefined],
    ['stages: [.pre, verify, deploy]', 'verify'],
    ['include: [{ local: stages.yml }]', 'check'],
    ['include: stages.yml\nstages: [test]', undefined],
  ])('beside %j the jobs get the stage %s', async (pipeline, stage) => {
    const jobs = await jobsBeside(pipeline, { 'stages.yml': 'stages: [check]' });
    expect([jobs['test-architect'].stage, jobs['.test-architect-nightly'].stage]).toEqual([stage, stage]);
  });
});

const BUN = 'npm install --global bun && bun install --frozen-lockfile';

test.each([
  [[], 'npm install', 'npm install --save-dev'],
  [['package-lock.json'], 'npm ci', 'npm install --save-dev'],
  [['package-lock.json', 'pnpm-lock.yaml'], 'corepack enable && pnpm install --frozen-lockfile', 'pnpm add --save-dev'],
  [['yarn.lock'], 'yarn install --frozen-lockfile', 'yarn add --dev'],
  [['yarn.lock', '.yarnrc.yml'], 'corepack enable && yarn install --immutable', 'yarn add --dev'],
  [['bun.lock'], BUN, 'bun add --dev'],
  [['bun.lockb'], BUN, 'bun add --dev'],
])('a project with %j installs with %s', async (lockfiles, install, add) => {
  const { packageManager } = await inspectRepository(
    makeProject(Object.fromEntries(lockfiles.map((file) => [file, '']))),
  );
  expect(packageManager).toMatchObject({ install, add });
});

test('a workspace package is installed from the top of its repository, which may hold test-architect', async () => {
  const top = makeProject({
    'package.json': '{ "devDependencies": { "test-architect": "1" } }',
    'yarn.lock': '',
    'apps/shop/package.json': '{}',
  });
  git(top, 'init', '--quiet');
  expect(await inspectRepository(path.join(top, 'apps/shop'))).toMatchObject({
    top,
    projectDir: 'apps/shop',
    installDir: '',
    packageManager: { install: 'yarn install --frozen-lockfile', add: 'yarn add --dev' },
    command: { start: 'yarn --cwd ../.. run test-architect', review: 'yarn --cwd ../.. run test-architect apps/shop' },
    hasTestArchitect: true,
    usesGitLab: false,
    gitLab: { hasMergeRequestPipelines: false, stage: undefined, hasInclude: false },
  });
});

test('a lockfile above the repository is not its own', async () => {
  const top = path.join(makeProject({ 'yarn.lock': '', 'shop/package.json': '{}' }), 'shop');
  git(top, 'init', '--quiet');
  expect(await inspectRepository(top)).toMatchObject({
    installDir: '',
    packageManager: { install: 'npm install' },
    hasTestArchitect: false,
  });
});

test.each([
  ['git@gitlab.example.com:shop/web.git', true],
  ['https://ci:token@gitlab.example.com/shop/web.git', true],
  ['https://gitlab@code.example.com/shop/web.git', false],
  ['https://code.example.com/gitlab/web.git', false],
  ['git@code.example.com:gitlab/web.git', false],
])('the remote %s is at GitLab: %s', async (remote, usesGitLab) => {
  const top = makeProject({});
  git(top, 'init', '--quiet');
  git(top, 'config', 'remote.origin.url', remote);
  expect(await inspectRepository(top)).toMatchObject({ usesGitLab });
});

const INSTALL = 'yarn install --frozen-lockfile';
const COMMAND = { start: 'node_modules/.bin/test-architect', review: 'node_modules/.bin/test-architect' };
const repository = (installDir, projectDir, install = INSTALL) => ({
  installDir,
  projectDir,
  packageManager: { install },
  command: COMMAND,
  gitLab: {},
});
const hasActionlint = !execaSync('actionlint', ['-version'], { reject: false }).failed;

test.each([
  ['', '', undefined, undefined],
  ['', 'apps/my shop', undefined, 'apps/my shop'],
  ['web', 'web/shop', 'web', 'web/shop'],
])('GitHub installs in "%s" and reviews in "%s"', (installDir, projectDir, installIn, reviewIn) => {
  const { steps } = parse(workflowText('github', 'pull-request', repository(installDir, projectDir))).jobs.review;
  expect(steps.filter((step) => 'run' in step || 'working-directory' in step)).toEqual([
    { name: 'Install', run: INSTALL, 'working-directory': installIn },
    {
      name: 'Review the change',
      run: expect.stringContaining('test-architect --since'),
      'working-directory': reviewIn,
    },
  ]);
});

test.each([
  ['', '', [INSTALL]],
  ['', 'apps/my shop', [INSTALL, `cd "$CI_PROJECT_DIR"/'apps/my shop'`]],
  ['web', 'web', ['cd "$CI_PROJECT_DIR"/web', INSTALL]],
])('GitLab installs in "%s" and reviews in "%s"', (installDir, projectDir, script) => {
  expect(
    parse(workflowText('gitlab', 'pull-request', repository(installDir, projectDir)))['test-architect'].before_script,
  ).toEqual(script);
});

test.each(['pull-request', 'nightly'])('a plain npm project gets the %s template of GitLab as it is', (kind) => {
  expect(workflowText('gitlab', kind, repository('', '', 'npm ci'))).toBe(read(REPO, `templates/gitlab/${kind}.yml`));
});

// actionlint is no npm package, so not every machine has it.
test.skipIf(!hasActionlint).each(['pull-request', 'nightly'])('the %s workflow passes actionlint', (kind) => {
  const input = workflowText('github', kind, repository('', 'apps/my shop'));
  expect(execaSync('actionlint', ['-'], { input, cwd: scratchFolder(), reject: false })).toMatchObject({
    stdout: '',
    exitCode: 0,
  });
});
