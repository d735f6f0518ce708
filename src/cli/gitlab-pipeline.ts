import { statSync } from 'node:fs';
import path from 'node:path';
import { parseDocument } from 'yaml';
import { isInside } from '../project/paths.js';
import { isRecord, readUserText } from '../project/user-files.js';

export const PIPELINE_FILE = '.gitlab-ci.yml';

/** What a job that joins the user's pipeline must fit. */
export interface GitLabPipeline {
  /** Their own jobs already run in merge request pipelines. */
  hasMergeRequestPipelines: boolean;
  /** Where to run when the stages lack `test`, since a job in an unknown stage makes the whole pipeline invalid. */
  stage: string | undefined;
  hasInclude: boolean;
}

type Settings = Record<string, unknown>;

const IS_MERGE_REQUEST =
  /\$CI_PIPELINE_SOURCE *(?:== *["']|=~ *\/[^/]*)merge_request|\$CI_MERGE_REQUEST_\w+\b(?! *(?:== *(?:null|["']{2})|!~|!= *["'][^"']))/;

const listOf = (value: unknown): unknown[] => [value ?? []].flat(10);

export function readGitLabPipeline(top: string): GitLabPipeline {
  const files = withLocalIncludes(top, PIPELINE_FILE, new Set());
  const stages = listOf(files.findLast((file) => 'stages' in file)?.stages).filter((name) => typeof name === 'string');
  return {
    hasMergeRequestPipelines: files.flatMap((file) => Object.values(file).filter(isRecord)).some(asksForMergeRequests),
    stage: stages.includes('test') ? undefined : stages.find((name) => name !== '.pre' && name !== '.post'),
    hasInclude: 'include' in (files.at(-1) ?? {}),
  };
}

/** In GitLab's order: a file comes after those that it includes, and overrides them. */
function withLocalIncludes(top: string, name: string, seen: Set<string>): Settings[] {
  const file = path.join(top, name);
  if (seen.has(file) || !isInside(top, file) || !statSync(file, { throwIfNoEntry: false })?.isFile()) return [];
  seen.add(file);
  const settings = settingsIn(readUserText(file));
  const included = listOf(settings.include)
    .map((entry) => (isRecord(entry) ? entry.local : entry))
    .filter((entry) => typeof entry === 'string');
  return [...included.flatMap((entry) => withLocalIncludes(top, entry, seen)), settings];
}

function settingsIn(text: string): Settings {
  try {
    // A header of inputs may come first, as a document of its own.
    const settings: unknown = parseDocument(text.split(/^---\s*$/m).at(-1)!).toJS({ maxAliasCount: -1 });
    return isRecord(settings) ? settings : {};
  } catch {
    // An alias without its anchor. GitLab will say so.
    return {};
  }
}

/** Of a job, a template of jobs or `workflow`. */
function asksForMergeRequests({ rules, only }: Settings): boolean {
  return (
    listOf(isRecord(only) ? only.refs : only).includes('merge_requests') ||
    listOf(rules).some((rule) => isRecord(rule) && rule.when !== 'never' && IS_MERGE_REQUEST.test(String(rule.if)))
  );
}
