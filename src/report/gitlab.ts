import type { Review, Severity } from '../model/review.js';
import { stableHash } from '../model/stable-hash.js';
import { lineOf, messageLines, repositoryPath } from './ci-issue.js';
import { jsonText } from './escape.js';
import { isOpen, rankedIssues } from './issues.js';
import type { RenderOptions } from './options.js';

const MAX_FINDINGS = 5000;

const SEVERITY: Record<Severity, string> = {
  critical: 'blocker',
  high: 'critical',
  medium: 'major',
  low: 'minor',
  info: 'info',
};

/** GitLab's Code Quality report. The format cannot mark a finding as accepted, so waived and baselined ones are left out. */
export function renderCodeQuality(review: Review, { pathPrefix }: RenderOptions): string {
  const findings = rankedIssues(review)
    .filter(isOpen)
    .slice(0, MAX_FINDINGS)
    .map((issue) => {
      const path = repositoryPath(issue, pathPrefix);
      return {
        type: 'issue',
        check_name: issue.rule,
        description: `[${issue.failure_code}] ${messageLines(issue).join(' ')}`,
        severity: SEVERITY[issue.severity],
        // Two projects of one repository may give the same id.
        fingerprint: stableHash(path, issue.id),
        location: { path, lines: { begin: lineOf(issue) } },
      };
    });
  return jsonText(findings);
}
