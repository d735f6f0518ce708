import { existsSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../model/user-error.js';
import { currentCommit, git, repositoryPrefix } from '../../project/git.js';
import { projectPath } from '../../project/paths.js';
import { readDiff, type Diff } from '../../review/change/diff.js';
import { readEvidence, type EvidenceRow } from '../evidence/read-evidence.js';
import type { AuditOptions } from '../options.js';
import { readPlan } from '../plan/read-plan.js';
import { readText } from '../read-text.js';
import { EVIDENCE_FILE, ownFolders, SDD_FOLDER, slugFolder, slugsWith } from '../sdd-folder.js';
import { fold, listed } from '../words.js';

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

/** A requirement or feature, with the scenarios that the spec gives it. */
export interface Behaviour {
  name: string;
  scenarios: string[];
}

const SCENARIO =
  /^(?:scenario(?: outline| template)?|escenario|esquema del escenario|example|ejemplo)(?: ?#?[\w.-]{0,12}\d[\w.-]{0,12})? ?(?:[:.—–]|- )\s*(\S.*)/i;
const BEHAVIOUR =
  /^(?:requirement|feature|rule|behaviou?r|task|requisito|caracter[ií]stica|funcionalidad|regla|tarea)\b ?:?\s*(\S.*)/i;
const LIST_TITLE = /^(?:(?:test |acceptance )?(?:scenarios|criteria)|escenarios|criterios de aceptacion):?$/;
const STEP = /^(?:given|when|then|and|but|dado|cuando|entonces|y|pero)\b/i;

interface Line {
  text: string;
  kind: 'heading' | 'item' | 'text';
}

function readLine(raw: string): Line {
  const kind = /^\s{0,3}#/.test(raw) ? 'heading' : /^ ?(?:[-*+]|\d+[.)])\s/.test(raw) ? 'item' : 'text';
  const text = raw
    .slice(0, 1000)
    .replace(/^\s*(?:#+|[-*+]\s|\d+[.)]\s)\s*(?:\[[ xX]\])?/, '')
    .replace(/\*\*|`/g, '')
    .replace(/\s+/g, ' ')
    .trim();
  return { text, kind };
}

function fromText(spec: string): Behaviour[] {
  const lines = spec.split(/\r\n|\r|\n/).map(readLine);
  const isLabelled = lines.some(({ text }) => SCENARIO.test(text));
  const hasListTitles = lines.some(({ text }) => LIST_TITLE.test(fold(text)));
  const behaviours: Behaviour[] = [{ name: '', scenarios: [] }];
  // With no "Scenario:" labels, the items of a list are the scenarios.
  let inList = !hasListTitles;
  for (const { text, kind } of lines) {
    const scenario = SCENARIO.exec(text)?.[1];
    const current = behaviours.at(-1)!;
    if (scenario) current.scenarios.push(scenario);
    else if (LIST_TITLE.test(fold(text))) inList = true;
    else if (kind === 'heading' || (kind === 'text' && /^\S+ ?:/.test(text) && BEHAVIOUR.test(text))) {
      behaviours.push({ name: BEHAVIOUR.exec(text)?.[1] ?? text, scenarios: [] });
      inList = !hasListTitles;
    } else if (kind === 'item' && inList && !isLabelled && text !== '' && !STEP.test(text))
      current.scenarios.push(text);
  }
  return behaviours;
}

function fromPlan(json: string): Behaviour[] {
  const domains = new Map<string, Behaviour>();
  for (const { domainId, id, title } of readPlan(json)) {
    if (!domains.has(domainId)) domains.set(domainId, { name: domainId, scenarios: [] });
    domains.get(domainId)!.scenarios.push(title ?? id);
  }
  return [...domains.values()];
}

/** Reads Markdown, Gherkin or a plan as `tdd plan` takes it. */
export function readSpec(spec: string, file: string): Behaviour[] {
  const behaviours = (spec.trimStart().startsWith('{') ? fromPlan(spec) : fromText(spec)).filter(
    ({ scenarios }) => scenarios.length > 0,
  );
  if (behaviours.length > 0) return behaviours;
  throw new UserError(
    `The spec ${file} names no scenario.`,
    'Write each as "Scenario: <title>", or as an item of a list, under a heading that names the behaviour.',
  );
}
