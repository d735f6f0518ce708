import type { Review, ReviewWithTexts } from '../../model/review.js';
import { markdownCode, markdownProse, markdownText, plainLine } from '../escape.js';
import { clip, clipStart, placeOf } from '../wording.js';
import type { Detail } from './detail.js';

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
