import path from 'node:path';
import type { Issue, Priority, ReviewWithTexts, Review, Severity } from '../model/review.js';
import { stableHash } from '../model/stable-hash.js';
import { plainLine, terminalText, jsonText } from './escape.js';
import { HUNK_CHECK, hunkAnnotations } from './hunks.js';
import { renderMarkdown } from './markdown/index.js';
import type { RenderOptions } from './options.js';
import { isOpen, rankedIssues } from './ranking.js';
import { renderText } from './text/index.js';
import { clip, counted } from './wording.js';

/** CI systems resolve paths from the root of the repository, not from the project. */
export function repositoryPath({ file_path }: Pick<Issue, 'file_path'>, pathPrefix = ''): string {
  return path.posix.join(pathPrefix.replaceAll(path.sep, '/'), file_path);
}

export function lineOf({ line_number }: Issue): number {
  return Math.max(1, line_number);
}

/** What is wrong, what to do and how to see it again, as plain lines of bounded length. */
export function messageLines({ description, fix, command }: Issue): string[] {
  return [description, `Fix: ${fix}`, ...(command ? [`Reproduce: ${command}`] : [])].map((line) =>
    clip(plainLine(line), 1000),
  );
}

// The runner keeps the first ten annotations of each level in a step, and the first 4,096 characters of each.
const MAX_PER_LEVEL = 10;
const MAX_MESSAGE = 4096;
const MAX_TITLE = 255;

type Level = 'error' | 'warning' | 'notice';

const GITHUB_LEVEL: Record<Priority, Level> = { critical: 'error', suggested: 'warning', backlog: 'notice' };

interface Annotation {
  level: Level;
  properties: Record<string, string>;
  lines: string[];
}

/** Workflow commands for the most important open issues, then the terminal report for whoever reads the log. */
export function renderAnnotations(reviewed: ReviewWithTexts, options: RenderOptions): string {
  const { review } = reviewed;
  const alerts = review.alerts.map((alert): Annotation => ({
    level: 'warning',
    properties: { title: 'test-architect' },
    lines: [alert],
  }));
  const issues = rankedIssues(review)
    .filter(isOpen)
    .map((issue): Annotation => ({
      level: GITHUB_LEVEL[issue.priority],
      properties: {
        file: repositoryPath(issue, options.pathPrefix),
        line: String(lineOf(issue)),
        title: clip(plainLine(`${issue.title} [${issue.failure_code}]`), MAX_TITLE),
      },
      lines: messageLines(issue),
    }));
  const summary = review.change?.summary;
  const lead: Annotation[] = summary
    ? [{ level: 'notice', properties: { title: 'test-architect' }, lines: [summary] }]
    : [];
  const hunks = hunkAnnotations(review).map((hunk): Annotation => ({
    level: 'notice',
    properties: {
      file: repositoryPath(hunk, options.pathPrefix),
      line: String(hunk.line_number),
      endLine: String(hunk.end_line),
      title: hunk.title,
    },
    lines: [plainLine(hunk.text)],
  }));
  const all = [...lead, ...alerts, ...hunks, ...issues];
  const shown = Object.values(GITHUB_LEVEL).flatMap((level) =>
    all.filter((annotation) => annotation.level === level).slice(0, MAX_PER_LEVEL),
  );
  const hidden = all.length - shown.length;
  const note =
    hidden > 0
      ? `GitHub shows ${MAX_PER_LEVEL} annotations of each level; the full report has ${counted(hidden, 'more issue')}.\n`
      : '';
  return shown.map(workflowCommand).join('') + renderText(reviewed, options) + note;
}

function workflowCommand({ level, properties, lines }: Annotation): string {
  const message = lines.map(terminalText).join('\n');
  const pairs = Object.entries(properties).map(([name, value]) => `${name}=${encode(value, /[%\r\n:,]/g)}`);
  // What the runner cannot decode, such as an escape character in a path, is spelt out.
  return `::${level} ${terminalText(pairs.join(','))}::${encode(message.slice(0, MAX_MESSAGE), /[%\r\n]/g)}\n`;
}

function encode(text: string, reserved: RegExp): string {
  return text.replace(reserved, encodeURIComponent);
}

/** To append to the file that `GITHUB_STEP_SUMMARY` names. The report's own limit is far below the summary's 1 MiB. */
export function renderJobSummary(reviewed: ReviewWithTexts): string {
  return `${renderMarkdown(reviewed)}\n`;
}

const MAX_FINDINGS = 5000;

const GITLAB_SEVERITY: Record<Severity, string> = {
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
    .map((issue) => {
      const path = repositoryPath(issue, pathPrefix);
      return {
        type: 'issue',
        check_name: issue.rule,
        description: `[${issue.failure_code}] ${messageLines(issue).join(' ')}`,
        severity: GITLAB_SEVERITY[issue.severity],
        // Two projects of one repository may give the same id.
        fingerprint: stableHash(path, issue.id),
        location: { path, lines: { begin: lineOf(issue) } },
      };
    });
  const hunks = hunkAnnotations(review).map((hunk) => {
    const path = repositoryPath(hunk, pathPrefix);
    return {
      type: 'issue',
      check_name: HUNK_CHECK,
      description: `${plainLine(hunk.text)} ${review.change?.summary}`,
      severity: 'info',
      fingerprint: stableHash(path, hunk.line_number, hunk.end_line, hunk.status),
      location: { path, lines: { begin: hunk.line_number, end: hunk.end_line } },
    };
  });
  return jsonText([...findings, ...hunks].slice(0, MAX_FINDINGS));
}
