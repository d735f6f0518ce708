import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Issue } from '../model/review.js';
import { UserError } from '../model/user-error.js';
import { byText } from './paths.js';
import { isRecord, parseUserJson, readUserText, writeAtomically } from './user-files.js';

export const BASELINE_FILE = 'test-architect.baseline.json';
const VERSION = 1;
const REWRITE = 'Restore it from git, or delete it and run `test-architect baseline`.';

/** The issue ids that the project accepts as known debt; null without a baseline file. */
export function readBaseline(root: string): string[] | null {
  const file = path.join(root, BASELINE_FILE);
  return existsSync(file) ? parseBaseline(readUserText(file)) : null;
}

export function parseBaseline(text: string): string[] {
  if (/^<{7} /m.test(text))
    throw new UserError(`${BASELINE_FILE} holds an unresolved merge conflict.`, `Resolve it. ${REWRITE}`);
  const content = parseUserJson(text, BASELINE_FILE, REWRITE);
  if (isRecord(content) && Number(content.version) > VERSION) {
    throw new UserError(
      `${BASELINE_FILE} has version ${Number(content.version)}, and this test-architect reads version ${VERSION}.`,
      'Update test-architect.',
    );
  }
  if (!isRecord(content) || Number(content.version) !== VERSION || !Array.isArray(content.findings)) {
    throw new UserError(
      `${BASELINE_FILE} is not a baseline: it needs "version": ${VERSION} and a list of "findings".`,
      REWRITE,
    );
  }
  const ids = content.findings.map((finding: unknown, index) => {
    if (isRecord(finding) && typeof finding.id === 'string' && finding.id.trim() !== '') return finding.id.trim();
    throw new UserError(`Finding ${index + 1} of ${BASELINE_FILE} has no "id".`, REWRITE);
  });
  return [...new Set(ids)];
}

/** The scoring version that wrote the project's baseline; undefined without one. */
export function readBaselineScoring(root: string): number | undefined {
  const file = path.join(root, BASELINE_FILE);
  return existsSync(file) ? scoringOfBaseline(readUserText(file)) : undefined;
}

/** The first scoring version wrote no number. */
export function scoringOfBaseline(text: string): number {
  const content = parseUserJson(text, BASELINE_FILE, REWRITE);
  const version = (isRecord(content) ? content.scoring_version : undefined) ?? 1;
  if (typeof version === 'number' && Number.isInteger(version) && version >= 1) return version;
  throw new UserError(`The "scoring_version" of ${BASELINE_FILE} is not a whole number from 1 up.`, REWRITE);
}

/** One finding a line, sorted and without line numbers, so that a diff shows only debt that came or went. */
export function writeBaseline(
  root: string,
  issues: Pick<Issue, 'id' | 'rule' | 'file_path' | 'test'>[],
  scoringVersion: number,
): void {
  const lines = issues.map(
    ({ id, rule, file_path, test }) => `    ${JSON.stringify({ file: file_path, rule, test, id })}`,
  );
  const findings = lines.length === 0 ? '' : `\n${[...new Set(lines)].sort(byText).join(',\n')}\n  `;
  writeAtomically(
    path.join(root, BASELINE_FILE),
    `{\n  "version": ${VERSION},\n  "scoring_version": ${scoringVersion},\n  "findings": [${findings}]\n}\n`,
  );
}
