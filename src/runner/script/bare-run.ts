// Runs a command of the project's with nothing of ours loaded, and without changing the user's tree.
import { stripVTControlCharacters } from 'node:util';
import { memoryMb } from '../machine.js';
import { FRAMEWORK_VARIABLES } from '../../frameworks/conventions.js';
import type { Signal } from '../../model/cancellation.js';
import { shellWord } from '../../model/shell.js';
import { within } from '../../model/within.js';
import { fillStandIns } from '../../project/copy/stand-ins.js';
import { NO_INSTALLS } from '../../project/scripts.js';
import { NOT_SET_UP } from '../../sandbox/namespaces.js';
import { killTree } from '../../sandbox/processes.js';
import type { Sandbox } from '../../sandbox/sandbox.js';
import { watchWorker } from '../watchdog.js';

const OUTPUT_KEPT = 2 ** 22;
/** A daemon that it started may hold its output open. */
const LAST_OUTPUT_MS = 200;
const MOST_MEMORY_MB = 0.75 * memoryMb();

/** Where the project lies for a run, and the variables there. */
export interface Site {
  root: string;
  env: NodeJS.ProcessEnv;
}

export interface BareCommand {
  command: string;
  /** Absolute. */
  dir: string;
  env: NodeJS.ProcessEnv;
}

export interface BareResult {
  /** A run that had to be stopped is not. */
  isGreen: boolean;
  wasStopped: boolean;
  output: string;
}

export interface BareOptions {
  root: string;
  /** It needs what a script or a build has made in the copy, or the copy's way to find packages. */
  needsCopy?: boolean;
  /** In the copy it would write through links to the user's files. It then is not run, and counts as red. */
  needsView?: boolean;
  /** A program that a test starts may open a file that nothing names, however large. */
  mayReadAnything?: boolean;
  limitMs: number;
  signal?: Signal;
}

/**
 * Where the system has copy-on-write views, it runs in the project's own folder with the user's own home and variables,
 * so that no fault of the copy can show again. Elsewhere it runs in the copy.
 */
export async function runBare(
  sandbox: Sandbox,
  commandAt: (site: Site) => BareCommand,
  { root, needsCopy = false, needsView = false, mayReadAnything, limitMs, signal }: BareOptions,
): Promise<BareResult> {
  const { containment, surroundings } = sandbox;
  const { places } = surroundings;
  const run = async (site: Site, inView: boolean): Promise<BareResult> => {
    const { command, dir, env } = commandAt(site);
    containment.usesNamespaces = inView;
    // With any permit but `anything`, the files are sealed before the command starts.
    await sandbox.permit([]);
    signal?.throwIfAborted();
    // The folder in which the shell started is the real one, below the view.
    const line = inView ? `cd ${shellWord(dir)} || exit\n${command}` : command;
    const shell = containment.startShell(line, { dir, env: { ...env, ...NO_INSTALLS }, isBare: true });
    let output = '';
    for (const stream of [shell.stdout, shell.stderr])
      stream?.setEncoding('utf8').on('data', (text: string) => (output = (output + text).slice(-OUTPUT_KEPT)));
    const closed = new Promise((resolve) => shell.on('close', resolve).on('error', resolve));
    const watchdog = watchWorker(shell.pid ?? 0, places.heartbeat, { patienceMs: limitMs, memoryMb: MOST_MEMORY_MB });
    let wasStopped = false;
    const stop = (): void => void ((wasStopped = true), shell.pid !== undefined && killTree(shell.pid));
    void watchdog.alarm.then(stop);
    signal?.addEventListener('abort', stop);
    const exitCode = await new Promise((resolve) => shell.on('exit', resolve).on('error', resolve));
    watchdog.stop();
    signal?.removeEventListener('abort', stop);
    await containment.endProcesses();
    await within(LAST_OUTPUT_MS, closed);
    signal?.throwIfAborted();
    return { isGreen: exitCode === 0, wasStopped, output: stripVTControlCharacters(output) };
  };

  if (containment.hasNamespaces && !needsCopy) {
    const own = Object.entries(process.env).filter(([name]) => !FRAMEWORK_VARIABLES.includes(name));
    const result = await run({ root, env: { ...Object.fromEntries(own), INIT_CWD: root } }, true);
    const isViewsFault = result.output.includes(NOT_SET_UP) || /read-only file ?system/i.test(result.output);
    if (result.isGreen || !isViewsFault) return result;
  }
  if (needsView) return { isGreen: false, wasStopped: false, output: '' };
  // No guard is there to fill them as they are read.
  if (sandbox.copy.hasStandIns) fillStandIns(places.scratch);
  if (mayReadAnything) sandbox.copy.fill(() => true);
  const result = await run({ root: places.dir, env: surroundings.env }, false);
  sandbox.undoWrites();
  return result;
}
