import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { attempt } from '../../model/attempt.js';
import { stableHash } from '../../model/stable-hash.js';
import { mayBeSpecial } from '../../model/special-files.js';
import { GIT_ARGUMENTS, gitEnvironment } from '../../project/git.js';
import type { Input } from '../../sandbox/inputs.js';
import { isPassedOn } from '../../sandbox/surroundings.js';

/** Tools expand `$NAME` in these from a copy of the variables, or a shell does. */
const EXPANDED = /^\.env|\.env$|^package\.json$/;
const GIT_STATE = [
  ['rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD'],
  ['for-each-ref'],
  ['ls-files', '--stage', '--full-name', ':/'],
  ['submodule', 'status', '--recursive'],
  ['config', '--list'],
  ['--version'],
];
const chunk = Buffer.allocUnsafe(2 ** 20);

/**
 * One hash of what all these inputs are now, so that no value is ever stored. Null when that
 * cannot be known. What is absent leaves no trace, so a test's randomly named files do not.
 */
export type StateOf = (inputs: Iterable<Input>) => string | null;

/** Looks at each input once. A file that was written after `sinceMs` may have been read before that, so its state is unknown. */
export function inputStates(root: string, sinceMs: number): StateOf {
  const states = new Map<Input, string | null>();
  const stateOf = (input: Input): string | null => {
    const kind = input.slice(0, input.indexOf(' '));
    const name = input.slice(kind.length + 1);
    if (kind === 'unseen') return null;
    if (kind === 'variable') return name in process.env ? `=${process.env[name]}` : '';
    if (kind === 'names') return Object.keys(process.env).filter(isPassedOn).sort().join();
    if (kind === 'git') return gitState(root);
    const file = path.resolve(root, name);
    const stats = attempt(() => mayBeSpecial(fs.statSync(file, { throwIfNoEntry: false })));
    if (!stats) return '';
    if (kind === 'list' && stats.isDirectory()) return `/${attempt(() => fs.readdirSync(file).sort().join('/'))}`;
    if (!stats.isFile()) return stats.isDirectory() ? 'folder' : 'special';
    if (stats.ctimeMs > sinceMs) return null;
    return kind === 'file' ? hashFile(file) : `${stats.size} ${stats.mode & 0o100}`;
  };
  return (inputs) => {
    const present: string[] = [];
    for (const input of [...inputs].sort()) {
      if (!states.has(input)) states.set(input, stateOf(input));
      const state = states.get(input)!;
      if (state === null) return null;
      if (state !== '') present.push(input, state);
    }
    return stableHash(present.join('\0'));
  };
}

/** Of a file of any size, with the variables that it names. Empty when it cannot be read. */
export function hashFile(file: string): string {
  const descriptor = attempt(() => fs.openSync(file, 'r'));
  if (descriptor === null) return '';
  const hash = createHash('sha1');
  const isExpanded = EXPANDED.test(path.basename(file)) && !file.includes('node_modules');
  for (let length; (length = attempt(() => fs.readSync(descriptor, chunk)));) {
    hash.update(chunk.subarray(0, length));
    for (const [, name] of isExpanded ? chunk.toString('utf8', 0, length).matchAll(/\$\{?(\w+)/g) : [])
      if (isPassedOn(name!)) hash.update(`\0${process.env[name!]}`);
  }
  fs.closeSync(descriptor);
  return hash.digest('base64');
}

function gitState(root: string): string {
  const env = { ...gitEnvironment(), GIT_LITERAL_PATHSPECS: '0' };
  const options = { cwd: root, env, encoding: 'utf8', maxBuffer: Infinity, windowsHide: true } as const;
  const variables = Object.entries(process.env).filter(([name]) => name.startsWith('GIT_') && isPassedOn(name));
  return stableHash(
    variables.sort().join(),
    ...GIT_STATE.map((args) => spawnSync('git', [...GIT_ARGUMENTS, ...args], options).stdout ?? ''),
  );
}
