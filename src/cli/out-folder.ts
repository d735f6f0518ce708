import { existsSync, mkdtempSync, readdirSync, realpathSync, rmdirSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../model/user-error.js';
import { isCode } from '../project/layout/names.js';
import { foldersUpFrom } from '../project/paths.js';
import { explainWriteFailure } from '../project/user-files.js';

/** The real path of the report folder, once it is known that reports can go there without harm. It creates nothing. */
export function checkOutFolder(root: string, flag: string | undefined): string {
  const wanted = flag === undefined ? path.join(root, 'reports', 'test-architect') : path.resolve(flag);
  const existing = foldersUpFrom(wanted).find((dir) => existsSync(dir)) ?? wanted;
  try {
    rmdirSync(mkdtempSync(path.join(existing, '.test-architect-')));
  } catch (error) {
    throw explainWriteFailure(error, `reports to ${wanted}`);
  }
  const out = path.join(realpathSync.native(existing), path.relative(existing, wanted));
  const entries = existing === wanted ? readdirSync(out) : [];
  // The folder is left out of the review, and the scorecard is called index.html.
  const isUsers = (entry: string): boolean =>
    entry === 'index.html' || (out.startsWith(root + path.sep) && isCode(entry));
  const inTheWay = out === root ? 'the project' : !entries.includes('report.json') && entries.find(isUsers);
  if (inTheWay)
    throw new UserError(
      `${wanted} holds ${inTheWay}, so it cannot be the report folder.`,
      'Give --out a folder of its own.',
    );
  return out;
}
