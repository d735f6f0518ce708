import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { workflowText } from '../../src/cli/init.js';
import { read, REPO, scratchFolder } from '../support/project.js';

const INSTALL = 'yarn install --frozen-lockfile';
const COMMAND = { start: 'node_modules/.bin/test-architect', review: 'node_modules/.bin/test-architect' };
const repository = (installDir, projectDir, install = INSTALL) => ({
  installDir,
  projectDir,
  packageManager: { install },
  command: COMMAND,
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
