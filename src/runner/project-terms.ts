import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { isInside, projectPath } from '../project/paths.js';
import type { Places, WorkerResult } from './protocol.js';
import type { TrialError } from './runner.js';

/** Takes the copy's path out of a message, so that it reads the same on every run and names the user's files. */
export function withoutCopyPath(text: string, { dir, scratch }: Places): string {
  const forms = (folder: string): string[] => [pathToFileURL(folder).href, folder, folder.split(path.sep).join('/')];
  const relative = forms(dir).reduce((rest, form) => rest.replaceAll(`${form}/`, '').replaceAll(`${form}\\`, '').replaceAll(form, '.'), text);
  return forms(scratch).reduce((rest, form) => rest.replaceAll(form, '<copy>'), relative);
}

export function inProjectTerms(result: WorkerResult, places: Places): WorkerResult {
  const clean = (error: TrialError): TrialError => ({
    ...error,
    message: withoutCopyPath(error.message, places),
    stack: error.stack && withoutCopyPath(error.stack, places),
  });
  const own = (ids: string[]): string[] => {
    const files = ids.map((id) => id.replace(/^mock:/, '').replace(/\?.*/, '')).filter((file) => path.isAbsolute(file) && isInside(places.dir, file));
    return [...new Set(files.map((file) => projectPath(places.dir, file)))].filter((file) => !file.includes('node_modules/')).sort();
  };
  const importedAsText = result.modules?.filter((id) => /[?&]raw\b/.test(id)) ?? [];
  for (const test of result.tests) test.error &&= clean(test.error);
  return {
    ...result,
    errors: result.errors.map(clean),
    modules: result.modules && own(result.modules),
    readFiles: result.readFiles && own([...result.readFiles, ...importedAsText]),
  };
}
