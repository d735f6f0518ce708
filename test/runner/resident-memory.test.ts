import { describe, expect, test } from 'vitest';
import { residentMemoryMb } from '../../src/runner/watchdog.js';
import { idleProcess, NO_SUCH_PROCESS, onlyProgram, onPlatform } from './processes.js';

test('a process that has gone holds no memory', () => {
  expect(residentMemoryMb(NO_SUCH_PROCESS)).toBe(0);
});

test.runIf(process.platform === 'linux')('the memory of a process includes that of its children', async () => {
  const heldMb = 128;
  const hoarder = `globalThis.held = Buffer.alloc(${heldMb} * 2 ** 20, 1); console.log('full'); process.stdin.resume()`;
  const parent = idleProcess(
    `child_process.spawn(process.execPath, ['-e', ${JSON.stringify(hoarder)}], { stdio: ['pipe', 'inherit'] })`,
  );
  await parent.printed();
  const measuredMb = residentMemoryMb(parent.pid);
  expect(measuredMb).toBeGreaterThan(heldMb);
  expect(measuredMb).toBeLessThan(4 * heldMb);
});

describe.skipIf(process.platform === 'win32')('on other systems', () => {
  test.each([
    {
      platform: 'darwin',
      program: 'ps',
      script: `[ "$*" = "-o rss= -p ${NO_SUCH_PROCESS}" ] && echo " 51200"`,
      megabytes: 50,
    },
    { platform: 'darwin', program: 'ps', script: 'exit 1', megabytes: 0 },
    {
      platform: 'win32',
      program: 'tasklist',
      script: `[ "$2" = "PID eq ${NO_SUCH_PROCESS}" ] && echo '"node.exe","812","Console","1","51,200 K"'`,
      megabytes: 50,
    },
    {
      platform: 'win32',
      program: 'tasklist',
      script: 'echo "INFO: No tasks are running which match the specified criteria."',
      megabytes: 0,
    },
  ])('$program tells of $megabytes MB', ({ platform, program, script, megabytes }) => {
    onlyProgram(program, script);
    onPlatform(platform);
    expect(residentMemoryMb(NO_SUCH_PROCESS)).toBe(megabytes);
  });
});
