// Follows the project's test script, through task runners and workspace packages, to each start of the test framework.
import { shellWord } from '../../model/shell.js';
import { projectPath } from '../../project/paths.js';
import {
  plainArguments,
  scriptOf,
  scriptVariables,
  testScriptOf,
  withCalledScripts,
  type Script,
} from '../../project/scripts.js';
import type { Sandbox } from '../../sandbox/sandbox.js';
import type { RunnerOptions } from '../trial.js';
import { earlierTasks, mayBuild, type Build } from './builds.js';
import type { Start } from './hook.js';
import { hasOwnConfig, listsProjects, mayRunTests, nxTarget, readTasks, type Member } from './members.js';
import { hidesSettings } from './unreached-steps.js';
import { watchScript } from './watch-script.js';

/** What the scripts did on the way to the tests. */
export interface Preparation {
  /** Project files that the scripts made or changed before the tests. */
  prepared: string[];
  /** Whether the scripts would change files outside a copy that they ran in unguarded. */
  writesOutside: boolean;
  /** Whether they set up a database, which a second run beside the tests would wipe. */
  migrates: boolean;
  /** The scripts that may build what the tests run, in their order. */
  builds: Build[];
  /** Why the settings that the script gives its framework are not all known. It completes "The script …". */
  unknown?: string;
}

interface Following extends Pick<RunnerOptions, 'config' | 'signal' | 'frameworks'> {
  sandbox: Sandbox;
  members: Member[];
  found: Preparation;
}

interface Followed {
  starts: Start[];
  isWhole: boolean;
}

/** `own` is what the script at the top did by itself, and `ofScript` adds what its task runners would. */
export async function findStarts(
  asked: Omit<Following, 'found'>,
): Promise<{ starts: Start[]; ofScript: Start[]; own: Followed; found: Preparation }> {
  const { sandbox, config, frameworks, members } = asked;
  const usual = frameworks[0]!.conventions;
  const { places, env } = sandbox.surroundings;
  const found: Preparation = { prepared: [], builds: [], writesOutside: false, migrates: false };
  const following = { ...asked, found };
  const script = testScriptOf(places.dir, config.testScript, usual);
  const own = script ? await followScript(following, script, env) : { starts: [], isWhole: true };
  const ofScript = own.starts.filter(({ kind }) => kind !== 'tasks');
  for (const start of own.starts) if (start.kind === 'tasks') ofScript.push(...(await followTasks(following, start)));

  // A script that broke off, or none at all, leaves each package to say how its tests run.
  const starts = [...ofScript];
  const isRunFromTop = listsProjects(places.dir, usual);
  const hasRootStart = starts.some(({ cwd, kind }) => cwd === places.dir && kind === 'framework');
  if (own.isWhole ? starts.length === 0 && !isRunFromTop : !hasRootStart) {
    const missing = members.filter(({ dir }) => !starts.some(({ cwd }) => cwd === dir));
    const from = plainStart(usual.name, places.dir, env);
    starts.push(...(await followMembers(following, missing, [config.testScript], from, !isRunFromTop)));
  }
  return { starts, ofScript, own, found };
}

export function plainStart(program: string, cwd: string, env: NodeJS.ProcessEnv, args: string[] = []): Start {
  return { kind: 'framework', program, cwd, args, nodeArgs: [], env };
}

async function followScript(following: Following, script: Script, env: NodeJS.ProcessEnv): Promise<Followed> {
  const { sandbox, frameworks, signal, found } = following;
  for (const { conventions } of frameworks) {
    const args = plainArguments(script, conventions);
    const variables = { ...env, ...scriptVariables(script, env) };
    if (args) return { starts: [plainStart(conventions.name, script.dir, variables, args)], isWhole: true };
  }
  const watched = await watchScript(sandbox, script, frameworks, { env, signal });
  found.prepared.push(...watched.prepared);
  found.migrates ||= /\bmigrate\b|\bdb[ :](push|reset|seed)\b/.test(withCalledScripts(script));
  // What a task runner would do has not been seen.
  found.writesOutside ||= watched.writesOutside || watched.starts.some(({ kind }) => kind === 'tasks');
  if (watched.starts.length > 0 && (watched.prepared.length > 0 || mayBuild(script)))
    addBuild(following, script, !watched.isWhole);
  if (watched.starts.some(({ kind }) => kind === 'inside'))
    found.unknown ??= 'has a program run the tests, with settings that cannot be taken over';
  const conventions = frameworks.map((each) => each.conventions);
  if (!watched.isWhole && hidesSettings(script, conventions, watched.starts.length))
    found.unknown ??= 'fails in a copy of the project before it has started all its tests';
  return watched;
}

async function followTasks(following: Following, start: Start): Promise<Start[]> {
  const { sandbox, frameworks, signal, members, found } = following;
  const { tasks, members: chosen, rest } = readTasks(start, members);
  for (const { script, builds, isNeeded } of earlierTasks(tasks, chosen, members)) {
    if (builds) addBuild(following, script, false);
    if (!isNeeded) continue;
    const how = { env: start.env, isBuild: true, signal };
    found.prepared.push(...(await watchScript(sandbox, script, frameworks, how)).prepared);
  }
  return followMembers(following, chosen, tasks, { ...start, args: rest }, start.program === 'nx');
}

/** A package without such a script counts when `byConfig`, if it has a config. */
async function followMembers(
  following: Following,
  members: Member[],
  tasks: string[],
  from: Start,
  byConfig: boolean,
): Promise<Start[]> {
  const { sandbox, config } = following;
  const frameworks = following.frameworks.map(({ conventions }) => conventions);
  const all: Start[] = [];
  for (const { dir } of members) {
    const configured = frameworks.find((each) => hasOwnConfig(dir, each));
    const scripts = tasks.flatMap(
      (task) =>
        nxTarget(dir, task, sandbox.copy.dir, frameworks) ??
        (byConfig ? testScriptOf(dir, task, configured ?? frameworks[0]!) : scriptOf(dir, task)) ??
        [],
    );
    let hasFailed = false;
    for (const script of scripts.filter((each) => each.name === config.testScript || mayRunTests(each, frameworks))) {
      const text = [script.text, ...from.args.map(shellWord)].join(' ');
      const { starts, isWhole } = await followScript(following, { ...script, text }, from.env);
      all.push(...starts.filter(({ kind }) => kind !== 'tasks'));
      hasFailed ||= !isWhole && starts.length === 0;
    }
    if ((hasFailed || (byConfig && scripts.length === 0)) && configured)
      all.push(plainStart(configured.name, dir, from.env));
  }
  return all;
}

function addBuild({ sandbox, found }: Following, script: Script, forgives: boolean): void {
  found.builds.push({ ...script, dir: projectPath(sandbox.copy.dir, script.dir), forgives });
}
