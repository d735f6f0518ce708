// The parts of an offered command that repeat how the project's own script starts its framework.
import path from 'node:path';
import type { ShownLaunch, TestSetup } from '../model/project.js';
import { REDACTED, shellWord } from '../model/shell.js';
import type { ShownOrder } from './conventions.js';

/** Beyond this many tests, naming them is no shorter than running the file. */
const MOST_NAMED = 2;

/** Some of a command's files, from the folder of the launch that runs them. */
export interface Share {
  launch?: ShownLaunch;
  files: string[];
  /** As the framework names them. */
  projects: string[];
}

export function shareOut({ launches }: TestSetup, files: { file: string; project?: string }[]): Share[] {
  const shares = new Map<ShownLaunch | undefined, Share>();
  for (const { file, project } of files) {
    const launch =
      launches?.find(({ projects }) => projects.some(([name]) => name === project)) ??
      launches?.find((each) => each.files?.includes(file)) ??
      launches?.findLast(({ dir }) => file.startsWith(`${dir}/`)) ??
      launches?.[0];
    const share = shares.get(launch) ?? { launch, files: [], projects: [] };
    shares.set(launch, share);
    share.files.push(launch?.dir ? seenFrom(launch.dir, file) : file);
    const own = launch ? launch.projects.find(([name]) => name === project)?.[1] : project;
    if (own && !share.projects.includes(own)) share.projects.push(own);
  }
  return shares.size > 0 ? [...shares.values()] : [{ launch: launches?.[0], files: [], projects: [] }];
}

/** `direct` is the whole start of the framework, and `byScript` follows the name of a script. Both end with `rest`. */
interface CommandWords {
  variables?: string[];
  direct: string[];
  /** Absent when the framework takes no flags after a script's own arguments. */
  byScript?: string[];
  rest: string[];
}

export function launchCommand(
  { exec }: TestSetup,
  launch: ShownLaunch | undefined,
  { variables: own = [], direct, byScript, rest }: CommandWords,
): string {
  const variables = [...own, ...(launch?.variables ?? []).map(([name, value]) => `${name}=${shellWord(value)}`)];
  const start =
    launch?.script && byScript
      ? [scriptCommand(exec, launch.script), ...(exec === 'npx' ? ['--'] : []), ...byScript]
      : [...direct, ...(launch?.flags ?? []).map(shellWord)];
  const command = [...variables, ...start, ...rest].join(' ');
  return launch?.dir ? `(cd ${shellWord(launch.dir)} && ${command})` : command;
}

export function scriptCommand(exec: string, script: string): string {
  return `${exec === 'npx' ? 'npm' : exec.split(' ')[0]} run ${shellWord(script)}`;
}

export const fileWords = ({ files }: Share): string[] =>
  files.map((file) => shellWord(file.startsWith('-') ? `./${file}` : file));

export const configWords = ({ configFile }: TestSetup): string[] =>
  configFile ? ['--config', shellWord(configFile)] : [];

/** For a framework that has no shuffle: the variable and the flag that load ours. */
export function shuffleWords(
  { shuffler = '' }: TestSetup,
  { launch }: Share,
  { shuffleSeed }: Partial<ShownOrder> = {},
): { variables: string[]; flags: string[] } {
  if (shuffleSeed === undefined) return { variables: [], flags: [] };
  const module = shuffler.startsWith('.') ? `./${path.posix.relative(launch?.dir || '.', shuffler)}` : shuffler;
  return { variables: [`SHUFFLE_SEED=${shuffleSeed}`], flags: ['--require', shellWord(module)] };
}

/** The flag that selects an order's tests by a regular expression, unless it takes the whole file. */
export function selectingWords(flag: string, order: ShownOrder | undefined, patternOf = fullNamePattern): string[] {
  const { titles = [], tests = [] } = order ?? {};
  const named = tests.length <= MOST_NAMED ? tests.filter((index) => titles[index]) : [];
  const patterns = new Set(named.map((index) => patternOf(titles, index)));
  return patterns.size > 0 ? [flag, shellWord([...patterns].join('|'))] : [];
}

export function titlePattern(title: string): string {
  return title
    .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
    .replace(/\p{Cc}/gu, '[^]')
    .replaceAll(REDACTED, '.*');
}

/** Frameworks join the titles of a test's path differently, so the pattern leaves that open. */
function fullNamePattern(titles: string[][], index: number): string {
  const own = titles[index]!;
  const title = own.at(-1) ?? '';
  const isUnique = titles.every((other, position) => position === index || !other.join(' ').endsWith(title));
  const escaped = (isUnique ? [title] : own).map(titlePattern);
  return `${isUnique ? '' : '^ ?'}${escaped.join('[ >]+')}$`.replace(/^[-/]/, '[$&]');
}

/** A framework takes a part of a path for a filter, so one that is not below the folder loses its way there. */
function seenFrom(dir: string, file: string): string {
  return file.startsWith(`${dir}/`) ? file.slice(dir.length + 1) : file;
}

/** Options of an API as flags. Undefined when one has a value that no flag can take. */
export function flagsOf(options: [name: string, value: unknown][]): string[] | undefined {
  const pairs = options.flatMap(([name, value]) => [value].flat().map((each) => [name, each] as const));
  if (pairs.some(([, value]) => typeof value === 'object')) return undefined;
  return pairs.map(([name, value]) =>
    typeof value === 'boolean' ? `--${value ? '' : 'no-'}${name}` : `--${name}=${String(value)}`,
  );
}
