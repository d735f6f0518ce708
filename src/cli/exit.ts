import { constants } from 'node:os';
import { CommanderError } from 'commander';
import { UserError } from '../model/user-error.js';
import { noVerdict } from './no-verdict.js';
import { errorText } from './terminal.js';

/** Enough for a short global teardown, and for removing the copies after it. */
const CLEAN_UP_MS = 5000;

const interruption = new AbortController();
let interruptedCode: number | undefined;

/** Aborts on Ctrl-C or a request to end. A command passes it on, so that its workers and copies are cleaned up. */
export const interrupted: AbortSignal = interruption.signal;

/** Runs a command, which sets `process.exitCode`, and ends the process once all its output is written. */
export async function runToExit(command: () => Promise<unknown>): Promise<never> {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => interrupt(signal));
  // A reader that has seen enough, such as `head`, changes no verdict.
  process.stdout.on(
    'error',
    (error: NodeJS.ErrnoException) =>
      error.code === 'EPIPE' ||
      fail(new UserError(`Cannot write the output (${error.code}).`, 'Send it to another place.')),
  );
  process.stderr.on('error', () => {});
  const crash = new Promise((_, reject) => process.on('uncaughtException', reject));
  await Promise.race([crash, (async () => command())()]).catch(fail);
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((resolve) => stream.write('', resolve))),
  );
  // A stream reports its failure a moment after the write that caused it.
  await new Promise(setImmediate);
  return process.exit(interruptedCode ?? process.exitCode);
}

function interrupt(signal: keyof typeof constants.signals): void {
  if (interruptedCode !== undefined) return;
  interruptedCode = 128 + constants.signals[signal];
  setTimeout(() => process.exit(interruptedCode), CLEAN_UP_MS);
  interruption.abort();
}

function fail(error: unknown): void {
  if (error instanceof CommanderError) {
    // Commander has printed its message, or the help that was asked for.
    process.exitCode = error.exitCode === 0 ? 0 : noVerdict();
    return;
  }
  process.exitCode = noVerdict();
  process.stderr.write(interruptedCode === undefined ? errorText(error) : 'Interrupted.\n');
}
