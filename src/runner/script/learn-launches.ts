// How the project's own command starts its test framework: where, how often, and with which flags and variables.
import path from 'node:path';
import { conventionsOf, DEFAULT_FRAMEWORK } from '../../frameworks/conventions.js';
import { UserError } from '../../model/user-error.js';
import { DEFAULT_CONFIG } from '../../project/config/defaults.js';
import { nearestName } from '../../project/nearest-name.js';
import { byText, projectPath } from '../../project/paths.js';
import type { Setting } from '../../project/private-files.js';
import { scriptOf, scriptsIn } from '../../project/scripts.js';
import type { Sandbox } from '../../sandbox/sandbox.js';
import type { RunnerOptions } from '../trial.js';
import type { BareCommand, Site } from './bare-run.js';
import { findStarts, plainStart, type Preparation } from './find-starts.js';
import type { Start } from './hook.js';
import { findMembers, hasOwnConfig, type Member } from './members.js';

/** Shells and coverage tools set these for themselves. */
const NOT_TAKEN_OVER = /^(_|SHLVL|OLDPWD|NODE_V8_COVERAGE|NYC_\w+|BERRY_BIN_FOLDER)$/;

/** One start of the test framework. It may hold secrets, and is never stored. */
export interface Launch {
  /** Its name. */
  framework: string;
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

export interface Launches extends Preparation {
  all: Launch[];
  /** The scratch folder that their paths lie in. */
  scratch: string;
  /** All that they set, for whoever keeps secrets out of a report. */
  variables: Setting[];
  /** Whether the project's own script is the way to run these tests, as far as we can tell. */
  isOwnCommand: boolean;
}

type Asked = Pick<RunnerOptions, 'root' | 'config' | 'changes' | 'omit' | 'signal' | 'frameworks' | 'configFile'>;

export async function learnLaunches(sandbox: Sandbox, options: Asked): Promise<Launches> {
  const { config, configFile, frameworks } = options;
  const { conventions } = frameworks[0]!;
  const { places, env: base } = sandbox.surroundings;
  const members = configFile === null ? await findMembers(options, places.dir) : [];
  refuseUnknownScript(config.testScript, places.dir, members);
  const { starts, ofScript, own, found } = await findStarts({ ...options, sandbox, members });
  const runsTests = ({ program, args }: Start): boolean => conventionsOf({ framework: program }).runsTests(args);

  const launchOf = ({ program, cwd, args, nodeArgs, env }: Start): Launch => ({
    framework: program,
    dir: projectPath(places.dir, cwd),
    name: members.find(({ dir }) => dir === cwd)?.name,
    args,
    nodeArgs: nodeArgs.filter((arg) => !/^--(inspect|watch)/.test(arg)),
    env: differences(base, withoutCoverageTool(env)),
  });
  const learnt = inFixedOrder(starts.filter(runsTests).map(launchOf));
  const plain = launchOf(plainStart(conventions.name, places.dir, base));
  const withRest = (): Launch[] => {
    if (learnt.length === 0) return [plain];
    // Only the default framework needs no config to run whatever tests lie at the top.
    const mayRunRest = conventions === DEFAULT_FRAMEWORK || hasOwnConfig(places.dir, conventions);
    if (own.starts.length > 0 || !mayRunRest) return learnt;
    const scripted = members.filter(({ dir }) => scriptOf(dir, config.testScript));
    const except = [...learnt.map(({ dir }) => dir), ...scripted.map(({ dir }) => projectPath(places.dir, dir))];
    return except.includes('') ? learnt : [...learnt, { ...plain, except }];
  };
  const all = configFile === null ? withRest() : [withConfigFile(learnt, plain, configFile, config.testScript)];
  const variables = all.flatMap(({ env }) => Object.entries(env).filter((each): each is Setting => each[1] !== null));
  const isOwnCommand = configFile === null && (ofScript.some(runsTests) || !own.isWhole);
  return { ...found, all, variables, scratch: places.scratch, isOwnCommand };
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

/** nyc loads itself into every process by a list, beside the modules that the project asks it to load. */
function withoutCoverageTool(env: Start['env']): Start['env'] {
  const ownModules = (list = ''): string =>
    list
      .split(path.delimiter)
      .filter((file) => !/node_modules[\\/](nyc|process-on-spawn)[\\/]/.test(file))
      .join(path.delimiter);
  return Object.fromEntries(
    Object.entries(env).map(([name, value]) => [name, name.startsWith('NODE_PRELOAD_') ? ownModules(value) : value]),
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

/** Each once, whichever of two parallel steps came first. */
function inFixedOrder(launches: Launch[]): Launch[] {
  const byKey = new Map(launches.map((launch) => [JSON.stringify(launch), launch]));
  return [...byKey].sort(([a], [b]) => byText(a, b)).map(([, launch]) => launch);
}
