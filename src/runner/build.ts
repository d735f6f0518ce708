import { stripVTControlCharacters } from 'node:util';
import { killTree } from './kill-tree.js';
import { BuildError } from './runner.js';

const BUILD_LIMIT_MS = 600_000;

/** Runs the project's configured build in the copy. */
export async function build(command: string, cwd: string, env: NodeJS.ProcessEnv, signal: AbortSignal | undefined): Promise<void> {
  const { execa } = await import('execa');
  signal?.throwIfAborted();
  const running = execa(command, { shell: true, cwd, env, extendEnv: false, all: true, reject: false, stdin: 'ignore', detached: process.platform !== 'win32' });
  const stop = (): void => void (running.pid !== undefined && killTree(running.pid));
  const timer = setTimeout(stop, BUILD_LIMIT_MS);
  signal?.addEventListener('abort', stop);
  const { failed, all } = await running;
  clearTimeout(timer);
  signal?.removeEventListener('abort', stop);
  signal?.throwIfAborted();
  if (failed) throw new BuildError(`The build command \`${command}\` failed.\n${stripVTControlCharacters(all).slice(-2000)}`);
}
