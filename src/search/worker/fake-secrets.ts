import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import vm from 'node:vm';
import type { SuggestSupport } from '../../frameworks/suggest-support.js';
import { isInside } from '../../project/paths.js';
import { CODE_FILE, readText, settingsIn, type Setting } from '../../project/private-files.js';
import { isOrdinary, isPlainSetting, placesOf, unpacked } from '../../project/secrets.js';
import { homeFolders } from '../../sandbox/home.js';
import { isObject, isPlain } from './live-values.js';

/** What the search must not see. */
export interface Hidden {
  /** The private files, as they lie in the copy. */
  files: string[];
  secrets: string[];
  publicText: string;
  /** Holds the copy. A file that is read from anywhere else is private too. */
  scratch: string;
  /** Fakes differ in length too, unless the code has refused those. */
  keepsLength: boolean;
}

export interface FakeSecrets {
  on(): void;
  off(): void;
}

/** Node needs these as they are. */
const NEEDED = /^(NODE_(ENV|OPTIONS|PATH)|LC_\w+|LANG|TZ|PATH|SystemRoot)$/i;
/** The scheme of an address and the prefix of a well-known kind of key, which code often checks. */
const KIND = /^([a-z][a-z\d+]*:\/\/|([spr]k|gh[pousr]|xox[a-z]|whsec|npm)[_-]((live|test)_)?)?/;
const FILLERS = { letters: 'qzxj', hex: 'fbdc', digits: '3917' };
const TRACE = /qzx|zxj|xjq|fbdcf|39173/i;

/** Whether a text was made from a fake secret, as far as can be seen. Verification finds the rest. */
export const showsFakeSecret = (text: string): boolean => TRACE.test(text);

/** Has the punctuation of the value, so that it still parses, and none of its content. */
function fakeFor(value: string, keepsLength: boolean): string {
  const kind = KIND.exec(value)![0];
  const isHex = /^[\da-f-]{16,}$/i.test(value);
  const filled = value.slice(kind.length).replace(/\d+(\.\d+){3}|[\p{L}\p{N}]+/gu, (word) => {
    if (word.includes('.')) return '192.0.2.1';
    return ''.padEnd(word.length, isHex ? FILLERS.hex : /^\d+$/.test(word) ? FILLERS.digits : FILLERS.letters);
  });
  return kind + (keepsLength ? filled : filled.replace(/qzxj|fbdc/, '$&$&'));
}

/**
 * While on, the environment, private files and what a bundler has copied from them give made-up values. So nothing that the
 * search sees can be made from a secret, and a test that depends on one fails when it is verified with the real values.
 */
export function prepareFakeSecrets(
  global: typeof globalThis,
  { ownGlobal, ownVariable }: SuggestSupport,
  { files, secrets, publicText, scratch, keepsLength }: Hidden,
): FakeSecrets {
  const { env } = global.process ?? process;
  const privateFiles = new Set(files.map((file) => path.resolve(file)));
  const given = new Set<string>();
  const undo: (() => void)[] = [];
  let isOn = false;

  const known = new Map<string, boolean>();
  const isHidden = (value: string): boolean =>
    known.get(value) ??
    known
      .set(value, !isPlainSetting(value) && !given.has(value) && placesOf(value, publicText).length === 0)
      .get(value)!;
  const fake = (value: string): string => {
    const made = fakeFor(value, keepsLength);
    given.add(made);
    return made;
  };
  /** In a file, a value's line breaks and quotes are escaped, and what lies between them is not. */
  const piecesOf = (settings: Setting[]): string[] =>
    settings
      .flatMap(unpacked)
      .flatMap(([, value]) => value.split(/\\n|[\r\n"'\\]/))
      .filter((piece) => piece.length >= 3 && !piece.startsWith('-----') && isHidden(piece))
      .sort((a, b) => b.length - a.length);
  const swap = (text: string, pieces: string[]): string =>
    pieces.reduce((rest, piece) => {
      if (piece.length >= 12) return rest.replaceAll(piece, () => fake(piece));
      return placesOf(piece, rest).reduceRight(
        (whole, at) => whole.slice(0, at) + fake(piece) + whole.slice(at + piece.length),
        rest,
      );
    }, text);
  const secretPieces = piecesOf(secrets.map((secret) => ['', secret]));

  let isParsing = false;
  function inFile(file: string, text: string): string {
    if (!isOn || isParsing || file.includes('node_modules')) return text;
    const isUsers = !isInside(scratch, file) || isInside(homeFolders(scratch).home, file);
    const isForeign = isUsers && !CODE_FILE.test(file) && path.basename(file) !== 'package.json';
    if (!privateFiles.has(file) && !isForeign) return text;
    isParsing = true;
    const settings = settingsIn(file, readText(file));
    isParsing = false;
    return swap(text, piecesOf(settings));
  }
  const inContent = (target: unknown, content: unknown): unknown => {
    const file =
      typeof target === 'string'
        ? path.resolve(target)
        : String(target).startsWith('file:')
          ? fileURLToPath(String(target))
          : null;
    if (file === null || !isOn) return content;
    if (typeof content === 'string') return inFile(file, content);
    const text = String(content);
    const swapped = inFile(file, text);
    return swapped === text ? content : Buffer.from(swapped);
  };
  /** A bundler reads an imported file itself, and writes some of `define` into the code. */
  const inModule = ([code, ...rest]: unknown[]): unknown[] => {
    const { filename } = (rest.at(-1) ?? {}) as { filename?: string };
    if (!isOn || typeof code !== 'string' || !filename || filename.includes('node_modules')) return [code, ...rest];
    return [swap(inFile(path.resolve(filename.replace(/\?.*/, '')), code), secretPieces), ...rest];
  };

  type Call = (...args: unknown[]) => unknown;
  const wrap = (owner: object, name: string, call: (real: Call, args: unknown[]) => unknown): void =>
    void Reflect.set(
      owner,
      name,
      new Proxy(Reflect.get(owner, name) as Call, { apply: (real, _, args) => call(real, args) }),
    );
  wrap(fs, 'readFileSync', (read, args) => inContent(args[0], read(...args)));
  wrap(fs.promises, 'readFile', async (read, args) => inContent(args[0], await read(...args)));
  wrap(fs, 'readFile', (read, args) => {
    const done = args.at(-1) as Call;
    return read(...args.slice(0, -1), (error: unknown, content: unknown) =>
      done(error, error ? content : inContent(args[0], content)),
    );
  });
  // Node reads this file in native code.
  wrap(process, 'loadEnvFile', (load, args) => void (load(...args), isOn && inEnvironment()));
  for (const name of ['runInThisContext', 'runInContext']) wrap(vm, name, (run, args) => run(...inModule(args)));
  syncBuiltinESMExports();

  function replace(owner: object, key: string, value: unknown, made: unknown): void {
    if (made !== value && Reflect.set(owner, key, made))
      undo.push(() => Reflect.get(owner, key) === made && Reflect.set(owner, key, value));
  }
  const inValue = (value: string): string =>
    /^[{[]/.test(value) ? swap(value, piecesOf([['', value]])) : isHidden(value) ? fake(value) : value;
  function inEnvironment(): void {
    for (const [name, value = ''] of Object.entries(env))
      if (!NEEDED.test(name) && !ownVariable.test(name)) replace(env, name, value, inValue(value));
  }
  /** A bundler's `define` makes globals, and so do setup files of what they read. */
  function inGlobals(owner: object, keys: string[], depth = 0): void {
    for (const key of keys) {
      const value: unknown = Object.getOwnPropertyDescriptor(owner, key)?.value;
      if (typeof value === 'string' && (!isOrdinary(value) || secrets.includes(value)))
        replace(owner, key, value, inValue(value));
      else if (typeof value === 'number' && secrets.includes(String(value)))
        replace(owner, key, value, Number(inValue(String(value))));
      else if (
        isObject(value) &&
        (isPlain(value) || Array.isArray(value)) &&
        value !== global &&
        depth < 3 &&
        !ownGlobal.test(key)
      )
        inGlobals(value, Object.keys(value), depth + 1);
    }
  }

  return {
    on() {
      if (isOn) return;
      isOn = true;
      inEnvironment();
      inGlobals(global, Object.keys(global));
    },
    off() {
      isOn = false;
      for (const step of undo.splice(0)) step();
    },
  };
}
