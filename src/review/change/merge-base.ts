import { shellWord } from '../../model/shell.js';
import { UserError } from '../../model/user-error.js';
import { git, gitText } from '../../project/git.js';

const FULL_HISTORY = 'In CI, check out the whole history: `fetch-depth: 0` on GitHub, `GIT_DEPTH: 0` on GitLab.';

/** The commit at which the current branch left `ref`, and the top folder of the repository. */
export async function findMergeBase(root: string, ref: string): Promise<{ base: string; top: string }> {
  const top = await topFolder(root);
  const commit = await gitText(root, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`]);
  const base = commit && (await gitText(root, ['merge-base', commit, 'HEAD']));
  if (base) return { base, top };

  if ((await gitText(root, ['rev-parse', '--verify', '--quiet', 'HEAD'])) === null) {
    throw new UserError(
      '--since needs a commit to compare with, and this branch has none.',
      'Make one with `git commit`, or leave out --since.',
    );
  }
  const isShallow = (await gitText(root, ['rev-parse', '--is-shallow-repository'])) === 'true';
  if (!commit)
    throw new UserError(
      `Git does not know "${ref}"${isShallow ? ' in this shallow clone' : ''}.`,
      await howToFetch(root, ref, isShallow),
    );
  if (isShallow)
    throw new UserError(
      `This clone is shallow, and its history ends before it meets "${ref}".`,
      `Run \`git fetch --unshallow\`. ${FULL_HISTORY}`,
    );
  throw new UserError(
    `"${ref}" and HEAD have no commit in common.`,
    'Name the branch that this one will be merged into; `git branch --all` lists them.',
  );
}

async function topFolder(root: string): Promise<string> {
  const { ok, missing, stdout, stderr } = await git(root, ['rev-parse', '--show-toplevel']);
  if (ok) return stdout.toString().replace(/\r?\n$/, '');
  if (missing)
    throw new UserError(
      '--since needs git, and it is not installed.',
      'Install it, as with `apt-get install git`, or leave out --since.',
    );
  if (!/not a git repository/i.test(stderr)) throw new UserError(`Git cannot read the repository at ${root}:`, stderr);
  throw new UserError(
    `--since needs a git repository, and ${root} is not in one.`,
    'Run `git init` and commit, or leave out --since.',
  );
}

async function howToFetch(root: string, ref: string, isShallow: boolean): Promise<string> {
  const remotes = ((await gitText(root, ['remote'])) ?? '').split('\n').filter(Boolean);
  const remote = remotes.find((name) => ref.startsWith(`${name}/`)) ?? remotes[0];
  if (remote === undefined) return 'Check its spelling; `git branch --all` lists the branches.';
  const branch = ref.startsWith(`${remote}/`) ? ref.slice(remote.length + 1) : ref;
  const tracking = `${remote}/${branch}`;
  if (await gitText(root, ['rev-parse', '--verify', '--quiet', `refs/remotes/${tracking}`]))
    return `Use --since ${shellWord(tracking)}.`;
  const isBranchName = !/^[0-9a-f]{7,64}$|^HEAD|[~^@]/.test(branch);
  // A single-branch clone gets no remote-tracking branch from a plain fetch.
  const refspec = isBranchName ? [`${branch}:refs/remotes/${tracking}`] : [];
  const command = ['git', 'fetch', ...(isShallow ? ['--unshallow'] : []), remote, ...refspec].map(shellWord).join(' ');
  const then = isBranchName && ref !== tracking ? ` and use --since ${shellWord(tracking)}` : '';
  return `Check its spelling, or run \`${command}\`${then}.${isShallow ? ` ${FULL_HISTORY}` : ''}`;
}
