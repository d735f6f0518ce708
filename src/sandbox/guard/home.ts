// A sandbox's home folder starts empty. Whatever code looks for there is brought in from the user's.
import fs from 'node:fs';
import path from 'node:path';
import { stableHash } from '../../model/stable-hash.js';
import { mayBeSpecial } from '../../model/special-files.js';
import { HOME_SHELVES, homeEntryOf, homeFolders, usersPlace } from '../home.js';
import type { Bounds } from '../bounds.js';
import { holds } from '../real-path.js';
import { canRun, expand, wordsOf, type Launch } from './command-line.js';
import { unobserved } from './spy.js';

// Taken before tests, or the guard itself, can replace them.
const { closeSync, copyFileSync, existsSync, lstatSync, mkdirSync, openSync } = fs;
const { readdirSync, readlinkSync, statSync, symlinkSync, unlinkSync } = fs;
const { execPath } = process;
const { delimiter, dirname, isAbsolute, join, relative, resolve, sep } = path;

/** Up to these sizes an entry is copied, so that no program can change the user's. A larger one is linked. */
const MOST_FILES = 1000;
const MOST_BYTES = 2 ** 26;
/** Programs find these by themselves, as they do any folder with `bin` or `shims` in it. */
const TOOL_HOMES =
  /^(\.(rustup|tool-versions|proto|conda)|ms-playwright|puppeteer|Cypress|mise|uv|fnm|node|pnpm|git|\.git(config|ignore).*)$/;

export interface HomeView {
  /** Before a path is looked at. */
  onPath(file: string): void;
  /** Before a path is changed: none of it may lead through a link to the user's files. */
  onChange(file: string): void;
  /** Before a program starts, whose reads cannot be seen. It may change what its arguments name. */
  onLaunch(launch: Launch): void;
}

export function viewHome(bounds: Bounds): HomeView {
  const { scratch, repository } = bounds;
  const { home, brought } = homeFolders(scratch);

  const bring = (entry: string): void => {
    const [from, to, mark] = [usersPlace(bounds, entry), join(home, entry), join(brought, stableHash(entry))];
    if (!existsSync(from) || holds(from, scratch) || holds(from, repository) || existsSync(mark)) return;
    // What a test removes stays away.
    closeSync(openSync(mark, 'w'));
    mkdirSync(dirname(to), { recursive: true });
    const files = smallTree(from, { files: MOST_FILES, bytes: MOST_BYTES });
    if (files === null) return symlinkSync(from, to, 'junction');
    for (const [file, kind] of files) {
      const place = join(to, relative(from, file));
      if (kind === 'folder') mkdirSync(place);
      else if (kind === 'file') copyFileSync(file, place, fs.constants.COPYFILE_EXCL);
      else symlinkSync(file, place, 'junction');
    }
  };
  /** Puts a copy of a file, or a folder of links, in place of a link to the user's. */
  const open = (place: string): void => {
    if (!lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink()) return;
    const from = readlinkSync(place);
    if (from !== usersPlace(bounds, relative(home, place))) return;
    unlinkSync(place);
    if (!statSync(from).isDirectory()) return copyFileSync(from, place);
    mkdirSync(place);
    for (const name of readdirSync(from)) symlinkSync(join(from, name), join(place, name), 'junction');
  };
  const onPath = (given: string): void => {
    const file = resolve(given);
    const entry = holds(home, file) ? homeEntryOf(relative(home, file)) : null;
    if (entry !== null) attempt(() => bring(entry));
  };
  const onChange = (given: string): void => {
    const file = resolve(given);
    if (!holds(home, file)) return;
    onPath(file);
    const names = relative(home, file).split(sep);
    for (let count = 1; count <= names.length; count++) attempt(() => open(join(home, ...names.slice(0, count))));
  };
  const bringTools = (shelf: string): void => {
    for (const name of attempt(() => readdirSync(usersPlace(bounds, shelf))) ?? []) {
      const hasPrograms = ['bin', 'shims'].some((inner) => existsSync(join(usersPlace(bounds, shelf), name, inner)));
      if (name === 'bin' || hasPrograms || TOOL_HOMES.test(name)) onPath(join(home, shelf, name));
    }
  };

  return {
    onPath,
    onChange,
    onLaunch({ words, env }) {
      const isNode = words[0] === execPath;
      if (!isNode) HOME_SHELVES.forEach(bringTools);
      for (const folder of env.PATH?.split(delimiter) ?? []) if (isAbsolute(folder)) onPath(folder);
      for (const word of [...words, ...wordsOf(expand(words.join(' '), env))].filter((each) => each.includes(home))) {
        const file = word.slice(word.indexOf(home));
        onPath(file);
        if (!isNode && !attempt(() => canRun(file))) onChange(file);
      }
    },
  };
}

/** Outermost first, or null when it is over the limits. Large programs are linked, and so is what the user has linked. */
function smallTree(
  file: string,
  left: { files: number; bytes: number },
  isTop = true,
): [string, 'folder' | 'file' | 'link'][] | null {
  const stats = mayBeSpecial(isTop ? statSync(file) : lstatSync(file));
  if (--left.files < 0) return null;
  if (stats.isSymbolicLink() || (stats.isFile() && stats.mode & 0o111 && stats.size > 2 ** 20)) return [[file, 'link']];
  if (stats.isFile()) return (left.bytes -= stats.size) < 0 ? null : [[file, 'file']];
  if (!stats.isDirectory()) return [];
  const found: ReturnType<typeof smallTree> = [[file, 'folder']];
  for (const name of readdirSync(file)) {
    const inner = smallTree(join(file, name), left, false);
    if (inner === null) return null;
    found.push(...inner);
  }
  return found;
}

/** The user's home may hold what cannot be read, and another process may have been quicker. */
function attempt<T>(act: () => T): T | undefined {
  let result: T | undefined;
  try {
    unobserved(() => (result = act()))();
  } catch {
    // It stays absent.
  }
  return result;
}
