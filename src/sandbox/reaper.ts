import { spawn } from 'node:child_process';
import { builtModule } from '../project/own-package.js';

/** A shell that waits for this process to go, however it does, and then has the sandbox's processes ended. Windows sees to that itself. */
export function startReaper(scratch: string): { dismiss(): Promise<void> } | null {
  if (process.platform === 'win32') return null;
  const reap = [process.execPath, builtModule('sandbox/reaper-process.js'), scratch];
  const shell = spawn('/bin/sh', ['-c', 'read _; exec "$@"', 'sh', ...reap], {
    cwd: '/',
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  const ended = new Promise<void>((resolve) => shell.on('exit', () => resolve()).on('error', () => resolve()));
  shell.unref();
  return {
    async dismiss() {
      shell.ref();
      shell.kill('SIGKILL');
      await ended;
    },
  };
}
