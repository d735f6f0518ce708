import { stripVTControlCharacters } from 'node:util';
import type { Signal } from '../model/cancellation.js';
import { within } from '../model/within.js';
import type { Containment, StartOptions } from './containment.js';
import { killTree } from './processes.js';

const BUILD_LIMIT_MS = 600_000;
/** A daemon that the build started may hold its output open. */
const LAST_OUTPUT_MS = 200;
const OUTPUT_KEPT = 2000;

export interface BuildStep {
  command: string;
  /** For a script of the project's, in place of the config's command. */
  how?: StartOptions;
}

/** Runs a step of the project's build in the copy. Returns the end of its output if it fails, and otherwise null. */
export async function build(
  containment: Containment,
  { command, how }: BuildStep,
  signal: Signal | undefined,
): Promise<string | null> {
  signal?.throwIfAborted();
  const shell = containment.startShell(command, how);
  let output = '';
  for (const stream of [shell.stdout, shell.stderr])
    stream?.setEncoding('utf8').on('data', (text: string) => (output = (output + text).slice(-10 * OUTPUT_KEPT)));
  const closed = new Promise((resolve) => shell.on('close', resolve));
  const stop = (): void => void (shell.pid !== undefined && killTree(shell.pid));
  const timer = setTimeout(stop, BUILD_LIMIT_MS);
  signal?.addEventListener('abort', stop);
  const exitCode = await new Promise((resolve) => shell.on('exit', resolve).on('error', resolve));
  clearTimeout(timer);
  signal?.removeEventListener('abort', stop);
  signal?.throwIfAborted();
  if (exitCode === 0) return null;
  await within(LAST_OUTPUT_MS, closed);
  return stripVTControlCharacters(output).trimEnd().slice(-OUTPUT_KEPT);
}
