import { describe, expect, test } from 'vitest';
import { killTree } from '../../src/sandbox/processes.js';
import { read } from '../support/project.js';
import { idleProcess, onlyProgram, onPlatform } from './processes.js';

describe.skipIf(process.platform === 'win32')('killing a tree', () => {
  test('ends the process and the one that it started', { timeout: 15_000 }, async () => {
    // The child shares the parent's output, which closes only when both have gone.
    const child = `console.log('started'); setTimeout(() => {}, 30_000)`;
    const parent = idleProcess(
      `child_process.spawn(process.execPath, ['-e', ${JSON.stringify(child)}], { stdio: 'inherit' })`,
    );
    await parent.printed();
    killTree(parent.pid);
    expect(await parent.ended).toBe('SIGKILL');
  });

  test('is harmless once the process has gone', async () => {
    const gone = idleProcess();
    gone.dismiss();
    await gone.ended;
    expect(() => killTree(gone.pid)).not.toThrow();
  });

  test('is left to taskkill on Windows', async () => {
    const idle = idleProcess();
    const bin = onlyProgram('taskkill', 'echo "$*" > "$PATH/asked"');
    onPlatform('win32');
    killTree(idle.pid);
    idle.dismiss();
    expect([read(bin, 'asked'), await idle.ended]).toEqual([`/pid ${idle.pid} /t /f\n`, null]);
  });
});
