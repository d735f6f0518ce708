import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import { URL } from 'node:url';
import { realPath } from '../sandbox/real-path.js';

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
const USUAL_PORTS: Record<string, number> = { http: 80, ws: 80, https: 443, wss: 443, ftp: 21, ssh: 22, postgres: 5432, postgresql: 5432, mysql: 3306, redis: 6379, mongodb: 27017 };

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
  redirections: string[];
  addresses: { host: string; port: number }[];
  /** The working folder, then each word with the place that it would name as a path. What is run names none. */
  words: { text: string; place: string | null }[];
  /** It signals or runs a script, so its paths do not show all that it could harm. */
  isOpaque: boolean;
}

/** Null for Node, which guards itself, and for a program that is not there, which fails by itself. */
export function readCommand({ words: given, isShell, cwd, env }: Launch): Command | null {
  const at = (file: string): string => (isAbsolute(file) ? file : cwd + sep + file);
  const [first = ''] = given;
  const isNode = (nameOf(first) === 'node' || first === execPath) && !given.includes('--run');
  if (!isShell && (isNode || !isProgram(first, at, env))) return null;

  const inShell = isShell || SHELLS.test(nameOf(first));
  const line = inShell ? expand(given.join(' '), env) : '';
  const words = inShell ? wordsOf(line) : given;
  const mayRunAny = inShell || LAUNCHERS.test(nameOf(first));
  const isRunnable = words.map((word, index) => (index === 0 || mayRunAny) && word.length < LONGEST_PATH && (SIGNALLERS.test(word) || isProgram(word, at, env)));
  const follows = (index: number, names: RegExp): boolean => names.test(nameOf(words[index - 1] ?? ''));
  const isRun = (index: number): boolean => index === 0 || follows(index, /^node$/) || (isRunnable[index]! && words[index - 1] === '-c');
  const placeOf = (word: string): string | null => (word.length < LONGEST_PATH ? realPath(at(word.replace(/^[\w-]+=|^-\w(?=\/)/, ''))) : null);
  const names = words.filter((_, index) => isRunnable[index]).map(nameOf).filter((name) => !inShell || (name !== 'node' && !SHELLS.test(name)));
  const readsFile = !isShell && inShell && !given.some((word) => /^[-/]\w*c(ommand)?$/i.test(word));
  return {
    programs: inShell ? [...names, 'a shell'] : names,
    redirections: [...line.matchAll(/>\s*["']?([^\s"'&;|)]+)/g)].map(([, file]) => at(file!)),
    addresses: words.flatMap(urlsIn).map(({ protocol, hostname, port }) => ({ host: hostname, port: Number(port) || (USUAL_PORTS[protocol.slice(0, -1)] ?? 0) })),
    words: [{ text: '', place: realPath(cwd) }, ...words.map((text, index) => ({ text, place: isRun(index) ? null : placeOf(text) }))],
    isOpaque: readsFile || words.some((word, index) => (isRunnable[index] || follows(index, SHELLS)) && (SIGNALLERS.test(nameOf(word)) || SCRIPTS.test(nameOf(word)))),
  };
}

function nameOf(program: string): string {
  return basename(program).replace(/\.(exe|cmd|bat|com)$/i, '');
}

function isProgram(word: string, at: (file: string) => string, env: Environment): boolean {
  const folders = (env.PATH ?? env.Path ?? `/usr/bin${delimiter}/bin`).split(delimiter);
  const places = /[\\/]/.test(word) ? [at(word)] : folders.map((folder) => at(folder + sep + word));
  const endings = platform === 'win32' ? ['', '.exe', '.cmd', '.bat', '.com'] : [''];
  const canRun = (file: string): boolean => existsSync(file) && statSync(file).isFile() && (platform === 'win32' || (statSync(file).mode & 0o111) !== 0);
  return places.some((place) => endings.some((ending) => canRun(place + ending)));
}

function expand(line: string, env: Environment): string {
  return line.replace(/\$\{?(\w+)\}?/g, (whole, name: string) => env[name] ?? (/^\d/.test(name) ? whole : '')).replace(/(?<=^|\s)~(?=\/|\s|$)/g, () => env.HOME ?? '~');
}

/** Quoted text counts whole, as a path with a space would, and word by word, as a nested command would. */
function wordsOf(line: string): string[] {
  const quoted = [...line.matchAll(/"([^"]* [^"]*)"|'([^']* [^']*)'/g)].map(([, double, single]) => double ?? single!);
  return [...line.split(/[\s;&|()<>`"']+/).filter(Boolean), ...quoted];
}

function urlsIn(word: string): URL[] {
  const [url] = /\b(?!file:)[a-z][a-z+]*:\/\/\S+/.exec(word) ?? [];
  return url && URL.canParse(url) ? [new URL(url)] : [];
}
