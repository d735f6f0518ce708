import { existsSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../model/user-error.js';
import { currentCommit, git, repositoryPrefix } from '../../project/git.js';
import { projectPath } from '../../project/paths.js';
import { readDiff, type Diff } from '../../review/change/diff.js';
import { readEvidence, type EvidenceRow } from '../evidence/read-evidence.js';
import type { AuditOptions } from '../options.js';
import { readText } from '../read-text.js';
import { EVIDENCE_FILE, ownFolders, SDD_FOLDER, slugFolder, slugsWith } from '../sdd-folder.js';
import { listed } from '../words.js';
import { readSpec, type Behaviour } from './read-spec.js';

export interface AuditInputs {
  evidenceFile: string;
  /** Null when there is no such file. */
  rows: EvidenceRow[] | null;
  spec: { file: string; behaviours: Behaviour[] } | null;
  /** Without `since`, the uncommitted changes; null outside a repository. */
  diff: Diff | null;
}

/** From the current folder, then from the project's. */
const locate = (root: string, given: string): string =>
  [path.resolve(given), path.resolve(root, given)].find((file) => existsSync(file)) ?? path.resolve(given);

function shownAs(root: string, file: string): string {
  return projectPath(root, file).startsWith('../') ? file : projectPath(root, file);
}

function evidenceOfSlug(root: string, slug: string | undefined): string {
  const slugs = slug === undefined ? slugsWith(root, EVIDENCE_FILE) : [slug];
  if (slugs.length > 1)
    throw new UserError(`Several slugs have evidence: ${listed(slugs, 10)}.`, 'Choose one with --slug.');
  return path.join(
    slugs[0] === undefined ? path.join(root, SDD_FOLDER, '<slug>') : slugFolder(root, slugs[0]),
    EVIDENCE_FILE,
  );
}

async function isIgnored(root: string): Promise<boolean> {
  if ((await repositoryPrefix(root)) === '') return false;
  // Asked from inside, git would apply the folder's own `*` to it. `check-ignore` refuses literal pathspecs.
  return (
    await git(path.dirname(root), ['--no-literal-pathspecs', 'check-ignore', '--quiet', `./${path.basename(root)}`])
  ).ok;
}

async function changeOf(root: string, since: string | undefined): Promise<Diff | null> {
  if (since === undefined && ((await currentCommit(root)) === null || (await isIgnored(root)))) return null;
  return readDiff({ root, ref: since ?? 'HEAD', omit: ownFolders(root) });
}

/** Everything that can be refused is read before any test runs. A slug without evidence is a finding; a wrong path is an error. */
export async function readInputs(root: string, { evidence, slug, spec, since }: AuditOptions): Promise<AuditInputs> {
  const file = evidence === undefined ? evidenceOfSlug(root, slug) : locate(root, evidence);
  const specFile = spec === undefined ? null : locate(root, spec);
  return {
    evidenceFile: shownAs(root, file),
    rows: evidence !== undefined || existsSync(file) ? readEvidence(readText(file, 'evidence file')) : null,
    spec:
      specFile === null
        ? null
        : { file: shownAs(root, specFile), behaviours: readSpec(readText(specFile, 'spec'), specFile) },
    diff: await changeOf(root, since),
  };
}
