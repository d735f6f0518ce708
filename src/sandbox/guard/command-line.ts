import fs from 'node:fs';
import path from 'node:path';
import { URL } from 'node:url';
import { realPath } from '../real-path.js';

const { existsSync, statSync } = fs;
const { basename, delimiter, isAbsolute, sep } = path;
const { execPath, platform } = process;

const LONGEST_PATH = 4096;
const SHELLS = /^((ba|da|z|k|a|fi)?sh|cmd|powershell|pwsh)$/;
/** These start the program that their arguments name. */
const LAUNCHERS = /^(env|xargs|sudo|doas|nohup|setsid|nice|time|timeout|find|busybox)$/;
/** These do what a file says, whatever the command line shows. */
const SCRIPTS = /^(python[\d.]*|ruby|perl|php|make|deno|bun)$|\.(sh|bash|py|rb|pl|ps1)$/;
const SIGNALLERS = /^(kill|pkill|killall|taskkill|fuser)$/;
/** These connect to what their arguments name. To any other program, an address may be mere text. */
const CLIENTS =
  /^(curl|wget|https?|ssh|scp|sftp|nc|ncat|psql|pg_dump|pg_restore|createdb|dropdb|mysql|mongo(sh)?|redis-cli|docker|kubectl|aws|gcloud|az|gh)$/;
const CD = /(?<![^\s;&|("'])(?:cd|pushd)(?:\s+-\w*-?)*(?:\s+("[^"]*"|'[^']*'|[^\s;&|()"']+)|(?=\s*([;&|)]|$)))/g;
/** With these, a program such as `git`, `tar` or `env` works in another folder. */
const FOLDER_OPTION = /^(?:-C|--(?:directory|chdir|cwd|prefix|work-tree))(?:=(.*))?$/;
/** What follows `git` here names no program, though some machines have one called `HEAD`, `diff` or `log`. */
const GIT_QUERY =
  /(?<=(?:^|[;&|(`]|\s-c\s)\s*git) +(?:rev-parse|rev-list|symbolic-ref|describe|log|show|diff|status|branch|tag|ls-files)\b[^;&|()`\n]*/g;
export const GIT_CLIENTS = /^(clone|fetch|pull|push|ls-remote)$/;
const USUAL_PORTS: Record<string, number> = {
  http: 80,
  ws: 80,
  https: 443,
  wss: 443,
  ftp: 21,
  ssh: 22,
  postgres: 5432,
  postgresql: 5432,
  mysql: 3306,
  redis: 6379,
  mongodb: 27017,
};

export type Environment = Record<string, string | undefined>;

export interface Launch {
  /** The program and its arguments, or with `isShell` the parts of a command line. */
  words: string[];
  isShell: boolean;
  cwd: string;
  env: Environment;
}

/** What a command line shows of what it will do. In a shell's, every word that could be a program is taken for one. */
export interface Command {
  programs: string[];
  /** The files of those programs, and the variables that a shell will expand. */
  executables: string[];
  variables: string[];
  redirections: string[];
  addresses: { host: string; port: number }[];
  /** The working folder, each word with each place that it could name as a path, and the folders that it moves to. What is run names none. */
  words: { text: string; place: string | null }[];
  isClient: boolean;
  runsScript: boolean;
  /** The ids of the processes that it signals. Null when it finds them in some other way. */
  signalled: number[] | null;
}

/** Null for Node, which guards itself, and for a program that is not there, which fails by itself. */
export function readCommand(launch: Launch): Command | null {
  const { words: given, isShell, cwd, env } = launch;
  const at = (file: string): string => within(cwd, file);
  const [first = ''] = given;
  const isNode =
    (nameOf(first) === 'node' || first === execPath) && !given.includes('--run') && !refusesPreload(launch);
  if (!isShell && (isNode || !programFile(first, at, env))) return null;

  const inShell = isShell || SHELLS.test(nameOf(first));
  const line = inShell ? expand(given.join(' '), env) : '';
  const words = inShell ? wordsOf(line) : given;
  const mayRunAny = inShell || LAUNCHERS.test(nameOf(first));
  const isRunnable = words.map(
    (word, index) =>
      (index === 0 || mayRunAny) &&
      word.length < LONGEST_PATH &&
      (SIGNALLERS.test(word) || programFile(word, at, env) !== undefined),
  );
  const follows = (index: number, names: RegExp): boolean => names.test(nameOf(words[index - 1] ?? ''));
  const isRun = (index: number): boolean =>
    index === 0 ||
    follows(index, /^node$/) ||
    (isRunnable[index]! && (follows(index, /^-c$/) || words[index] === execPath));
  const moves = [...foldersEntered(line, env), ...foldersOfOptions(words)];
  // A `cd` can fail or end with its subshell, so a word may start from any of these.
  const folders = [cwd, ...moves.flatMap((move, index) => [at(move), moves.slice(0, index + 1).reduce(within, cwd)])];
  const placesOf = (word: string): (string | null)[] => {
    if (word.length >= LONGEST_PATH) return [null];
    const file = word.replace(/^[\w-]+=|^-\w(?=\/)/, '');
    return [...new Set((moves.includes(file) ? [cwd] : folders).map((folder) => within(folder, file)))].map(realPath);
  };
  const names = words
    .filter((_, index) => isRunnable[index])
    .map(nameOf)
    .filter((name) => !inShell || (name !== 'node' && !SHELLS.test(name)));
  const readsFile = !isShell && inShell && !given.some((word) => /^[-/]\w*c(ommand)?$/i.test(word));
  const isClient = names.some((name) => CLIENTS.test(name));
  const addresses = words.flatMap((word) => addressesIn(word, isClient));
  const besideGit = wordsOf(line.replace(GIT_QUERY, ''));
  // The cut may split a pair of quotes, so a path counts wherever it stands.
  const mayBeRun = (word: string): boolean =>
    nameOf(word) !== 'node' && (besideGit.includes(word) || /[\\/]/.test(word));
  return {
    programs: inShell ? [...names, 'a shell'] : names,
    executables: words
      .filter((word, index) => isRunnable[index] && (!inShell || mayBeRun(word)))
      .flatMap((word) => programFile(word, at, env) ?? []),
    variables: inShell ? [...given.join(' ').matchAll(/\$\{?(\w+)/g)].map(([, name]) => name!) : [],
    redirections: [...line.matchAll(/>\s*["']?([^\s"'&;|)]+)/g)].map(({ 1: file, index }) =>
      [...foldersEntered(line.slice(0, index), env), file!].reduce(within, cwd),
    ),
    addresses,
    words: [
      { text: '', place: realPath(cwd) },
      ...words.flatMap((text, index) => (isRun(index) ? [null] : placesOf(text)).map((place) => ({ text, place }))),
      ...folders.slice(1).map((folder) => ({ text: '', place: realPath(folder) })),
    ],
    isClient:
      isClient || (names.includes('git') && addresses.length > 0 && words.some((word) => GIT_CLIENTS.test(word))),
    runsScript:
      readsFile ||
      words.some((word, index) => (isRunnable[index] || follows(index, SHELLS)) && SCRIPTS.test(nameOf(word))),
    signalled: signalledBy(names, words),
  };
}

/** Not normalised, since `..` after a link leads to the parent of its target. */
function within(folder: string, file: string): string {
  return isAbsolute(file) ? file : folder + sep + file;
}

function foldersEntered(line: string, env: Environment): string[] {
  return [...line.matchAll(CD)].map(([, folder]) => folder?.replace(/^["']|["']$/g, '') ?? env.HOME ?? '.');
}

function foldersOfOptions(words: string[]): string[] {
  return words.flatMap((word, index) => {
    const option = FOLDER_OPTION.exec(word);
    return (option && (option[1] ?? words[index + 1])) ?? [];
  });
}

/** Under its permission model, Node may not read the guard. */
export function refusesPreload({ words }: Launch): boolean {
  return words.some((word) => /(^|\s)--(experimental-)?permission(\s|$)/.test(word));
}

function signalledBy(names: string[], words: string[]): number[] | null {
  const signallers = names.filter((name) => SIGNALLERS.test(name));
  if (signallers.length === 0) return [];
  const [, ids] = /(?:^|[ /])kill (?:-(?:s )?\w+ )?(?:-- )?((?:-?\d+ ?)+)$/.exec(words.join(' ')) ?? [];
  return signallers.length === 1 && ids ? ids.trim().split(' ').map(Number) : null;
}

function nameOf(program: string): string {
  return basename(program).replace(/\.(exe|cmd|bat|com)$/i, '');
}

function programFile(word: string, at: (file: string) => string, env: Environment): string | undefined {
  const folders = (env.PATH ?? env.Path ?? `/usr/bin${delimiter}/bin`).split(delimiter);
  const places = /[\\/]/.test(word) ? [at(word)] : folders.map((folder) => at(folder + sep + word));
  const endings = platform === 'win32' ? ['', '.exe', '.cmd', '.bat', '.com'] : [''];
  return places.flatMap((place) => endings.map((ending) => place + ending)).find(canRun);
}

export function canRun(file: string): boolean {
  return existsSync(file) && statSync(file).isFile() && (platform === 'win32' || (statSync(file).mode & 0o111) !== 0);
}

export function expand(line: string, env: Environment): string {
  return line
    .replace(/\$\{?(\w+)\}?/g, (whole, name: string) => env[name] ?? (/^\d/.test(name) ? whole : ''))
    .replace(/(?<=^|\s)~(?=\/|\s|$)/g, () => env.HOME ?? '~');
}

/** Quoted text counts whole, as a path with a space would, and word by word, as a nested command would. */
export function wordsOf(line: string): string[] {
  const quoted = [...line.matchAll(/"([^"]* [^"]*)"|'([^']* [^']*)'/g)].map(([, double, single]) => double ?? single!);
  return [...line.split(/[\s;&|()<>`"']+/).filter(Boolean), ...quoted];
}

/** A client also takes an address without its scheme. */
function addressesIn(word: string, isClient: boolean): Command['addresses'] {
  const [, sshHost] = /^[\w.-]+@([\w-]+(?:\.[\w-]+)*\.[a-z]+):/i.exec(word) ?? [];
  if (sshHost) return [{ host: sshHost, port: USUAL_PORTS.ssh! }];
  const [text] =
    /\b(?!file:)[a-z][a-z+]*:\/\/\S+/.exec(word) ??
    (isClient && /^(localhost|[\w-]+(\.[\w-]+)+):\d+(\/|$)/.test(word) ? [`http://${word}`] : []);
  if (!text || !URL.canParse(text)) return [];
  const { protocol, hostname, port } = new URL(text);
  return [{ host: hostname, port: Number(port) || (USUAL_PORTS[protocol.slice(0, -1)] ?? 0) }];
}
