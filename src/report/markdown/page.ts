import type { Review, ReviewWithTexts } from '../../model/review.js';
import { markdownCode, markdownProse, markdownText, plainLine } from '../escape.js';
import { clip, clipStart, placeOf } from '../wording.js';

/** What every section is written from. Its functions cut text to length and escape it. */
export interface Page {
  review: Review;
  texts: Record<string, string>;
  detail: Detail;
  prose(sentence: string, options?: { inCell?: boolean }): string;
  text(name: string): string;
  path(file: string): string;
  place(at: { file_path: string; line_number: number }, options?: { inCell?: boolean }): string;
  /** A command is whole or absent: half of one would mislead. */
  command(command: string | undefined): string | null;
}

export function createPage({ review, texts }: ReviewWithTexts, detail: Detail): Page {
  return {
    review,
    texts,
    detail,
    prose: (sentence, options) => markdownProse(clip(plainLine(sentence), detail.sentence), options),
    text: (name) => markdownText(clip(plainLine(name), detail.name)),
    path: (file) => markdownCode(clipStart(plainLine(file), detail.name)),
    place: (at, options) => markdownCode(clipStart(plainLine(placeOf(at)), detail.name), options),
    command: (command) => (command && command.length <= detail.sentence ? markdownCode(command) : null),
  };
}

type Block = string | null | false | undefined;

export function blocks(...parts: Block[]): string {
  return parts.filter(Boolean).join('\n\n');
}

export function section(title: string, ...parts: Block[]): string {
  return parts.some(Boolean) ? blocks(`## ${title}`, ...parts) : '';
}

export function bullets(items: Block[], indent = ''): string {
  return items
    .filter(Boolean)
    .map((item) => `${indent}- ${item}`)
    .join('\n');
}

/** A list item with a list of its own. */
export function withDetails(item: string, details: Block[]): string {
  return [item, bullets(details, '  ')].filter(Boolean).join('\n');
}

export function table(header: string[], rows: string[][]): string {
  return rows.length === 0
    ? ''
    : [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** The first items in a row, and how many more there are. */
export function firstOf<T>(items: T[], limit: number, show: (item: T) => string): string {
  const shown = items.slice(0, limit).map(show).join(', ');
  if (items.length <= limit) return shown;
  return limit === 0 ? `${items.length} in report.json` : `${shown} and ${items.length - limit} more`;
}

/** How much of each list the report shows. What is cut is always counted. */
export interface Detail {
  files: number;
  packages: number;
  /** Places named for one criterion or one group of issues. */
  places: number;
  /** Groups of issues under each priority. */
  critical: number;
  suggested: number;
  backlog: number;
  survivors: number;
  fixes: number;
  examples: number;
  notes: number;
  /** Characters kept of one sentence, and of one path, title or line of code. */
  sentence: number;
  name: number;
}

const FULL: Detail = {
  files: 10,
  packages: 20,
  places: 5,
  critical: 12,
  suggested: 12,
  backlog: 8,
  survivors: 10,
  fixes: 7,
  examples: 3,
  notes: 10,
  sentence: 500,
  name: 160,
};
const USUAL: Detail = {
  ...FULL,
  files: 5,
  places: 3,
  critical: 10,
  suggested: 6,
  backlog: 4,
  survivors: 6,
  fixes: 5,
  examples: 2,
  sentence: 400,
};
const BRIEF: Detail = {
  ...USUAL,
  files: 3,
  places: 2,
  suggested: 4,
  backlog: 2,
  survivors: 4,
  examples: 1,
  notes: 6,
  sentence: 300,
};
const TERSE: Detail = {
  ...BRIEF,
  packages: 8,
  places: 1,
  critical: 4,
  suggested: 2,
  backlog: 1,
  survivors: 3,
  fixes: 3,
  notes: 3,
  sentence: 160,
  name: 80,
};
const SPARE: Detail = {
  ...TERSE,
  files: 1,
  packages: 4,
  critical: 2,
  suggested: 1,
  survivors: 1,
  fixes: 2,
  notes: 1,
  sentence: 80,
  name: 60,
};
/** Fits whatever the text is: every character could cost several tokens. */
const BARE: Detail = {
  files: 0,
  packages: 0,
  places: 0,
  critical: 1,
  suggested: 0,
  backlog: 0,
  survivors: 0,
  fixes: 1,
  examples: 0,
  notes: 1,
  sentence: 24,
  name: 24,
};

/** About 3,000 tokens of an ordinary report. */
const TARGET_CHARACTERS = 11_500;
const MAX_TOKENS = 10_000;

/** Richest first. Detail is given up to reach the target only while the report stays useful; after that, only to fit the maximum. */
const ATTEMPTS: [Detail, number][] = [
  [FULL, TARGET_CHARACTERS],
  [USUAL, TARGET_CHARACTERS],
  [BRIEF, Infinity],
  [TERSE, Infinity],
  [SPARE, Infinity],
];

export function fitted(write: (detail: Detail) => string): string {
  for (const [detail, characters] of ATTEMPTS) {
    const markdown = write(detail);
    if (markdown.length <= characters && tokenCeiling(markdown) < MAX_TOKENS) return markdown;
  }
  return write(BARE);
}

/**
 * What the text would cost if it were gibberish: a token for two small letters, and one for any other byte.
 * That also keeps it far below the 65,536 characters of a GitHub comment.
 */
function tokenCeiling(text: string): number {
  return Buffer.byteLength(text.replace(/ ?[a-z]{1,2}/g, 'x'));
}
