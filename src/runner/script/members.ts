// The packages of a workspace, and which of their scripts a task runner would run.
import fs from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import type { Conventions } from '../../frameworks/conventions.js';
import { shellWord } from '../../model/shell.js';
import { findPackages } from '../../project/layout/packages.js';
import { openTree } from '../../project/layout/tree.js';
import { isWorkspaceRoot, manifestFromText, stringsIn } from '../../project/manifest.js';
import { manifestIn } from '../../project/package-manager.js';
import { projectPath } from '../../project/paths.js';
import { readText } from '../../project/private-files.js';
import type { Script } from '../../project/scripts.js';
import { isRecord } from '../../project/user-files.js';
import type { SandboxOptions } from '../../sandbox/sandbox.js';
import type { Start } from './hook.js';

export interface Member {
  name: string;
  /** In the copy. Absolute. */
  dir: string;
}

const PICKS = /^(--filter|-F|--scope|--projects?|-p|--to)$/;
const DROPS = /^(--exclude|--ignore)$/;

function hasMembers(root: string): boolean {
  return isWorkspaceRoot(root) || ['lerna.json', 'nx.json'].some((file) => fs.existsSync(path.join(root, file)));
}

export async function findMembers({ root, changes, omit }: SandboxOptions, copyDir: string): Promise<Member[]> {
  if (!hasMembers(copyDir)) return [];
  const { workspaces } = await findPackages(await openTree(root, changes, omit), []);
  return workspaces
    .map(({ name, dir }) => ({ name, dir: path.join(copyDir, dir) }))
    .filter(({ dir }) => fs.existsSync(dir));
}

/** A config that the framework shares with a bundler counts when it says something of tests. */
export function hasOwnConfig(dir: string, conventions: Conventions): boolean {
  return configsIn(dir, conventions).some(({ isOwn, text }) => isOwn || /\btest['"]?\s*[:,]/.test(text));
}

/** Whether the config at the top is for all packages, and not only for its own tests or as their common base. Nx goes by its own list. */
export function listsProjects(dir: string, conventions: Conventions): boolean {
  const lists = ({ name, text }: { name: string; text: string }): boolean =>
    name.includes('.workspace.') || /\b(projects|workspace)['"]?\s*[:,}]/.test(text);
  return !fs.existsSync(path.join(dir, 'nx.json')) && configsIn(dir, conventions).some(lists);
}

function configsIn(dir: string, { name: key, ownConfig, configTools }: Conventions) {
  const inManifest = ownConfig && manifestIn(dir)[key];
  const files = fs
    .readdirSync(dir)
    .filter((name) => ownConfig?.test(name) || configTools.some((tool) => name.startsWith(`${tool}.config.`)))
    .map((name) => ({ name, isOwn: ownConfig?.test(name), text: readText(path.join(dir, name), Infinity) }));
  return inManifest ? [...files, { name: 'package.json', isOwn: true, text: JSON.stringify(inManifest) }] : files;
}

/** The command of a target in an Nx `project.json`, where that is a command or names the framework's config. */
export function nxTarget(dir: string, name: string, top: string, frameworks: Conventions[]): Script | undefined {
  const { targets } = manifestFromText(readText(path.join(dir, 'project.json')) || null);
  const target = isRecord(targets) ? targets[name] : undefined;
  if (!isRecord(target)) return undefined;
  const options = isRecord(target.options) ? target.options : {};
  const filled = (text: string): string =>
    text.replaceAll('{projectRoot}', projectPath(top, dir)).replaceAll('{workspaceRoot}', '.');
  const listed = [options.commands ?? []].flat().map((each) => (isRecord(each) ? each.command : each));
  const commands = stringsIn([target.command, options.command, listed]);
  const [cwd = '.'] = stringsIn(options.cwd);
  if (commands.length > 0) return { dir: path.join(top, filled(cwd)), name, text: filled(commands.join(' && ')) };
  const [config] = stringsIn([options.configFile, options.config, options.jestConfig]);
  const executor = /\/(\w+):(jest|test)$/.exec(String(target.executor))?.[1] ?? '';
  const framework = frameworks.find(({ configTools }) => configTools.includes(executor));
  if (config === undefined || !framework) return undefined;
  const file = projectPath(dir, path.join(top, filled(config)));
  return { dir, name, text: `${framework.name} --config ${shellWord(file)}` };
}

/** A task runner is often given every check of a package, under names such as `test:types`. */
export function mayRunTests({ name, text }: Script, frameworks: Conventions[]): boolean {
  return (
    frameworks.some(({ script }) => script.test(text)) ||
    (name.includes('test') && !/type|lint|build|docs|format|e2e/.test(name))
  );
}

/** Reads a command line such as `turbo run test --filter=./packages/* -- --silent`. */
export function readTasks({ args, cwd }: Start, all: Member[]): { tasks: string[]; members: Member[]; rest: string[] } {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  const words = args.slice(0, end).flatMap((word) => (word.startsWith('-') ? word.split(/=(.*)/, 2) : word));
  const valuesOf = (flag: RegExp): string[] =>
    words.filter((_, at) => flag.test(words[at - 1] ?? '')).flatMap((value) => value.split(/,(?![^{]*\})/));
  const picks = valuesOf(PICKS);
  const dropped = [...valuesOf(DROPS), ...picks.filter((pick) => pick.startsWith('!')).map((pick) => pick.slice(1))];
  const wanted = picks.filter((pick) => !pick.startsWith('!'));
  const matches = (globs: string[], { name, dir }: Member): boolean =>
    [name, projectPath(cwd, dir)].some((text) => picomatch.isMatch(text, globs.filter(Boolean), { bash: true }));
  // A choice by dependencies, tags or git history is taken to be of every package.
  const isOpen = wanted.length === 0 || wanted.some((pick) => /\.\.\.|[[:]/.test(pick));
  const named = words
    .filter((word) => !word.startsWith('-') && !picks.includes(word))
    .flatMap((word) => word.split(','));
  return {
    tasks: withEarlierTasks(named, cwd),
    members: all.filter((member) => (isOpen || matches(wanted, member)) && !matches(dropped, member)),
    rest: args.slice(end + 1),
  };
}

/** Adds the tasks that these depend on, first. One of other packages begins with `^`. */
function withEarlierTasks(tasks: string[], root: string): string[] {
  const files = ['turbo.json', 'turbo.jsonc', 'nx.json'].map((file) =>
    manifestFromText(readText(path.join(root, file)) || null),
  );
  const settings = files
    .map(({ tasks, pipeline, targetDefaults }) => tasks ?? pipeline ?? targetDefaults)
    .find(Boolean);
  const seen = new Set<string>();
  const expand = (task: string): string[] => {
    if (seen.has(task)) return [];
    seen.add(task);
    const own = isRecord(settings) ? settings[task] : undefined;
    const earlier =
      isRecord(own) && Array.isArray(own.dependsOn) ? own.dependsOn.filter((each) => !isRecord(each)) : [];
    return [...stringsIn(earlier).flatMap(expand), task];
  };
  return tasks.flatMap(expand);
}
