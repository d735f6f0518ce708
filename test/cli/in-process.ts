import { vi } from 'vitest';
import { createProgram } from '../../src/cli/program.js';

const PLAIN = { NO_COLOR: '1', GITHUB_STEP_SUMMARY: undefined };

/** What `act` prints and the exit code that it sets, with `dir` as the current folder. `error` is the message of what it throws. */
export async function outcomeOf(dir, act, env = {}) {
  const before = { dir: process.cwd(), exitCode: process.exitCode };
  const outcome = { stdout: '', stderr: '' };
  const spies = ['stdout', 'stderr'].map((name) =>
    vi.spyOn(process[name], 'write').mockImplementation((text) => Boolean((outcome[name] += text))),
  );
  for (const [name, value] of Object.entries({ ...PLAIN, ...env })) vi.stubEnv(name, value);
  process.exitCode = undefined;
  process.chdir(dir);
  try {
    await act();
    return { ...outcome, exitCode: process.exitCode };
  } catch (error) {
    return { ...outcome, error: error.message };
  } finally {
    process.chdir(before.dir);
    process.exitCode = before.exitCode;
    vi.unstubAllEnvs();
    for (const spy of spies) spy.mockRestore();
  }
}

/** Runs a command line in this process. */
export const run = (dir, args, env = {}) =>
  outcomeOf(dir, () => createProgram().parseAsync(args, { from: 'user' }), env);
