import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { isInside, projectPath } from '../project/paths.js';
import type { Setting } from '../project/private-files.js';
import { findSecrets, type Secrets } from '../project/secrets.js';
import type { Act } from './acts.js';
import type { Places } from './surroundings.js';

/** What follows `packages/money` in the path of its neighbour `packages/money-format`. */
const MORE_OF_A_NAME = /^\.?[\p{L}\p{N}_-]/u;

const redactors = new WeakMap<Places, Secrets['redact']>();

/** From now on the secrets among these variables go too. Every trial repeats the titles of its file, so each text is looked at once. */
export function hideSecrets(places: Places, variables: Setting[]): void {
  let secrets: Secrets | undefined;
  const known = new Map<string, string>();
  const redact = (text: string): string => (secrets ??= findSecrets(places.dir, process.env, variables)).redact(text);
  redactors.set(places, (text) => known.get(text) ?? known.set(text, redact(text)).get(text)!);
}

export function withoutSecrets(text: string, places: Places): string {
  if (!redactors.has(places)) hideSecrets(places, []);
  return redactors.get(places)!(text);
}

/**
 * Takes the copy's path out of a message, so that it reads the same on every run and names the user's files.
 * All text from running code passes here on its way to a report or the cache, so secrets go too.
 */
export function withoutCopyPath(text: string, places: Places): string {
  const { dir, scratch } = places;
  const forms = (folder: string): string[] => [pathToFileURL(folder).href, folder, folder.split(path.sep).join('/')];
  const asDot = (form: string, at: number, whole: string): string =>
    MORE_OF_A_NAME.test(whole.slice(at + form.length)) ? form : '.';
  const relative = forms(dir).reduce(
    (rest, form) => rest.replaceAll(`${form}/`, '').replaceAll(`${form}\\`, '').replaceAll(form, asDot),
    text,
  );
  return withoutSecrets(
    forms(scratch).reduce(
      (rest, form) => rest.replaceAll(form, '<copy>'),
      relative.replaceAll(places.temp, '<copy>/tmp'),
    ),
    places,
  );
}

/** A file's name can be made from a secret. A host is left as it is, since the user has to be told which one to allow. */
export function tellableAct(act: Act, places: Places): Act {
  return act.kind === 'write'
    ? { ...act, target: withoutSecrets(act.target, places), entry: act.entry && withoutSecrets(act.entry, places) }
    : act;
}

/** The project paths of those files that are the project's own. */
export function projectFiles(files: string[], dir: string): string[] {
  const own = files
    .filter((file) => path.isAbsolute(file) && isInside(dir, file))
    .map((file) => projectPath(dir, file));
  return [...new Set(own)].filter((file) => !file.includes('node_modules/')).sort();
}
