// The project's code that Vitest calls beside the tests, and that can fail a run.
import fs from 'node:fs';
import path from 'node:path';
import type { Reporter, Vitest } from 'vitest/node';

/** These write a file, and never ask the hook. */
const MUTE = ['json', 'junit', 'blob', 'html', 'tap', 'tap-flat', 'github-actions', 'hanging-process'];

const CAN_FAIL = /\bexitCode\b|\bprocess\.exit\(|\bthrow\b|\b(expect|assert)\b/;

const reportersOf = (vitest: Vitest): Reporter[] => (vitest as unknown as { reporters: Reporter[] }).reporters;

/** Each with its options. Vitest's own list has ours in their place. */
function configuredReporters(vitest: Vitest): unknown[][] {
  const { test } = vitest.vite.config as { test?: { reporters?: unknown } };
  return [test?.reporters ?? []].flat().map((each) => [each].flat());
}

/** Of the objects in the config and the project's own files, the reporters whose code could fail the run. */
function failingReporters(vitest: Vitest): unknown[][] {
  const codeOf = (reporter: unknown): string => {
    if (typeof reporter === 'string') {
      const file = path.resolve(vitest.config.root, reporter);
      return fs.statSync(file, { throwIfNoEntry: false })?.isFile() ? fs.readFileSync(file, 'utf8') : '';
    }
    return [reporter, Object.getPrototypeOf(reporter)]
      .flatMap((owner) => Object.entries(Object.getOwnPropertyDescriptors(owner ?? {})))
      .flatMap(([name, { value }]) => (/^on(?!Init)[A-Z]/.test(name) ? [String(value)] : []))
      .join('\n');
  };
  return configuredReporters(vitest).filter(([reporter]) => reporter && CAN_FAIL.test(codeOf(reporter)));
}

/** Whether a reporter or a teardown could fail a run whose tests pass. Ask it once global setup has run. */
export function canFailRun(vitest: Vitest): boolean {
  const projects = [vitest.getRootProject(), ...vitest.projects] as unknown as {
    _globalSetups?: { teardown?: unknown }[];
  }[];
  const setups = projects.flatMap((project) => project._globalSetups ?? []);
  // Vitest 3 swallows what the console hook throws, and with it our word of an exit code.
  const hookSetsExitCode = /\bexitCode\b/.test(String(vitest.config.onConsoleLog));
  return (
    hookSetsExitCode ||
    failingReporters(vitest).length > 0 ||
    setups.some(({ teardown }) => CAN_FAIL.test(String(teardown)))
  );
}

/** The other reporters stay out, since they publish what they see. */
export async function addFailingReporters(vitest: Vitest): Promise<void> {
  callConsoleHook(vitest);
  const load = (file: string): Promise<{ default: new (options: unknown) => Reporter }> =>
    vitest.import(path.resolve(vitest.config.root, file));
  for (const [reporter, options = {}] of failingReporters(vitest))
    reportersOf(vitest).push(
      typeof reporter === 'string' ? new (await load(reporter)).default(options) : (reporter as Reporter),
    );
}

/**
 * Vitest's terminal reporters call `onConsoleLog`, which fails the run by throwing or by setting the exit code. We run
 * without those, so this calls it. Returns whether there is anything to call.
 */
export function callConsoleHook(vitest: Vitest): boolean {
  const { onConsoleLog, silent } = vitest.config;
  const configured = configuredReporters(vitest).map(([reporter]) => reporter);
  const isMute = configured.length > 0 && configured.every((name) => MUTE.includes(name as string));
  if (!onConsoleLog || silent || isMute) return false;
  reportersOf(vitest).push({
    onUserConsoleLog({ content, type, taskId = '' }) {
      const task = vitest.state.idMap.get(taskId);
      const before = process.exitCode;
      process.exitCode = undefined;
      onConsoleLog(content, type, task && vitest.state.getReportedEntity(task));
      if (process.exitCode) throw new Error(`onConsoleLog set the exit code for: ${content}`);
      process.exitCode = before;
    },
  });
  return true;
}
