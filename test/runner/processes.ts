import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { scratchFolder } from '../support/project.js';
import { stubEnv } from './places.js';

/** Higher than any system hands out. It is only ever looked up, never signalled. */
export const NO_SUCH_PROCESS = 2 ** 30;

/** A process that leads its own group, runs the script and then waits for its input to close. `ended` gives the signal that ended it. */
export function idleProcess(script = '') {
  const child = spawn(process.execPath, ['-e', `${script}; process.stdin.resume()`], { detached: true });
  const ended = once(child, 'close').then(([, signal]) => signal);
  onTestFinished(() => void child.kill('SIGKILL'));
  return { pid: child.pid, ended, printed: () => once(child.stdout, 'data'), dismiss: () => child.stdin.end() };
}

export function onPlatform(platform) {
  const spy = vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  onTestFinished(() => spy.mockRestore());
}

/** Makes a shell script the only program on the search path. Returns its folder. */
export function onlyProgram(name, script) {
  const bin = scratchFolder();
  fs.writeFileSync(path.join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  stubEnv({ PATH: bin });
  return bin;
}
