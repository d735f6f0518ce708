import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { FRAMEWORK_VARIABLES, oneOf } from '../frameworks/conventions.js';
import { REDACTED } from '../model/shell.js';
import { CODE_FILE, findPrivateFiles, leavesOf, readText, settingsIn, type Setting } from './private-files.js';

/** What the environment and the private files around a project hold that no output may repeat. */
export interface Secrets {
  /** The private files that hold any setting. Absolute. */
  files: string[];
  values: string[];
  /** The names of the variables that the tests are given. */
  variables: Set<string>;
  /** The project's code. What is spelt out there is no secret, wherever else it is set. */
  publicText(): string;
  /** Also takes out parts of a secret, its usual encodings and its usual hashes. */
  redact(text: string): string;
}

/** Begins each file of suggested tests. Those quote what the code returned, so they prove nothing public. */
export const SUGGESTED_MARK = '// Suggested by test-architect.';

const SECRET_NAME =
  /token|secret|pass(w|phrase|\b)|credential|private|(api|access)key|\b(keys?|auth(orization)?|pwd?|pin|dsn|salt|cookie|jwt|pat)\b/;
const ABOUT_A_SECRET =
  / (ur[il]|host|port|ttl|timeout|name|type|path|file|dir|mode|enabled|length|size|prefix|header|rounds|days|ms|seconds|in)$/;
/** Describe the machine or the build. Messages quote them, and they unlock nothing. */
const SYSTEM_NAME = new RegExp(
  String.raw`^(npm_|pnpm_|yarn_|github_|runner_|ci_|xdg_|lc_|node_|${oneOf(FRAMEWORK_VARIABLES)}$|term|(ls_colors|lang|shell|user|logname|hostname|(old)?pwd|\w*path)$)`,
  'i',
);
const FLAG =
  /^(true|false|yes|no|on|off|null|none|undefined|test(ing)?|dev(elopment)?|prod(uction)?|staging|local(host)?|\d{1,2}|.?)$/i;
const ORDINARY_WORD = /^([A-Z]?[a-z]{1,15}\d{0,2}|\d{1,5}|[A-Z]{1,5}\d{0,2})$/;
const URL_PASSWORD = /:\/\/[^/\s:@]*:([^\s/]+)@|[?&;](?:\w*(?:token|key|secret|password|pwd))=([^&;\s]+)/gi;
const MAX_CODE_BYTES = 1_000_000;
/** Shorter runs of characters turn up by chance. */
const RUN = 8;
const SHORTEST = 4;
/** A longer value is found by its runs alone. */
const LONGEST_PASSWORD = 200;

const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}]+/gu) ?? [];
export const isOrdinary = (text: string): boolean => wordsOf(text).every((word) => ORDINARY_WORD.test(word));
/** One that exists, or a search path of such. */
const isPath = (value: string): boolean =>
  [[value], value.split(path.delimiter).filter(Boolean)].some(
    (places) => places.length > 0 && places.every((place) => path.isAbsolute(place) && fs.existsSync(place)),
  );

/** Whether a value only switches something on or says where something is. */
export const isPlainSetting = (value: string): boolean => FLAG.test(value) || isPath(value);

/** The positions where a text has this value, other than inside a longer word. */
export function placesOf(value: string, text: string): number[] {
  const places: number[] = [];
  for (let at = value ? text.indexOf(value) : -1; at >= 0; at = text.indexOf(value, at + value.length))
    if (!/[\p{L}\p{N}]/u.test(text.charAt(at - 1) + text.charAt(at + value.length))) places.push(at);
  return places;
}

/** A secret, and those parts of it that tell something. The host of a database address does not. */
function secretIn([name, value]: Setting): { whole: string; parts: string[] }[] {
  if (value.length < SHORTEST || isPlainSetting(value)) return [];
  const words = wordsOf(name.replace(/([a-z])([A-Z])/g, '$1 $2'))
    .join(' ')
    .toLowerCase();
  const isNamed = SECRET_NAME.test(words) && !ABOUT_A_SECRET.test(words);
  const passwords = [...value.matchAll(URL_PASSWORD)].map(([, inUser, inQuery]) => (inUser ?? inQuery)!);
  if (!isNamed && passwords.length === 0) {
    if (value.length < RUN || SYSTEM_NAME.test(name) || CODE_FILE.test(value) || isOrdinary(value)) return [];
    // A sentence is no secret, though it may quote one.
    if (/\s/.test(value))
      return value.split(/\s+/).flatMap((token) => (/\d|[A-Z]{6}/.test(token) ? secretIn([name, token]) : []));
  }
  const parts = value.includes('://')
    ? value.split(/[/:@?&=]/).filter((part) => !isOrdinary(part))
    : [value.replace(/-----[A-Z ]+-----/g, '')];
  const inner = [...passwords, ...passwords.map(percentDecoded)].flatMap((password) =>
    password === value ? [] : secretIn(['password', password]),
  );
  return [{ whole: value, parts }, ...inner];
}

function percentDecoded(text: string): string {
  return new URLSearchParams(`=${text}`).get('') ?? text;
}

/** A variable may hold a whole JSON document. */
export function unpacked([name, value]: Setting): Setting[] {
  try {
    return /^[{[]/.test(value) ? leavesOf(JSON.parse(value), name) : [[name, value]];
  } catch {
    return [[name, value]];
  }
}

function encodingsOf(secret: string): string[] {
  const bytes = Buffer.from(secret);
  const digests = ['md5', 'sha1', 'sha256', 'sha512'].map((hash) => createHash(hash).update(bytes).digest());
  // Base64 spells the same bytes in three ways, by what comes before them.
  const shifted = [0, 1, 2].map((skip) => bytes.subarray(skip));
  return [
    encodeURIComponent(bytes.toString()),
    ...[bytes, ...digests].map((each) => each.toString('hex')),
    ...[...shifted, ...digests].flatMap((each) => [each.toString('base64'), each.toString('base64url')]),
  ];
}

/** `ofScript` are the variables that the project's test script sets. */
export function findSecrets(dir: string, env: NodeJS.ProcessEnv = process.env, ofScript: Setting[] = []): Secrets {
  const { files, code } = findPrivateFiles(dir);
  const variables = [...(Object.entries(env) as Setting[]), ...ofScript];
  const named = variables.filter(([name]) =>
    /(CREDENTIALS?|(TOKEN|SECRET|PASSWORD|KEY|ENV|CONFIG)_?(FILE|PATH)|CONFIG)$/i.test(name),
  );
  const byFile = [...new Set([...files, ...named.map(([, file]) => path.resolve(dir, file))])]
    .filter((file) => !code.includes(file))
    .map((file) => ({ file, settings: settingsIn(file, readText(file)) }))
    .filter(({ settings }) => settings.length > 0);
  const found = [...variables, ...byFile.flatMap(({ settings }) => settings)].flatMap(unpacked).flatMap(secretIn);
  const secrets = [...new Map(found.map((secret) => [secret.whole, secret])).values()];
  let text: string | undefined;
  const publicText = (): string =>
    (text ??= code
      .map((file) => readText(file, MAX_CODE_BYTES))
      .filter((each) => !each.slice(0, 200).includes(SUGGESTED_MARK))
      .join('\n'));
  return {
    files: byFile.map(({ file }) => file),
    values: secrets.map(({ whole }) => whole),
    variables: new Set(variables.map(([name]) => name)),
    publicText,
    redact: redactor(secrets, publicText),
  };
}

/** Returns a function that gives the words of a text which the project's code does not have, and so came from elsewhere. */
export function unexplainedWords({ publicText }: Secrets): (text: string) => string[] {
  let vocabulary: Set<string> | undefined;
  return (text) => wordsOf(text).filter((word) => !(vocabulary ??= new Set(wordsOf(publicText()))).has(word));
}

/** The value as a word of its own, in any case, and with the backslashes that printing it as a string adds. */
function printedForms(value: string): RegExp {
  const letters = [...value.replaceAll('\\', '')].map((letter) => `\\u{${letter.codePointAt(0)!.toString(16)}}`);
  return new RegExp(String.raw`(?<![\p{L}\p{N}])${letters.join(String.raw`\\*`)}(?![\p{L}\p{N}])`, 'giu');
}

function redactor(secrets: ReturnType<typeof secretIn>, publicText: () => string): Secrets['redact'] {
  const runsOf = (text: string): string[] =>
    Array.from({ length: text.length - RUN + 1 }, (_, at) => text.slice(at, at + RUN).toLowerCase());
  const runs = new Set(
    secrets.flatMap(({ parts }) => parts.flatMap((part) => [part, ...encodingsOf(part)])).flatMap(runsOf),
  );
  const printed = secrets.flatMap(({ whole }) =>
    whole.length <= LONGEST_PASSWORD && /[^\\]/.test(whole) ? printedForms(whole) : [],
  );
  const known = new Map<string, boolean>();
  // Asked only after a match, so most reviews never read the code for this.
  const isPublic = (text: string): boolean =>
    known.get(text) ?? known.set(text, publicText().includes(text)).get(text)!;

  function spansIn(text: string): [start: number, end: number][] {
    const spans = printed.flatMap((pattern) =>
      [...text.matchAll(pattern)].map(({ 0: found, index }): [number, number] => [index, index + found.length]),
    );
    const cuts = [...text.matchAll(/…|\.\.\./g)].map(({ index }) => index);
    for (const { whole } of secrets) {
      for (const at of placesOf(whole, text)) spans.push([at, at + whole.length]);
      // An assertion cuts a long value short, so only its start is there.
      for (const cut of cuts) {
        let at = text.indexOf(whole.slice(0, SHORTEST - 1), cut - whole.length);
        while (at >= 0 && at < cut && !whole.startsWith(text.slice(at, cut)))
          at = text.indexOf(whole.slice(0, SHORTEST - 1), at + 1);
        if (at >= 0 && cut - at >= SHORTEST - 1) spans.push([at, cut]);
      }
    }
    const matches: [number, number][] = [];
    for (const [at, run] of runsOf(text).entries()) {
      if (!runs.has(run)) continue;
      if (matches.at(-1)?.[1] === at + RUN - 1) matches.at(-1)![1]++;
      else matches.push([at, at + RUN]);
    }
    // A secret may hold an everyday word, which is then no sign of it.
    const telling = matches.filter(([start, end]) => end - start >= 2 * RUN || !isOrdinary(text.slice(start, end)));
    return [...spans, ...telling].filter(([start, end]) => !isPublic(text.slice(start, end)));
  }

  return (text) => {
    if (secrets.length === 0) return text;
    let result = '';
    let done = 0;
    for (const [start, end] of spansIn(text).sort(([a], [b]) => a - b)) {
      if (start > done || result === '') result += text.slice(done, start) + REDACTED;
      done = Math.max(done, end);
    }
    return result + text.slice(done);
  };
}
