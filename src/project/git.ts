import { spawn } from 'node:child_process';

export interface GitResult {
  ok: boolean;
  /** Git itself is not installed. */
  missing: boolean;
  stdout: Buffer;
  stderr: string;
}

/** Git sets these for its hooks, relative to the top folder, where they would mislead a call from any other. */
const HOOK_VARIABLES = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

/** A file system monitor would start a daemon that outlives us and keeps files under `.git`. */
export const GIT_ARGUMENTS = ['-c', 'core.fsmonitor='];

/** Under these, git asks nothing and changes nothing that it was not told to. */
export function gitEnvironment(): NodeJS.ProcessEnv {
  return {
    ...process.env,
    ...HOOK_VARIABLES,
    GIT_OPTIONAL_LOCKS: '0',
    GIT_LITERAL_PATHSPECS: '1',
    GIT_TERMINAL_PROMPT: '0',
    LC_ALL: 'C',
  };
}

/** Runs git without ever rejecting. It uses `node:child_process`, as execa would double the start-up of a docs-only review. */
export function git(cwd: string, args: string[], input = '', indexFile?: string): Promise<GitResult> {
  return new Promise((resolve) => {
    const child = spawn('git', [...GIT_ARGUMENTS, ...args], {
      cwd,
      env: { ...gitEnvironment(), GIT_INDEX_FILE: indexFile },
      windowsHide: true,
    });
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    child.stdout.on('data', (chunk: Buffer) => stdout.push(chunk));
    child.stderr.on('data', (chunk: Buffer) => stderr.push(chunk));
    // Git may end before it reads its input; its exit code tells.
    child.stdin.on('error', () => {}).end(input);
    child.on('error', (error) => resolve({ ok: false, missing: true, stdout: Buffer.alloc(0), stderr: error.message }));
    child.on('close', (code) =>
      resolve({
        ok: code === 0,
        missing: false,
        stdout: Buffer.concat(stdout),
        stderr: Buffer.concat(stderr).toString().trim(),
      }),
    );
  });
}

/** What git printed, trimmed; null when it failed. */
export async function gitText(cwd: string, args: string[]): Promise<string | null> {
  const { ok, stdout } = await git(cwd, args);
  return ok ? stdout.toString().trim() : null;
}

/** The entries that git printed under `-z`; null when it failed. */
export async function gitList(cwd: string, args: string[]): Promise<string[] | null> {
  const { ok, stdout } = await git(cwd, args);
  return ok ? stdout.toString().split('\0').filter(Boolean) : null;
}

/** Null without git, outside a repository, and before the first commit. */
export function currentCommit(root: string): Promise<string | null> {
  return gitText(root, ['rev-parse', '--verify', '--quiet', 'HEAD']);
}

const RECENT_COMMITS = 200;

/** How many of the last commits have changed each file below the folder. Empty without a history. */
export async function recentChurn(root: string, revision = 'HEAD'): Promise<Record<string, number>> {
  const flags = ['--format=', '--name-only', '--no-renames', '--no-show-signature', '--relative', '-z'];
  const churn = new Map<string, number>();
  for (const file of (await gitList(root, ['log', `-${RECENT_COMMITS}`, ...flags, revision, '--'])) ?? [])
    churn.set(file, (churn.get(file) ?? 0) + 1);
  return Object.fromEntries(churn);
}

/** The project's folder inside its repository, ending in a slash; empty at the top and without git. */
export async function repositoryPrefix(root: string): Promise<string> {
  return (await gitText(root, ['rev-parse', '--show-prefix'])) ?? '';
}
