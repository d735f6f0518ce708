import type { Reporter, Vitest } from 'vitest/node';

/** These write a file, and never ask the hook. */
const MUTE = ['json', 'junit', 'blob', 'html', 'tap', 'tap-flat', 'github-actions', 'hanging-process'];

/**
 * Vitest's terminal reporters call `onConsoleLog`, which fails the run by throwing or by setting the exit code. We run
 * without those, so this calls it. Returns whether there is anything to call.
 */
export function callConsoleHook(vitest: Vitest): boolean {
  const { onConsoleLog, silent } = vitest.config;
  const { test } = vitest.vite.config as { test?: { reporters?: unknown } };
  const configured = [test?.reporters ?? []].flat().map((each) => [each].flat()[0]);
  const isMute = configured.length > 0 && configured.every((name) => MUTE.includes(name as string));
  if (!onConsoleLog || silent || isMute) return false;
  (vitest as unknown as { reporters: Reporter[] }).reporters.push({
    onUserConsoleLog({ content, type, taskId = '' }) {
      const task = vitest.state.idMap.get(taskId);
      process.exitCode = undefined;
      onConsoleLog(content, type, task && vitest.state.getReportedEntity(task));
      if (process.exitCode)
        throw new Error(`onConsoleLog set the exit code to ${String(process.exitCode)} for: ${content}`);
    },
  });
  return true;
}
