import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { conventionsOf, FRAMEWORKS } from '../../frameworks/conventions.js';
import type { Signal } from '../../model/cancellation.js';
import { builtModule } from '../../project/own-package.js';
import {
  commandOf,
  NO_INSTALLS,
  scriptVariables,
  searchPathName,
  withCalledScripts,
  type Script,
} from '../../project/scripts.js';
import { SCRIPT_PERMIT } from '../../sandbox/acts.js';
import type { StartOptions } from '../../sandbox/containment.js';
import { killTree } from '../../sandbox/processes.js';
import type { Sandbox } from '../../sandbox/sandbox.js';
import type { TestFramework } from '../framework.js';
import { INSTALLS, TOLD, type HookOptions, type Start } from './hook.js';
import { CLIENTS, TASK_RUNNERS } from './steps.js';

/** A build may come before a start that the script spells out. What comes after the last may be a server that never ends. */
const START_LIMIT_MS = 600_000;
const AFTER_STARTS_MS = 30_000;
/** A step that tries a service in so many seconds is waiting for it, and will never get through. */
const MOST_SECONDS_REFUSED = 15;
const POLL_MS = 10;
/** What a tool writes for its own next run. */
const TOOL_NOTES = /\.(tsbuildinfo|log)$|(^|\/)(\.nyc_output|coverage)(\/|$)/;
/** For root, Yarn 1 has its folders outside the home folder, unless it takes the user for a fake one. */
const OWN_VARIABLES: Record<string, string> = { ...NO_INSTALLS, FAKEROOTKEY: '0' };

export interface Watched {
  starts: Start[];
  /** Whether the script came to its end, so that these are all of its starts. */
  isWhole: boolean;
  /** Project files that its earlier steps made or changed. The copy keeps them. */
  prepared: string[];
  /** Whether it would have changed files outside the copy, such as the installed packages. */
  writesOutside: boolean;
}

const standInsOf = ({ copy }: Sandbox): string => path.join(copy.scratch, 'stand-in-programs');

/** How to start a script so that the hook loads in each of its Node processes. */
export function hookedStart(
  sandbox: Sandbox,
  script: Script,
  run: TestFramework[],
  telling: Pick<HookOptions, 'folder' | 'forgives'>,
  env: NodeJS.ProcessEnv = {},
): StartOptions {
  // These are found before the machine's own, and the hook knows them by their names.
  const standIns = standInsOf(sandbox);
  fs.mkdirSync(standIns, { recursive: true });
  for (const name of [...CLIENTS, ...TASK_RUNNERS])
    fs.writeFileSync(path.join(standIns, name), '#!/usr/bin/env node\n', { mode: 0o755 });
  const outer = { ...sandbox.surroundings.env, ...env };
  const variables = { ...outer, ...OWN_VARIABLES, ...scriptVariables(script, outer) };
  const pathName = searchPathName(outer);
  const frameworks = FRAMEWORKS.map(({ name, binaries, marker, api }) => ({
    ...{ name, binaries, marker, entries: api?.entries ?? [] },
    isRun: run.some(({ conventions }) => conventions.name === name),
  }));
  const options: HookOptions = { ...telling, frameworks };
  return {
    dir: script.dir,
    env: { ...variables, [pathName]: standIns + path.delimiter + variables[pathName] },
    hook: `require(${JSON.stringify(builtModule('runner/script/hook.js'))}).installHook(${JSON.stringify(options)});`,
  };
}

/**
 * Runs a script in the copy up to each start of the test framework, which is noted and not carried out. The script may
 * start programs, and do nothing else beyond the copy. `env` goes on top of the sandbox's own. The copy keeps all that a build makes.
 */
export async function watchScript(
  sandbox: Sandbox,
  script: Script,
  frameworks: TestFramework[],
  { env = {}, isBuild, signal }: { env?: NodeJS.ProcessEnv; isBuild?: boolean; signal?: Signal },
): Promise<Watched> {
  const { containment, surroundings, copy } = sandbox;
  const folder = fs.mkdtempSync(path.join(surroundings.places.scratch, 'script-'));
  const outer = { ...surroundings.env, ...env };
  const pathName = searchPathName(outer);
  const prepared: string[] = [];
  const expected = withCalledScripts(script)
    .split(/[&|;\n]/)
    .filter((step) => frameworks.some(({ conventions }) => conventions.script.test(step))).length;
  let writesOutside = false;
  /** Returns whether a service was among them. */
  const takeRefusals = (): boolean => {
    const { refused } = containment.takeConduct();
    writesOutside ||= refused.some(({ kind }) => kind === 'write');
    return refused.some(({ kind }) => kind === 'service');
  };

  const attempt = async (forgives: boolean): Promise<{ starts: Start[]; exitCode: number | undefined }> => {
    await sandbox.permit(SCRIPT_PERMIT);
    const how = hookedStart(sandbox, script, frameworks, { folder, forgives }, env);
    const args = [builtModule('runner/script/shell-process.js'), commandOf(script)];
    const shell = containment.startNode(args, 'ignore', how);
    let exitCode: number | undefined;
    shell.on('exit', (code) => (exitCode = code ?? 1)).on('error', () => (exitCode = 1));
    const starts: Start[] = [];
    let deadline = performance.now() + START_LIMIT_MS;
    let secondsRefused = 0;
    // A program that holds the framework has begun to run the tests.
    const isOver = (): boolean =>
      starts.some(({ kind }) => kind === 'inside') ||
      performance.now() > deadline ||
      secondsRefused >= MOST_SECONDS_REFUSED;
    for (let polls = 1; exitCode === undefined && !isOver() && !signal?.aborted; polls++) {
      await setTimeout(POLL_MS);
      if ((polls * POLL_MS) % 1000 === 0 && takeRefusals()) secondsRefused++;
      for (const name of fs.readdirSync(folder).filter((name) => name.endsWith(TOLD))) {
        const start = JSON.parse(fs.readFileSync(path.join(folder, name), 'utf8')) as Start;
        start.env[pathName] &&= start.env[pathName].replace(standInsOf(sandbox) + path.delimiter, '');
        for (const name of Object.keys(OWN_VARIABLES)) start.env[name] = outer[name];
        starts.push(asCommand(start));
        prepared.push(...copy.keep());
        deadline = performance.now() + (starts.length < expected ? START_LIMIT_MS : AFTER_STARTS_MS);
        fs.rmSync(path.join(folder, name));
      }
    }
    const ended = exitCode;
    if (ended === undefined && shell.pid !== undefined) killTree(shell.pid);
    await containment.endProcesses();
    takeRefusals();
    writesOutside ||= fs.existsSync(path.join(folder, INSTALLS));
    if (isBuild) prepared.push(...copy.keep());
    // What follows the tests may clean up after them.
    sandbox.undoWrites(true);
    signal?.throwIfAborted();
    return { starts, exitCode: ended };
  };

  const strict = await attempt(false);
  const { starts } = strict.exitCode ? await attempt(true) : strict;
  // It holds whatever the script read from env files.
  fs.rmSync(folder, { recursive: true, force: true });
  return {
    starts: starts.length > strict.starts.length ? starts : strict.starts,
    isWhole: strict.exitCode === 0,
    prepared: withoutToolNotes(prepared),
    writesOutside,
  };
}

function asCommand({ call, ...start }: Start): Start {
  if (!call) return start;
  const args = conventionsOf({ framework: start.program }).api!.argumentsOf(call.entry, call.values, start.args);
  return { ...start, kind: args ? 'framework' : 'inside', args: args ?? [] };
}

/** A folder counts only by what is in it, unless it is empty. */
function withoutToolNotes(made: string[]): string[] {
  const folders = new Set(made.map((file) => path.posix.dirname(file)));
  return [...new Set(made)].filter((file) => !folders.has(file) && !TOOL_NOTES.test(file));
}
