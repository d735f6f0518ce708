import fs from 'node:fs';
import Module from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { mayBeSpecial } from '../../model/special-files.js';
import { fillStandIn, fillStandIns, headOf } from '../../project/copy/stand-ins.js';
import { guardFiles, isInSandbox, NEXT_TRIAL, WATCH_VARIABLES, type Bounds, type LoggedInput } from '../bounds.js';
import { holds } from '../real-path.js';
import { GIT_CLIENTS, type Command } from './command-line.js';
import type { HomeView } from './home.js';
import { callers, pathText, spyOn, spyOnEveryForm, unobserved } from './spy.js';
import { watchVariables } from './variables.js';

// Taken before tests, or the guard itself, can replace them.
const { closeSync, openSync, readdirSync, statSync, writeSync } = fs;
const { basename, isAbsolute, join, resolve } = path;
const { stringify } = JSON;
const OWN_CODE = resolve(fileURLToPath(import.meta.url), '../../..');

/** What these print or do does not depend on the content of any file. */
const BLIND =
  /^(\[|test|echo|printf|true|false|sleep|kill|env|mkdir|rm|touch|dirname|uname|which|getconf|ldd|(ba|da)?sh)$/;
/** A host's compilers work on the text that it hands them. */
const COMPILERS = /esbuild|rollup|rolldown|oxc|oxide|lightningcss|swc|fsevents/;
const STARTS_NODE = /^#!(.*\bnode\b|[^]*\bexec (node|"[^"\n]*\/node")\s)/;
const GLOBBERS = ['fdir', 'tinyglobby', '@nodelib', 'jest-haste-map'];
/** It asks a shell how many cores there are. */
const COUNTS_CORES = ['tinypool'];

/** Jest 30 finds modules with this add-on, in every worker. It only looks at paths and manifests. */
export const isResolver = (file: string): boolean =>
  /node_modules[\\/]@unrs[\\/]resolver-binding-[\w-]+[\\/][^\\/]+$/.test(file);

export interface InputOptions {
  /** The packages of the test framework. */
  tools: string[];
  hasStandIns: boolean;
}

export interface InputWatch {
  onCommand(command: Command): void;
  /** For a file that Node opens in native code. */
  onFile(target: unknown): void;
  /** The process has taken in something that cannot be looked at again. */
  onUnseen(): void;
}

/** Logs what this process reads, for the cache, and fills a stand-in before it is opened. See `Inputs`. */
export function watchInputs(
  bounds: Bounds,
  home: HomeView,
  isFirst: boolean,
  { tools, hasStandIns }: InputOptions,
): InputWatch {
  const { scratch } = bounds;
  const files = guardFiles(scratch);
  const noted = new Set<string>();
  Object.defineProperty(process, NEXT_TRIAL, { value: () => noted.clear(), configurable: true });
  const note = unobserved((kind: LoggedInput[1], name: string = '', isMeant?: () => boolean): void => {
    if (noted.has(kind + name) || isMeant?.() === false) return;
    try {
      const log = openSync(files.inputs, 'a');
      writeSync(log, `${stringify([isFirst, kind, name] satisfies LoggedInput)}\n`);
      closeSync(log);
      noted.add(kind + name);
    } catch {
      // A package such as mock-fs has put a make-believe disk under `fs`, so nothing real was read.
    }
  });
  const onPath = unobserved((kind: 'file' | 'entry' | 'list' | 'scan', target: unknown): void => {
    const text = pathText(target);
    const file = text ? resolve(text) : null;
    if (file === null || holds(files.folder, file) || holds(OWN_CODE, file)) return;
    home.onPath(file);
    note(kind, file);
    // A test may have moved the stand-in.
    const from = kind === 'file' && hasStandIns && isInSandbox(bounds, file) ? fillStandIn(file) : null;
    if (from !== null) note(kind, from);
  });
  const onTree = (target: unknown, opensFiles: boolean): void => {
    const folder = pathText(target) ?? '';
    home.onPath(folder);
    if (!isFolder(folder)) return onPath(opensFiles ? 'file' : 'entry', folder);
    onPath('list', folder);
    for (const entry of readdirSync(folder, { withFileTypes: true }))
      if (entry.isDirectory()) onTree(join(folder, entry.name), opensFiles);
      else if (opensFiles) onPath('file', join(folder, entry.name));
  };
  const onProgram = (file: string, isInShell = false): void => {
    onPath(isInSandbox(bounds, file) ? 'file' : 'entry', file);
    if (basename(file).replace(/\.exe$/, '') === 'git') return note('git');
    const isCompiler = isFirst && !isInShell && COMPILERS.test(file.split('node_modules').slice(1).join());
    if (BLIND.test(basename(file)) || isCompiler || isResolver(file)) return;
    if (!STARTS_NODE.test(headOf(file))) onNative();
  };
  const onNative = unobserved((): void => {
    note('unseen');
    if (hasStandIns) fillStandIns(scratch);
  });

  for (const name of ['readFile', 'copyFile', 'truncate', 'openAsBlob'])
    spyOnEveryForm(name, ([target]) => onPath('file', target));
  spyOnEveryForm('open', ([target, flags]) => seesContent(flags) && onPath('file', target));
  spyOnEveryForm('writeFile', ([target, how]) => {
    if (seesContent((how as { flag?: unknown } | null | undefined)?.flag ?? 'w')) onPath('file', target);
  });
  for (const name of ['exists', 'access', 'stat', 'lstat', 'readlink', 'realpath'])
    spyOnEveryForm(name, ([target]) => onPath('entry', target));
  for (const name of ['readdir', 'opendir'])
    spyOnEveryForm(name, ([target, options]) => {
      if ((options as { recursive?: boolean } | undefined)?.recursive) onTree(target, false);
      else onPath(isFirst && isCalledBy([...GLOBBERS, ...tools]) ? 'scan' : 'list', target);
    });
  spyOnEveryForm('cp', ([from]) => onTree(from, true));
  spyOnEveryForm('glob', () => note('unseen'));
  // Node reads these in native code.
  spyOn(Module, '_resolveFilename', ([request]) => isAbsolute(String(request)) && home.onPath(String(request)));
  spyOn(process, 'loadEnvFile', ([file = '.env']) => onPath('file', file));
  for (const [, file] of process.execArgv.join('\0').matchAll(/--env-file[\w-]*[=\0]([^\0]+)/g)) onPath('file', file);
  spyOn(process, 'dlopen', ([, file]) => (onPath('file', file), onProgram(String(file))));
  Object.defineProperty(process, WATCH_VARIABLES, { value: watchVariables(note, tools), configurable: true });

  return {
    onFile: (target) => onPath('file', target),
    onUnseen: () => note('unseen'),
    onCommand({ executables, words, variables, runsScript, isClient, programs }) {
      if (isCalledBy(COUNTS_CORES)) return;
      const isInShell = programs.includes('a shell');
      for (const file of executables) onProgram(file, isInShell);
      for (const name of variables) note('variable', name);
      if (isInShell || !isAbsolute(words[1]?.text ?? '')) note('variable', 'PATH');
      if (runsScript || isClient) onNative();
      if (programs.includes('git') && words.some(({ text }) => GIT_CLIENTS.test(text))) note('unseen');
      const isBlind = programs.every((name) => BLIND.test(name));
      for (const { place } of words) {
        if (place === null || isBlind) continue;
        if (!isFolder(place)) onPath('file', place);
        else if (!isInSandbox(bounds, place) && programs.includes('git')) note('unseen');
      }
    },
  };
}

function isCalledBy(packages: string[]): boolean {
  const caller = callers()
    .find(({ file }) => !/^node:|\/sandbox\/guard\/|graceful-fs/.test(file))
    ?.file.replaceAll('\\', '/');
  return packages.some((name) => caller?.includes(`node_modules/${name}/`));
}

/** A file that is only appended to, or written anew, gives nothing away. */
function seesContent(flags: unknown): boolean {
  const { O_APPEND, O_RDWR, O_TRUNC } = fs.constants;
  if (typeof flags === 'number') return !(flags & O_TRUNC) && (!(flags & O_APPEND) || (flags & O_RDWR) !== 0);
  return typeof flags !== 'string' || flags.includes('r') || /a.*\+/.test(flags);
}

function isFolder(file: string): boolean {
  try {
    return mayBeSpecial(statSync(file, { throwIfNoEntry: false }))?.isDirectory() ?? false;
  } catch {
    return false;
  }
}
