import type { Priority, ReviewWithTexts } from '../model/review.js';
import { lineOf, messageLines, repositoryPath } from './ci-issue.js';
import { plainLine, terminalText } from './escape.js';
import { isOpen, rankedIssues } from './issues.js';
import { renderMarkdown } from './markdown/index.js';
import type { RenderOptions } from './options.js';
import { renderText } from './text/index.js';
import { clip, counted } from './wording.js';

// The runner keeps the first ten annotations of each level in a step, and the first 4,096 characters of each.
const MAX_PER_LEVEL = 10;
const MAX_MESSAGE = 4096;
const MAX_TITLE = 255;

type Level = 'error' | 'warning' | 'notice';

const LEVEL: Record<Priority, Level> = { critical: 'error', suggested: 'warning', backlog: 'notice' };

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
      level: LEVEL[issue.priority],
      properties: {
        file: repositoryPath(issue, options.pathPrefix),
        line: String(lineOf(issue)),
        title: clip(plainLine(`${issue.title} [${issue.failure_code}]`), MAX_TITLE),
      },
      lines: messageLines(issue),
    }));
  const all = [...alerts, ...issues];
  const shown = Object.values(LEVEL).flatMap((level) =>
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
