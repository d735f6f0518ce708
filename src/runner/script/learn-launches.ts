// How the project's own command starts its test framework: where, how often, and with which flags and variables.
import path from 'node:path';
import { shellWord } from '../../model/shell.js';
import { UserError } from '../../model/user-error.js';
import { DEFAULT_CONFIG } from '../../project/config/defaults.js';
import { nearestName } from '../../project/nearest-name.js';
import { byText, projectPath } from '../../project/paths.js';
import type { Setting } from '../../project/private-files.js';
import { commandOf, plainArguments, scriptOf, scriptsIn, scriptVariables, type Script } from '../../project/scripts.js';
import type { Sandbox } from '../../sandbox/sandbox.js';
import type { RunnerOptions } from '../trial.js';
import type { BareCommand, Site } from './bare-run.js';
import { BUILD_TASK, inBuildOrder, isWanting, type Build } from './builds.js';
import type { Start } from './hook.js';
import { findMembers, hasOwnConfig, listsProjects, mayRunTests, readTasks, type Member } from './members.js';
import { watchScript } from './watch-script.js';

/** Shells and coverage tools set these for themselves. */
const NOT_TAKEN_OVER = /^(_|SHLVL|OLDPWD|NODE_V8_COVERAGE|BERRY_BIN_FOLDER)$/;

/** One start of the test framework. It may hold secrets, and is never stored. */
export interface Launch {
  /** Its working folder, as a project path. */
  dir: string;
  /** The name of the workspace package there. */
  name?: string;
  args: string[];
  nodeArgs: string[];
  /** On top of the sandbox's variables. Null takes one away. */
  env: Record<string, string | null>;
  /** Folders whose tests it leaves to other launches. */
  except?: string[];
}

export interface Launches {
  all: Launch[];
  /** The scratch folder that their paths lie in. */
  scratch: string;
  /** All that they set, for whoever keeps secrets out of a report. */
  variables: Setting[];
  /** Project files that the scripts made or changed before the tests. */
  prepared: string[];
  /** Whether the scripts would change files outside a copy that they ran in unguarded. */
  writesOutside: boolean;
  /** The scripts that may build what the tests run, in their order. */
  builds: Build[];
  /** Whether the project's own script is the way to run these tests, as far as we can tell. */
  isOwnCommand: boolean;
  /** Whether the script failed before the tests, or has a program run them. Its settings are then not all known. */
  isPartial: boolean;
}

type Asked = Pick<RunnerOptions, 'root' | 'config' | 'changes' | 'omit' | 'signal' | 'framework' | 'configFile'>;

export async function learnLaunches(sandbox: Sandbox, options: Asked): Promise<Launches> {
  const { config, configFile, signal, framework } = options;
  const { conventions } = framework;
  const { places, env: base } = sandbox.surroundings;
  const members = configFile === null ? await findMembers(options, places.dir) : [];
  const prepared: string[] = [];
  const builds: Build[] = [];
  const addBuild = ({ dir, name }: Script, forgives = false): number =>
    builds.push({ dir: projectPath(places.dir, dir), name, forgives });
  let [isPartial, writesOutside] = [false, false];

  const plainStart = (cwd: string, env: NodeJS.ProcessEnv, args: string[] = []): Start => ({
    ...{ kind: 'framework', program: conventions.name },
    ...{ cwd, args, nodeArgs: [], env },
  });
  const startsOf = async (script: Script, env: NodeJS.ProcessEnv): Promise<{ starts: Start[]; isWhole: boolean }> => {
    const args = plainArguments(script, conventions.name);
    if (args)
      return { starts: [plainStart(script.dir, { ...env, ...scriptVariables(script, env) }, args)], isWhole: true };
    const watched = await watchScript(sandbox, script, conventions, { env, signal });
    prepared.push(...watched.prepared);
    // What a task runner would do has not been seen.
    writesOutside ||= watched.writesOutside || watched.starts.some(({ kind }) => kind === 'tasks');
    // A build that is up to date writes nothing.
    const mayBuild = watched.prepared.length > 0 || /build|compile|\btsc\b/.test(commandOf(script));
    if (mayBuild && watched.starts.length > 0) addBuild(script, !watched.isWhole);
    isPartial ||= watched.starts.some(({ kind }) => kind === 'inside');
    return watched;
  };
  /** A package without such a script counts when `byConfig`, if it has a config. */
  const ofMembers = async (some: Member[], tasks: string[], from: Start, byConfig: boolean): Promise<Start[]> => {
    const found: Start[] = [];
    for (const { dir } of some) {
      const scripts = tasks.flatMap((task) => scriptOf(dir, task) ?? []);
      let hasFailed = false;
      for (const script of scripts.filter(
        (each) => each.name === config.testScript || mayRunTests(each, conventions),
      )) {
        const text = [script.text, ...from.args.map(shellWord)].join(' ');
        const { starts, isWhole } = await startsOf({ ...script, text }, from.env);
        found.push(...starts.filter(({ kind }) => kind !== 'tasks'));
        hasFailed ||= !isWhole && starts.length === 0;
      }
      isPartial ||= hasFailed;
      if ((hasFailed || (byConfig && scripts.length === 0)) && hasOwnConfig(dir, conventions))
        found.push(plainStart(dir, from.env));
    }
    return found;
  };

  const script = scriptOf(places.dir, config.testScript);
  if (!script) refuseUnknownScript(config.testScript, places.dir, members);
  const own = script ? await startsOf(script, base) : { starts: [], isWhole: true };
  const starts = own.starts.filter(({ kind }) => kind !== 'tasks');
  for (const start of own.starts.filter(({ kind }) => kind === 'tasks')) {
    const { tasks, members: chosen, rest } = readTasks(start, members);
    const building = new Set(tasks.map((task) => task.replace(/^\^/, '')).filter((task) => BUILD_TASK.test(task)));
    for (const build of inBuildOrder(members, [...building])) {
      addBuild(build);
      if (!isWanting(build, members)) continue;
      prepared.push(
        ...(await watchScript(sandbox, build, conventions, { env: start.env, isBuild: true, signal })).prepared,
      );
    }
    starts.push(...(await ofMembers(chosen, tasks, { ...start, args: rest }, start.program === 'nx')));
  }
  const isOwnCommand = configFile === null && (starts.some(({ args }) => conventions.runsTests(args)) || !own.isWhole);

  // A script that broke off, or none at all, leaves each package to say how its tests run.
  const atRoot = plainStart(places.dir, base);
  const isRunFromTop = listsProjects(places.dir, conventions);
  const hasRootStart = starts.some(({ cwd, kind }) => cwd === places.dir && kind === 'framework');
  if (own.isWhole ? starts.length === 0 && !isRunFromTop : !hasRootStart) {
    const missing = members.filter(({ dir }) => !starts.some(({ cwd }) => cwd === dir));
    starts.push(...(await ofMembers(missing, [config.testScript], atRoot, !isRunFromTop)));
  }
  isPartial ||= !own.isWhole && starts.length === 0;

  const launchOf = ({ cwd, args, nodeArgs, env }: Start): Launch => ({
    dir: projectPath(places.dir, cwd),
    name: members.find(({ dir }) => dir === cwd)?.name,
    args,
    nodeArgs: nodeArgs.filter((arg) => !/^--(inspect|watch)/.test(arg)),
    env: differences(base, env),
  });
  const learnt = distinct(starts.filter(({ args }) => conventions.runsTests(args)).map(launchOf));
  const plain = launchOf(atRoot);
  const withRest = (): Launch[] => {
    if (learnt.length === 0) return [plain];
    if (own.starts.length > 0) return learnt;
    const scripted = members.filter(({ dir }) => scriptOf(dir, config.testScript));
    const except = [...learnt.map(({ dir }) => dir), ...scripted.map(({ dir }) => projectPath(places.dir, dir))];
    return except.includes('') ? learnt : [...learnt, { ...plain, except }];
  };
  const all = configFile === null ? withRest() : [withConfigFile(learnt, plain, configFile, config.testScript)];
  const variables = all.flatMap(({ env }) => Object.entries(env).filter((each): each is Setting => each[1] !== null));
  return { all, variables, scratch: places.scratch, prepared, writesOutside, builds, isOwnCommand, isPartial };
}

/** The same launch for another copy of the project. */
export function movedLaunch(launch: Launch, from: string, to: string): Launch {
  const move = (_: string, value: unknown): unknown =>
    typeof value === 'string' ? value.replaceAll(from, () => to) : value;
  return JSON.parse(JSON.stringify(launch, move)) as Launch;
}

/** Where and with which variables a launch starts. */
export function startOptionsOf({ dir, env }: Launch, { root, env: base }: Site): Omit<BareCommand, 'command'> {
  const variables = Object.entries({ ...base, ...env }).filter((each): each is Setting => typeof each[1] === 'string');
  return { dir: path.join(root, dir), env: Object.fromEntries(variables) };
}

/** The usual script's flags are for the config that it runs. Its variables may serve any. */
function withConfigFile(learnt: Launch[], plain: Launch, configFile: string, testScript: string): Launch {
  const atRoot = learnt.filter(({ dir }) => dir === '');
  const naming = atRoot.find(({ args }) => args.some((arg) => arg.endsWith(path.posix.normalize(configFile))));
  const [first = plain] = atRoot;
  const { args, ...launch } = naming ?? (testScript === DEFAULT_CONFIG.testScript ? { ...first, args: [] } : first);
  const namesConfig = (arg: string, at: number): boolean =>
    /^(-c|--config)(=|$)/.test(arg) || /^(-c|--config)$/.test(args[at - 1] ?? '');
  return { ...launch, args: args.filter((arg, at) => !namesConfig(arg, at)) };
}

function refuseUnknownScript(name: string, root: string, members: Member[]): void {
  const known = [...new Set([root, ...members.map(({ dir }) => dir)].flatMap((dir) => [...scriptsIn(dir).keys()]))];
  if (name === DEFAULT_CONFIG.testScript || known.includes(name)) return;
  throw new UserError(
    `The config sets "testScript" to ${JSON.stringify(name)}, and package.json has no such script.`,
    known.length > 0 ? `Did you mean ${JSON.stringify(nearestName(name, known))}?` : 'Add it, or take the setting out.',
  );
}

function differences(before: NodeJS.ProcessEnv, after: NodeJS.ProcessEnv): Launch['env'] {
  // A shell drops variables with odd names, and nobody asked it to.
  const names = Object.keys({ ...before, ...after }).filter((name) => name in after || /^[A-Za-z_]\w*$/.test(name));
  return Object.fromEntries(
    names
      .filter((name) => !NOT_TAKEN_OVER.test(name) && before[name] !== after[name])
      .sort(byText)
      .map((name) => [name, after[name] ?? null]),
  );
}

/** In an order that does not depend on which of two parallel steps came first. */
function distinct(launches: Launch[]): Launch[] {
  const byKey = new Map(launches.map((launch) => [JSON.stringify(launch), launch]));
  return [...byKey].sort(([a], [b]) => byText(a, b)).map(([, launch]) => launch);
}
