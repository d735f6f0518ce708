import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { isInside, projectPath } from '../project/paths.js';
import type { Places, WorkerResult } from './protocol.js';
import type { TrialError } from './runner.js';

/** What follows `packages/money` in the path of its neighbour `packages/money-format`. */
const MORE_OF_A_NAME = /^\.?[\p{L}\p{N}_-]/u;

/** Takes the copy's path out of a message, so that it reads the same on every run and names the user's files. */
export function withoutCopyPath(text: string, { dir, scratch }: Places): string {
  const forms = (folder: string): string[] => [pathToFileURL(folder).href, folder, folder.split(path.sep).join('/')];
  const asDot = (form: string, at: number, whole: string): string => (MORE_OF_A_NAME.test(whole.slice(at + form.length)) ? form : '.');
  const relative = forms(dir).reduce((rest, form) => rest.replaceAll(`${form}/`, '').replaceAll(`${form}\\`, '').replaceAll(form, asDot), text);
  return forms(scratch).reduce((rest, form) => rest.replaceAll(form, '<copy>'), relative);
}

/** The project paths of those files that are the project's own. */
export function projectFiles(files: string[], dir: string): string[] {
  const own = files.filter((file) => path.isAbsolute(file) && isInside(dir, file)).map((file) => projectPath(dir, file));
  return [...new Set(own)].filter((file) => !file.includes('node_modules/')).sort();
}

export function inProjectTerms(result: WorkerResult, places: Places): WorkerResult {
  const clean = (error: TrialError): TrialError => ({
    ...error,
    message: withoutCopyPath(error.message, places),
    stack: error.stack && withoutCopyPath(error.stack, places),
  });
  const own = (ids: string[]): string[] => projectFiles(ids.map((id) => id.replace(/^mock:/, '').replace(/\?.*/, '')), places.dir);
  const importedAsText = result.modules?.filter((id) => /[?&]raw\b/.test(id)) ?? [];
  for (const test of result.tests) test.error &&= clean(test.error);
  return {
    ...result,
    errors: result.errors.map(clean),
    modules: result.modules && own(result.modules),
    readFiles: result.readFiles && own([...result.readFiles, ...importedAsText]),
  };
}
