import { pathToFileURL } from 'node:url';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { UserError } from '../../src/model/user-error.js';
import { findMergeBase } from '../../src/review/change/merge-base.js';
import { makeProject, scratchFolder } from '../support/project.js';
import { commit, git, makeRepository } from '../support/repository.js';

const FULL_HISTORY = 'In CI, check out the whole history: `fetch-depth: 0` on GitHub, `GIT_DEPTH: 0` on GitLab.';
const SHALLOW = ['--depth', '1'];

function cloneWith(...flags) {
  const origin = makeRepository({});
  commit(origin, { 'cart.js': 'tea' });
  const clone = scratchFolder();
  git(clone, 'clone', '--quiet', ...flags, pathToFileURL(origin).href, '.');
  return clone;
}

afterEach(() => vi.unstubAllEnvs());

describe('a merge base', () => {
  it('is refused outside a repository', async () => {
    const root = makeProject({});

    await expect(findMergeBase(root, 'main')).rejects.toEqual(
      new UserError(
        `--since needs a git repository, and ${root} is not in one.`,
        'Run `git init` and commit, or leave out --since.',
      ),
    );
  });

  it('is refused without git', async () => {
    const root = makeProject({});
    vi.stubEnv('PATH', root);

    await expect(findMergeBase(root, 'main')).rejects.toThrow('--since needs git, and it is not installed.');
  });

  it("is refused in git's own words when the repository is damaged", async () => {
    const root = makeProject({ '.git': 'torn' });

    await expect(findMergeBase(root, 'main')).rejects.toThrow(
      `Git cannot read the repository at ${root}:\nfatal: invalid gitfile format`,
    );
  });

  it('is refused before the first commit', async () => {
    const root = makeProject({});
    git(root, 'init', '--quiet');

    await expect(findMergeBase(root, 'main')).rejects.toThrow(
      '--since needs a commit to compare with, and this branch has none.',
    );
  });

  it('is refused for a branch with a history of its own', async () => {
    const root = makeRepository({});
    git(root, 'checkout', '--quiet', '--orphan', 'pages');
    commit(root, { 'index.html': '' });

    await expect(findMergeBase(root, 'main')).rejects.toThrow('"main" and HEAD have no commit in common.');
  });

  it('is refused for a misspelt ref', async () => {
    await expect(findMergeBase(makeRepository({}), 'mian')).rejects.toEqual(
      new UserError('Git does not know "mian".', 'Check its spelling; `git branch --all` lists the branches.'),
    );
  });

  it.each([
    ['main', [], 'Use --since origin/main.'],
    [
      'main',
      ['--single-branch'],
      'Check its spelling, or run `git fetch origin main:refs/remotes/origin/main` and use --since origin/main.',
    ],
    [
      'origin/main',
      ['--single-branch'],
      'Check its spelling, or run `git fetch origin main:refs/remotes/origin/main`.',
    ],
    ['HEAD~1', SHALLOW, `Check its spelling, or run \`git fetch --unshallow origin\`. ${FULL_HISTORY}`],
  ])('with %s, which a clone made by %j lacks, comes with a way to get it', async (ref, flags, fix) => {
    await expect(findMergeBase(cloneWith(...flags), ref)).rejects.toMatchObject({ fix });
  });

  it.each([
    ['one branch', []],
    ['all branches', ['--no-single-branch']],
  ])('is found in a shallow clone of %s after the command that the error names', async (_, flags) => {
    const root = cloneWith(...SHALLOW, ...flags);
    const { fix } = await findMergeBase(root, 'origin/main').catch((error) => error);

    git(root, .../`git ([^`]+)`/.exec(fix)[1].split(' '));

    expect(await findMergeBase(root, 'origin/main')).toEqual({ base: git(root, 'rev-parse', 'HEAD~1'), top: root });
  });
});
