import { conventionsOf } from '../frameworks/conventions.js';
import type { Issue, Priority, Review } from '../model/review.js';
import { RULES } from '../rules/index.js';
import { lineOf, messageLines, repositoryPath } from './ci.js';
import { jsonText, markdownBlock, markdownProse, plainLine } from './escape.js';
import { HUNK_CHECK, hunkAnnotations } from './hunks.js';
import type { RenderOptions } from './options.js';
import { groupsOf, isOpen, rankedIssues } from './ranking.js';

// GitHub keeps 5,000 results of a run, and refuses a file over 10 MB once compressed. We stay under that uncompressed.
const MAX_RESULTS = 5000;
const MAX_RESULT_BYTES = 9_000_000;
const MAX_HUNKS = 500;

const LEVEL: Record<Priority, string> = { critical: 'error', suggested: 'warning', backlog: 'note' };

/** SARIF 2.1.0, most important result first. */
export function renderSarif(review: Review, { pathPrefix }: RenderOptions): string {
  const issues = rankedIssues(review);
  const rules = groupsOf(issues, ({ rule }) => rule).map(([issue]) => ruleOf(issue, review));
  const results = withinLimits(issues, (issue) =>
    resultOf(
      issue,
      rules.findIndex(({ id }) => id === issue.rule),
      pathPrefix,
    ),
  );
  const { score, decision, threshold } = review.result;
  const hunks = hunkAnnotations(review)
    .slice(0, Math.min(MAX_HUNKS, MAX_RESULTS - results.length))
    .map((hunk) => ({
      ...{ ruleId: HUNK_CHECK, ruleIndex: rules.length, level: 'note' },
      message: { text: messageText(`${hunk.title}: ${plainLine(hunk.text)}`) },
      locations: locationsOf(repositoryPath(hunk, pathPrefix), { startLine: hunk.line_number, endLine: hunk.end_line }),
    }));
  if (hunks.length > 0) rules.push({ id: HUNK_CHECK, shortDescription: { text: 'Changed code that no test pins' } });
  const run = {
    tool: { driver: { name: review.validator.name, semanticVersion: review.validator.version, rules } },
    results: [...results, ...hunks],
    properties: {
      summary: review.change?.summary ?? undefined,
      score,
      decision,
      threshold,
      omittedResults: issues.length - results.length,
    },
  };
  return jsonText({ $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] }, 0);
}

function withinLimits(issues: Issue[], toResult: (issue: Issue) => object): object[] {
  const results: object[] = [];
  let bytes = 0;
  for (const issue of issues.slice(0, MAX_RESULTS)) {
    const result = toResult(issue);
    bytes += Buffer.byteLength(jsonText(result, 0));
    if (bytes > MAX_RESULT_BYTES) break;
    results.push(result);
  }
  return results;
}

function ruleOf(
  { rule: id, title }: Issue,
  { launcher = 'test-architect', suite }: Review,
): { id: string; [property: string]: unknown } {
  const rule = RULES.find((candidate) => candidate.id === id);
  if (!rule) return { id, shortDescription: { text: messageText(title) } };
  const { inOwnTerms } = conventionsOf({ framework: suite.runner?.name ?? '' }).advice;
  const [before, after] = [inOwnTerms(rule.example.before), inOwnTerms(rule.example.after)];
  const markdown = [
    markdownProse(rule.why),
    'Before:',
    markdownBlock(before, 'ts'),
    'After:',
    markdownBlock(after, 'ts'),
  ].join('\n\n');
  return {
    id,
    shortDescription: { text: rule.title },
    fullDescription: { text: rule.why },
    help: { text: `${rule.why} For an example, run: ${launcher} explain ${id}`, markdown },
    properties: { tags: ['testability', rule.criterion] },
  };
}

function resultOf(issue: Issue, ruleIndex: number, pathPrefix: string | undefined): object {
  const suppression =
    issue.waived === undefined
      ? { kind: 'external', justification: 'In the baseline' }
      : { kind: 'inSource', justification: issue.waived };
  return {
    ruleId: issue.rule,
    ruleIndex,
    // Not every reader honours suppressions, and accepted debt must not fail a check there.
    level: isOpen(issue) ? LEVEL[issue.priority] : 'note',
    message: { text: messageText(messageLines(issue).join('\n')) },
    locations: locationsOf(repositoryPath(issue, pathPrefix), { startLine: lineOf(issue) }),
    partialFingerprints: { 'testArchitectIssue/v1': issue.id },
    ...(!isOpen(issue) && { suppressions: [suppression] }),
    properties: { failureCode: issue.failure_code },
  };
}

function locationsOf(file: string, region: object): object[] {
  const uri = file.split('/').map(uriSegment).join('/');
  return [{ physicalLocation: { artifactLocation: { uri, uriBaseId: '%SRCROOT%' }, region } }];
}

function uriSegment(name: string): string {
  // The round trip replaces half a surrogate pair, which cannot be encoded.
  return encodeURIComponent(Buffer.from(name).toString());
}

/** In a SARIF message, `{0}` is a placeholder and `[text](target)` a link. */
function messageText(text: string): string {
  const unlinked = text.includes('](') ? text.replace(/[\\[\]]/g, '\\$&') : text;
  return unlinked.replace(/[{}]/g, '$&$&');
}
