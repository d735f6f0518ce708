// Runs the shell steps of the CI recipes as their runners would, against stand-ins for the services.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { execa, execaSync } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { blocksOf } from '../docs/pages.js';
import { CLI, read, REPO, scratchFolder, writeFiles } from '../support/project.js';
import { commit, git, makeRepository } from '../support/repository.js';

const template = (name) => parse(read(REPO, `templates/${name}.yml`));
const stepOf = (job, name) => job.steps.find((step) => step.name === name);
const bash = (cwd, script, env) => execa('bash', ['-e', '-c', [script].flat().join('\n')], { cwd, env, reject: false });
const reportIn = (dir) => JSON.parse(read(dir, 'report.json'));

/** A tested project with test-architect installed, on a branch that changes only its README. */
function checkout() {
  const dir = makeRepository({
    'src/ages.js': 'export const isAdult = (age) => age >= 18;\n',
    'test/ages.test.js': `import { expect, test } from 'vitest';
import { isAdult } from '../src/ages.js';
test('adults are 18 or older', () => expect([17, 18].map(isAdult)).toEqual([false, true]));
`,
  });
  git(dir, 'update-ref', 'refs/remotes/origin/main', 'main');
  commit(dir, { 'README.md': 'Ages' });
  writeFiles(dir, { 'node_modules/.bin/test-architect': `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n` });
  fs.chmodSync(path.join(dir, 'node_modules/.bin/test-architect'), 0o755);
  return dir;
}

describe.skipIf(process.platform === 'win32')('the recipes', () => {
  test('on GitHub leave a file for the SARIF upload, which may fail the job, even with nothing to review', async () => {
    const { permissions, jobs } = template('github/pull-request');
    const env = { RUNNER_TEMP: scratchFolder(), GITHUB_BASE_REF: 'main', GITHUB_STEP_SUMMARY: '' };
    const { exitCode } = await bash(checkout(), stepOf(jobs.review, 'Review the change').run, env);
    const upload = stepOf(jobs.review, 'Send the findings to code scanning');
    const sarif = JSON.parse(read(env.RUNNER_TEMP, upload.with.sarif_file.replace('${{ runner.temp }}', '.')));
    expect([exitCode, sarif.runs[0].results, upload['continue-on-error']]).toEqual([0, [], undefined]);
    expect(permissions).toEqual({ contents: 'read', actions: 'read', 'security-events': 'write' });
  });

  test.each([
    ['a branch pipeline', {}, 'origin/main'],
    ['a merge request pipeline', { CI_MERGE_REQUEST_DIFF_BASE_SHA: 'main' }, 'main'],
    [
      'a merged results pipeline',
      { CI_MERGE_REQUEST_DIFF_BASE_SHA: 'main', CI_MERGE_REQUEST_TARGET_BRANCH_SHA: 'HEAD^' },
      'HEAD^',
    ],
  ])('on GitLab find the base in %s', async (_, variables, ref) => {
    const dir = checkout();
    const { script } = template('gitlab/pull-request')['test-architect'];
    const { exitCode } = await bash(dir, script, { CI_PROJECT_DIR: dir, CI_DEFAULT_BRANCH: 'main', ...variables });
    expect([exitCode, reportIn(path.join(dir, 'reports/test-architect')).scope.since.ref]).toEqual([0, ref]);
  });

  test('merge a single shard, whether or not its download gets a folder', async () => {
    const dir = checkout();
    const gitLab = template('gitlab/nightly');
    // Without `parallel`, GitLab sets the total and no index.
    const variables = { CI_PROJECT_DIR: dir, CI_NODE_TOTAL: '1' };
    await bash(dir, [...gitLab['test-architect-shard'].script, ...gitLab['test-architect-merge'].script], variables);
    expect(reportIn(path.join(dir, 'reports/test-architect')).result.decision).toBe('APPROVED');

    const workflow = stepOf(template('github/nightly').jobs.merge, 'Merge and decide').run;
    const action = stepOf(parse(read(REPO, 'action.yml')).runs, 'Review').run;
    for (const folder of ['shards', 'shards/test-architect-shard-1']) {
      for (const script of [workflow, action]) {
        const temp = scratchFolder();
        fs.cpSync(path.join(dir, 'reports/shards/1'), path.join(temp, folder), { recursive: true });
        const { exitCode } = await bash(dir, script, {
          RUNNER_TEMP: temp,
          GITHUB_ACTION_PATH: REPO,
          GITHUB_OUTPUT: path.join(temp, 'output'),
          GITHUB_STEP_SUMMARY: '',
          INPUT_MERGE: path.join(temp, 'shards'),
          INPUT_OUT: path.join(temp, 'test-architect'),
        });
        expect([exitCode, reportIn(path.join(temp, 'test-architect')).result.decision]).toEqual([0, 'APPROVED']);
      }
    }
  });
});

// gh is no npm package, so not every machine has it.
describe.skipIf(process.platform === 'win32' || execaSync('gh', ['--version'], { reject: false }).failed)(
  'the comment step',
  () => {
    const [step] = parse(blocksOf('docs/ci.md').find(({ text }) => text.startsWith('- name: Comment')).text);
    const MARK = '<!-- test-architect: tests, review -->';
    const byBot = (body) => ({ user: { login: 'github-actions[bot]' }, body });

    /** Runs the step on a pull request with these comments, served one a page. Returns their texts afterwards. */
    async function comment(comments, report, { mayWrite = true } = {}) {
      const server = http.createServer(async (request, response) => {
        const { pathname, searchParams } = new URL(request.url, api);
        const route = `${request.method} ${pathname.replace('/repos/shop/web/issues/', '')}`;
        let answer = {};
        if (route === 'GET 7/comments') {
          const page = Number(searchParams.get('page') ?? 0);
          if (page + 1 < comments.length)
            response.setHeader('link', `<${api}${pathname}?page=${page + 1}>; rel="next"`);
          answer = comments.map((one, id) => ({ ...one, id })).slice(page, page + 1);
        } else if (!mayWrite) response.statusCode = 403;
        else if (route === 'POST 7/comments') comments.push(byBot((await json(request)).body));
        else if (/^PATCH comments\/\d+$/.test(route))
          Object.assign(comments[path.basename(route)], await json(request));
        else response.statusCode = 404;
        response.setHeader('content-type', 'application/json').end(JSON.stringify(answer));
      });
      await once(server.listen(0, '127.0.0.1'), 'listening');
      onTestFinished(() => server.close());
      const api = `http://127.0.0.1:${server.address().port}`;
      const temp = scratchFolder();
      if (report) writeFiles(temp, { 'test-architect/report.md': report });
      const { exitCode } = await bash(temp, step.run, {
        GH_TOKEN: 'stand-in',
        GH_CONFIG_DIR: temp,
        GH_NO_UPDATE_NOTIFIER: '1',
        DO_NOT_TRACK: '1',
        PR: '7',
        RUNNER_TEMP: temp,
        GITHUB_API_URL: api,
        GITHUB_REPOSITORY: 'shop/web',
        GITHUB_WORKFLOW: 'tests',
        GITHUB_JOB: 'review',
      });
      return { exitCode, texts: comments.map(({ body }) => body) };
    }

    const OTHERS = [
      byBot('Bundle size: 3 kB'),
      { user: { login: 'someone' }, body: `${MARK} quoted` },
      byBot('<!-- test-architect: tests, other-job -->'),
    ];
    const othersTexts = OTHERS.map(({ body }) => body);

    test("adds its own comment beside other people's and workflows', and keeps the report as text", async () => {
      const report = '@file $(echo no) `a` {owner} "b"';
      expect(await comment(structuredClone(OTHERS), report)).toEqual({
        exitCode: 0,
        texts: [...othersTexts, `${MARK}\n\n${report}`],
      });
    });

    test('edits its own comment on any page, and leaves no old verdict when there is no report', async () => {
      const comments = structuredClone([...OTHERS, byBot(`${MARK}\n\nAPPROVED`), byBot('Preview is ready')]);
      expect((await comment(comments, null)).texts).toEqual([
        ...othersTexts,
        `${MARK}\n\ntest-architect gave no verdict. See the log of its job.`,
        'Preview is ready',
      ]);
    });

    test('fails when it may not write', async () => {
      expect(await comment([], 'APPROVED', { mayWrite: false })).toEqual({ exitCode: 1, texts: [] });
    });
  },
);
