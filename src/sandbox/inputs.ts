import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { DisposableCopy } from '../project/copy/disposable-copy.js';
import { onDisk } from '../project/copy/plug-and-play.js';
import { foldersUpFrom, isInside, projectPath } from '../project/paths.js';
import { guardFiles, type LoggedInput } from './bounds.js';
import { homeEntryOf, homeFolders, movedShelves, usersPlace } from './home.js';
import { withoutSecrets } from './project-terms.js';
import { isPassedOn, type Places } from './surroundings.js';

/**
 * Something that a run read, by name alone.
 * - `file` is a file's content, `entry` its presence and size, and `list` the names in a folder. Paths start from the project.
 * - `variable` is the value of one, and `names` the list of them all.
 * - `git` is the state of the repository, and `unseen` whatever a service, a program or an add-on may have read.
 */
export type Input = `${'file' | 'entry' | 'list' | 'variable' | 'names' | 'git' | 'unseen'} ${string}`;

export const UNSEEN: Input = 'unseen ';

/** What the runs in some copies have read, beyond the files that the cache hashes in any case. */
export interface Inputs {
  /** What the first run of each test file read. */
  byTestFile: Map<string, Set<Input>>;
  /** Packages, what the host and the set-up read, and what only a later run of a file did. It only grows. */
  shared: Set<Input>;
}

export function noInputs(): Inputs {
  return { byTestFile: new Map(), shared: new Set() };
}

export function allInputs({ byTestFile, shared }: Inputs): Input[] {
  return [...new Set([shared, ...byTestFile.values()].flatMap((inputs) => [...inputs]))];
}

const SYSTEM = /^\/(dev|proc|sys)(\/|$)/;
const MODULE = /\.([cm]?[jt]sx?|json|node)$/;
/** Vite has made this from packages that it read in native code. */
const PREBUNDLED = /[\\/]\.vite[\\/](.+[\\/])?deps\w*[\\/].+\.js$/;
const isInPackage = (name: string): boolean => /node_modules\/|\/cache\/[^/]+\.zip$/.test(name);

/** Returns a function that adds what the guards have logged since to `inputs`, as read by a test file or by the set-up. */
export function followInputs(
  copy: DisposableCopy,
  places: Places,
  root: string,
  inputs: Inputs,
): (testFile?: string) => void {
  const log = guardFiles(copy.scratch).inputs;
  const known = new Map<string, { isFirst: boolean; found: Input[] }>();
  let position = 0;

  const { home } = homeFolders(copy.scratch);
  const users = { home: os.homedir(), movedShelves: movedShelves() };
  const sourceOf: DisposableCopy['sourceOf'] = (file, kind) => {
    const inHome = path.relative(home, file);
    if (isInside(home, file)) return homeEntryOf(inHome) === null ? null : usersPlace(users, inHome);
    if (isInside(path.dirname(copy.temp), file) || isInside(copy.scratch, file)) return copy.sourceOf(file, kind);
    return file;
  };
  const ofPath = (kind: 'file' | 'entry' | 'list', file: string): Input[] => {
    const original = sourceOf(onDisk(file), kind);
    if (original === null || SYSTEM.test(original)) return [];
    if (original !== file && original.split(path.sep).includes('.git')) return ['git '];
    const name = isInside(copy.top, original) ? projectPath(root, original) : original.split(path.sep).join('/');
    // The cache stores these names, and one can be made from a secret.
    return [isInPackage(name) || withoutSecrets(name, places) === name ? `${kind} ${name}` : UNSEEN];
  };
  const inputsOf = ([isFirst, kind, name]: LoggedInput): Input[] => {
    if (kind === 'variable') return isPassedOn(name) ? [`variable ${name}`] : [];
    if (kind === 'names' || kind === 'git' || kind === 'unseen') return [`${kind} `];
    // The framework looks for its tests in every folder, which must not make each log an input.
    if (kind === 'scan') return isInside(copy.scratch, name) ? [] : ofPath('list', name);
    if (kind !== 'file') return ofPath(kind, name);
    if (PREBUNDLED.test(name)) return [UNSEEN];
    const folder = path.dirname(name);
    // Node reads manifests in native code.
    const manifests = MODULE.test(name) ? foldersUpFrom(folder).map((dir) => path.join(dir, 'package.json')) : [];
    return [
      ...[name, ...manifests].flatMap((file) => ofPath('file', file)),
      ...(isFirst && copy.isLoose(folder) ? ofPath('list', folder) : []),
    ];
  };
  const newLines = (): string[] => {
    const bytes = Buffer.alloc(fs.statSync(log).size - position);
    if (bytes.length === 0) return [];
    const descriptor = fs.openSync(log, 'r');
    fs.readSync(descriptor, bytes, 0, bytes.length, position);
    fs.closeSync(descriptor);
    const end = bytes.lastIndexOf('\n') + 1;
    position += end;
    return bytes.toString('utf8', 0, end).split('\n').slice(0, -1);
  };

  return (testFile) => {
    const { byTestFile, shared } = inputs;
    const first = testFile === undefined || byTestFile.has(testFile) ? undefined : new Set<Input>();
    if (first) byTestFile.set(testFile!, first);
    // Several files may have run together since the last trial.
    const owners = testFile === undefined ? [...byTestFile.values()] : [byTestFile.get(testFile)!];
    for (const line of new Set(newLines())) {
      if (!known.has(line)) {
        const logged = JSON.parse(line) as LoggedInput;
        // The line itself is a slice of all that was read with it, and would keep that in memory.
        known.set(JSON.stringify(logged), { isFirst: logged[0], found: inputsOf(logged) });
      }
      const { isFirst, found } = known.get(line)!;
      for (const input of found) {
        // A host reads a module once for all files, and a warm worker keeps its packages.
        if (isFirst || isInPackage(input)) shared.add(input);
        else if (!shared.has(input) && !owners.some((own) => own.has(input))) (first ?? shared).add(input);
      }
    }
  };
}
