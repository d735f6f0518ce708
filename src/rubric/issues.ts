import { groupBy } from '../model/collections.js';
import type { RuleSetting } from '../model/evidence.js';
import type { CriterionId } from '../model/finding.js';
import type { AutoFail, Issue, IssueType, Review, Priority, Severity } from '../model/review.js';
import { poorMutationScore, poorMutationScoreIn } from '../rules/evidence/poor-mutation-score.js';
import { unverifiedBehavior, unverifiedBehaviorIn } from '../rules/evidence/unverified-behavior.js';
import type { Area } from './area.js';
import { CRITERION } from './criteria.js';
import { type Entry, isLive, issueId } from './entries.js';
import { type CriterionScore, marksIneffectiveTest } from './points.js';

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

export function fileIssues(
  area: Area,
  entries: Entry[],
  scores: CriterionScore[],
  blocking: Set<Entry>,
  autoFails: AutoFail[],
): FiledIssue[] {
  const autoFailOf = new Map(autoFails.flatMap(({ id, issues }) => issues.map((issue) => [issue, id] as const)));
  return [...entries, ...pointersToIneffective(area, entries), ...pointersToUncaught(area, scores)].map((entry) => ({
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
      description: descriptionOf(entry),
      fix: entry.fix,
      test: area.observed.tests.get(entry.testId ?? '')?.title,
      mutant: entry.mutantId,
      command: entry.command,
      auto_fail: autoFailOf.get(entry.id),
      waived: entry.waived,
      baselined: entry.baselined || undefined,
    },
  }));
}

function descriptionOf({ description, inherited, isNewer }: Entry): string {
  if (inherited) return `${description} It lies beside the change, so it costs nothing here.`;
  return isNewer
    ? `${description} The baseline is older than the rules behind this, so it does not block yet.`
    : description;
}

/** Ineffective tests also cost points under `behavior_not_implementation`, and every lost point names its place. */
function pointersToIneffective(area: Area, entries: Entry[]): Entry[] {
  const setting = area.observed.evidence.ruleSettings[unverifiedBehavior.id];
  if (setting === 'off') return [];
  const marks = entries.filter((entry) => isLive(entry) && marksIneffectiveTest(area, entry));
  return [...groupBy(marks, (entry) => entry.file)].map(([file, inFile]) => {
    const lines = new Set(inFile.map((entry) => area.observed.tests.get(entry.testId ?? '')?.line ?? entry.line));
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

function pointersToUncaught(area: Area, scores: CriterionScore[]): Entry[] {
  const setting = area.observed.evidence.ruleSettings[poorMutationScore.id];
  return scores.flatMap(({ criterion, isBorrowed, points, costs }) => {
    const uncaught = [...costs.keys()];
    if (!isBorrowed || points === criterion.max || setting === 'off' || !uncaught[0]) return [];
    const finding = poorMutationScoreIn(criterion.id, uncaught[0], uncaught.length);
    return {
      ...finding,
      id: issueId(finding),
      info: { ...poorMutationScore, criterion: criterion.id },
      setting,
      baselined: uncaught.every((entry) => entry.baselined),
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

const LETTER: Record<Severity, string> = { critical: 'C', high: 'H', medium: 'M', low: 'L', info: 'I' };
const PRIORITY: Record<Severity, Priority> = {
  critical: 'critical',
  high: 'critical',
  medium: 'suggested',
  low: 'backlog',
  info: 'backlog',
};

function defaultOf({ info }: Entry): { mode: string; severity: Severity } {
  const [mode = '', letter] = (info.code ?? CRITERION[info.criterion].code).split('/');
  return {
    mode,
    severity: (Object.keys(LETTER) as Severity[]).find((severity) => LETTER[severity] === letter) ?? 'medium',
  };
}

export function isSevereByDefault(entry: Entry): boolean {
  return PRIORITY[defaultOf(entry).severity] === 'critical';
}

/** Severity follows impact: what blocks is at least `/H`, and what does not is at most `/M`. */
function grade(entry: Entry, blocks: boolean): { failure_code: string; severity: Severity; priority: Priority } {
  const { mode, severity: byDefault } = defaultOf(entry);
  const wanted = severityOf(entry.setting) ?? byDefault;
  const isSevere = PRIORITY[wanted] === 'critical';
  const severity = isSevere === blocks ? wanted : blocks ? 'high' : 'medium';
  return { failure_code: `${mode}/${LETTER[severity]}`, severity, priority: PRIORITY[severity] };
}

function severityOf(setting: RuleSetting | undefined): Severity | undefined {
  return setting === 'off' ? undefined : setting;
}
