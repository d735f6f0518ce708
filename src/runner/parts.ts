// A suite has a part for each launch of its framework. To a review they are one suite, whose projects have distinct names.
import path from 'node:path';
import type { SuiteInfo, TestFileRef } from '../model/project.js';
import { UserError } from '../model/user-error.js';
import { byText, isWithin } from '../project/paths.js';
import { hideSecrets } from '../sandbox/project-terms.js';
import { StartError, type Sandbox } from '../sandbox/sandbox.js';
import type { Install, TestFramework } from './framework.js';
import type { HostReady } from './protocol.js';
import { learnLaunches, movedLaunch, type Launch, type Launches } from './script/learn-launches.js';
import type { RunnerOptions, Setup } from './trial.js';

export interface Part {
  launch: Launch;
  framework: TestFramework;
  install: Install;
}

export interface StartedPart extends Part {
  ready: HostReady;
}

export interface NamedPart extends StartedPart {
  /** Our name for each of its projects, by the framework's. */
  names: Map<string, string>;
}

/** A part comes with `ready` when another runner has started it already. */
export async function planParts(
  sandbox: Sandbox,
  options: RunnerOptions,
): Promise<{ launches: Launches; planned: (Part & Partial<StartedPart>)[] }> {
  const { like } = options;
  const { places } = sandbox.surroundings;
  // What a script prepares may hold the path of its copy, so each copy prepares its own.
  const known = like?.launches.prepared.length === 0 ? like : undefined;
  const launches = known?.launches ?? (await learnLaunches(sandbox, options));
  hideSecrets(places, launches.variables);
  if (known) {
    const moved = (launch: Launch): Launch => movedLaunch(launch, launches.scratch, places.scratch);
    return { launches, planned: known.parts.map((part) => ({ ...part, launch: moved(part.launch) })) };
  }
  const planned = withInstalls(launches, options);
  const { runner, testScript } = options.config;
  if (launches.unknown && runner === null && options.configFile === null) {
    const { name, title } = planned[0]!.framework.conventions;
    throw new UserError(
      `The "${testScript}" script ${launches.unknown}, so the tests cannot be run as it runs them.`,
      `Set "testScript" in the config to a script that only starts ${title}, or "runner" to "${name}" if ${title}'s own config is enough.`,
    );
  }
  return { launches, planned };
}

/** Throws a `StartError` when a launch has no framework to start. */
export function withInstalls(
  { all }: Launches,
  { root, frameworks }: Pick<RunnerOptions, 'root' | 'frameworks'>,
): Part[] {
  const refusals: UserError[] = [];
  const parts = all.flatMap((launch) => {
    const framework = frameworks.find(({ conventions }) => conventions.name === launch.framework)!;
    try {
      return { launch, framework, install: framework.find(path.join(root, launch.dir)) };
    } catch (error) {
      // The packages of a workspace may have the framework when its top has none.
      if (launch.except && error instanceof StartError) return [];
      // A launch of too old a version is left out, as one of a framework that we do not run is.
      if (!(error instanceof UserError)) throw error;
      refusals.push(error);
      return [];
    }
  });
  if (parts.length === 0) throw refusals[0]!;
  return parts;
}

/** Leaves out the parts without tests, unless all are. */
export function nameParts(started: StartedPart[]): NamedPart[] {
  const own = started.map(withOwnFiles);
  const tested = own.filter(({ ready: { info } }) => info.testFiles.length + info.leftOut.length > 0);
  const parts = tested.length > 0 ? tested : own.slice(0, 1);
  const taken = new Set<string>();
  return parts.map((part) => {
    const { dir, framework } = part.launch;
    const sharesFolder = parts.some(({ launch }) => launch.dir === dir && launch.framework !== framework);
    const name = [part.launch.name ?? dir, sharesFolder && framework].filter(Boolean).join(' ');
    const nameOf = (project: string): [string, string] => {
      const wanted = project || (parts.length > 1 ? name : '');
      let free = wanted;
      for (let number = 2; taken.has(free); number++) free = `${wanted || 'run'} #${number}`;
      taken.add(free);
      return [project, free];
    };
    return {
      ...part,
      names: new Map([...new Set(part.ready.info.testFiles.map(({ project }) => project))].map(nameOf)),
    };
  });
}

/** A package's script may run the whole workspace, and a run at the top may leave packages to their own. */
function withOwnFiles(part: StartedPart): StartedPart {
  const { launch, ready } = part;
  const isFromAbove = launch.dir.startsWith('..');
  const isOwn = ({ file }: { file: string }): boolean =>
    !(isFromAbove && file.startsWith('../')) && !launch.except?.some((dir) => isWithin(file, dir));
  const info = {
    ...ready.info,
    testFiles: ready.info.testFiles.filter(isOwn),
    leftOut: ready.info.leftOut.filter(isOwn),
  };
  return { ...part, ready: { ...ready, info } };
}

/** The part that runs a file, and the file as its framework knows it. */
export function partOf(parts: NamedPart[], { file, project }: TestFileRef): { part: NamedPart; file: TestFileRef } {
  for (const part of parts)
    for (const [own, name] of part.names) if (name === project) return { part, file: { file, project: own } };
  return { part: parts.findLast(({ launch }) => isWithin(file, launch.dir)) ?? parts[0]!, file: { file, project } };
}

export function joinInfo(parts: NamedPart[]): SuiteInfo {
  const infos = parts.map(({ ready }) => ready.info);
  const testFiles = parts
    .flatMap(({ ready, names }) => ready.info.testFiles.map((each) => ({ ...each, project: names.get(each.project)! })))
    .sort((a, b) => byText(a.file, b.file) || byText(a.project, b.project));
  const run = new Set(testFiles.map(({ file }) => file));
  const leftOut = new Map(infos.flatMap((info) => info.leftOut).map((each) => [each.file, each]));
  return {
    runners: [...new Map(infos.flatMap(({ runners }) => runners).map((each) => [JSON.stringify(each), each])).values()],
    testFiles,
    resets: Object.fromEntries(
      infos.flatMap((info) => info.testFiles.map(({ file }) => [file, info.resets[file] ?? []])),
    ),
    leftOut: [...leftOut.values()].filter(({ file }) => !run.has(file)).sort((a, b) => byText(a.file, b.file)),
    supportFiles: sortedSet(infos.flatMap(({ supportFiles }) => supportFiles)),
    aliases: parts.flatMap(({ ready, launch: { dir } }) =>
      ready.info.aliases.map((alias) => (parts.length > 1 ? { ...alias, within: dir } : alias)),
    ),
    coverage: {
      provider: infos.find(({ coverage }) => coverage.provider)?.coverage.provider ?? null,
      globs: infos.flatMap(({ coverage }) => coverage.globs),
    },
    fileParallelism: infos.every(({ fileParallelism }) => fileParallelism),
    isolate: infos.every(({ isolate }) => isolate),
  };
}

/** What a script prepares may be made from any file, as what a set-up reads may be. */
export function joinSetup(parts: NamedPart[], isPrepared: boolean): Setup {
  const setups = parts.map(({ ready }) => ready.setup);
  return {
    runs: setups.some(({ runs }) => runs),
    canFailRun: setups.some(({ canFailRun }) => canFailRun),
    modules: sortedSet(setups.flatMap(({ modules }) => modules)),
    effects: [...new Set([...setups.flatMap(({ effects }) => effects), ...(isPrepared ? ['reads' as const] : [])])],
  };
}

function sortedSet(files: string[]): string[] {
  return [...new Set(files)].sort(byText);
}
