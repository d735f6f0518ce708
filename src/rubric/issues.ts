import type { CriterionId } from '../model/finding.js';
import type { AutoFail, Issue, IssueType, Review } from '../model/review.js';
import { unverifiedBehavior, unverifiedBehaviorIn } from '../rules/evidence/unverified-behavior.js';
import { groupBy } from './collections.js';
import { CRITERION } from './criteria.js';
import { type Entry, isLive } from './entries.js';
import { grade } from './failure-code.js';
import { issueId } from './issue-id.js';
import type { Part } from './part.js';
import { marksIneffectiveTest } from './tally.js';

const TYPE_OF_RULE: Record<string, IssueType> = {
  'no-tests': 'infra',
  'suite-will-not-run': 'infra',
  'failing-test': 'bug',
  'invalid-waiver': 'config',
};

export interface FiledIssue {
  criterion: CriterionId;
  issue: Issue;
}

export function fileIssues(part: Part, entries: Entry[], blocking: Set<Entry>, autoFails: AutoFail[]): FiledIssue[] {
  const autoFailOf = new Map(autoFails.flatMap(({ id, issues }) => issues.map((issue) => [issue, id] as const)));
  return [...entries, ...pointersToIneffective(part, entries)].map((entry) => ({
    criterion: entry.info.criterion,
    issue: {
      id: entry.id,
      rule: entry.rule,
      title: entry.info.title,
      ...grade(entry, blocking.has(entry)),
      type:
        TYPE_OF_RULE[entry.rule] ??
        (CRITERION[entry.info.criterion].category === 'maintainability' ? 'refactor' : 'test'),
      file_path: entry.file,
      line_number: entry.line,
      description: entry.inherited
        ? `${entry.description} It lies beside the change, so it costs nothing here.`
        : entry.description,
      fix: entry.fix,
      test: part.observed.tests.get(entry.testId ?? '')?.title,
      mutant: entry.mutantId,
      command: entry.command,
      auto_fail: autoFailOf.get(entry.id),
      waived: entry.waived,
      baselined: entry.baselined || undefined,
    },
  }));
}

/** Ineffective tests also cost points under `behavior_not_implementation`, and every lost point names its place. */
function pointersToIneffective(part: Part, entries: Entry[]): Entry[] {
  const setting = part.observed.evidence.ruleSettings[unverifiedBehavior.id];
  if (setting === 'off') return [];
  const marks = entries.filter((entry) => isLive(entry) && marksIneffectiveTest(part, entry));
  return [...groupBy(marks, (entry) => entry.file)].map(([file, inFile]) => {
    const lines = new Set(inFile.map((entry) => part.observed.tests.get(entry.testId ?? '')?.line ?? entry.line));
    const finding = unverifiedBehaviorIn(file, [...lines]);
    return {
      ...finding,
      id: issueId(finding),
      info: unverifiedBehavior,
      setting,
      baselined: inFile.every((entry) => entry.baselined),
    };
  });
}

export function summarise(issues: Issue[]): Review['summary'] {
  const countBy = <Key extends string>(keys: Key[], keyOf: (issue: Issue) => Key): Record<Key, number> =>
    Object.fromEntries(keys.map((key) => [key, issues.filter((issue) => keyOf(issue) === key).length])) as Record<
      Key,
      number
    >;
  return {
    total_issues: issues.length,
    by_priority: countBy(['critical', 'suggested', 'backlog'], (issue) => issue.priority),
    by_severity: countBy(['critical', 'high', 'medium', 'low', 'info'], (issue) => issue.severity),
    by_type: countBy(
      [
        'feature',
        'bug',
        'refactor',
        'config',
        'docs',
        'infra',
        'security',
        'test',
        'observation',
        'deficiency',
        'ambiguity',
      ],
      (issue) => issue.type,
    ),
  };
}
