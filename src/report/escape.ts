/** Titles, paths and source come from the reviewed project. These functions keep them text wherever they are shown. */

// Control characters, line separators, and the marks that reorder a line on screen.
const INVISIBLE = /[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
// GitHub and Azure runners obey these anywhere in a line of a log.
const LOG_COMMAND = /(##(?:vso)?)\[/gi;

function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** One line with nothing invisible in it: breaks become spaces, and other control characters are spelt out. */
export function plainLine(text: string): string {
  return text.replace(/[\t\n\r]+ */g, ' ').replace(INVISIBLE, unicodeEscape);
}

/** One line that neither a terminal nor a CI runner reading the log will obey. */
export function terminalText(text: string): string {
  return plainLine(text)
    .replace(LOG_COMMAND, '$1\\[')
    .replace(/^(\s*)::/, '$1\\::');
}

/** JSON that parses to the same value, and is as inert in a log as `terminalText`. */
export function jsonText(value: unknown, indent = 2): string {
  const json = JSON.stringify(value, null, indent)
    .replace(/[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g, unicodeEscape)
    .replace(LOG_COMMAND, '$1\\u005b');
  return `${json}\n`;
}

// GitHub and GitLab find mentions, references, links and emoji after parsing, so only a zero-width space stops them.
const LINKED = /@(?=\S)|[#!%](?=\d)|:(?=\/\/)|www(?=\.)|(?<![\w:]):(?=[\w+-]+:)/gi;

function inlineText(text: string): string {
  return text
    .replace(LINKED, '$&\0')
    .replace(/&(?=[#\w])/g, '&amp;')
    .replaceAll('<', '&lt;')
    .replace(/[\\`*[\]|~$#]|(?<![a-z\d])_|_(?![a-z\d])/gi, '\\$&')
    .replaceAll('\0', '&#8203;');
}

/** What would open a list, a quote, a rule or a quick action if it began a line. */
function guardStart(markdown: string): string {
  return markdown.replace(/^[-+=/:>]/, '\\$&').replace(/^(\d+)([.)])(?= |$)/, '$1\\$2');
}

/** Markdown that shows exactly this text, in a paragraph, a list or a table cell. */
export function markdownText(text: string): string {
  return guardStart(inlineText(plainLine(text).trim()));
}

/** A code span. In a table cell, say so: there a pipe ends the cell even inside code. */
export function markdownCode(text: string, { inCell = false } = {}): string {
  const code = plainLine(text).replace(LOG_COMMAND, '$1\\[').trim();
  // Renderers disagree about a backslash before a pipe in a cell's code.
  if (code === '' || (inCell && code.includes('\\|'))) return inlineText(code);
  const fence = '`'.repeat(longestBacktickRun(code) + 1);
  const pad = code.startsWith('`') || code.endsWith('`') ? ' ' : '';
  return fence + pad + (inCell ? code.replaceAll('|', '\\|') : code) + pad + fence;
}

const QUOTE_OR_CODE = /"[^"]*"|(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/g;

/** One of our own sentences, which mark code with backticks and titles with double quotes. Only the code becomes markup. */
export function markdownProse(text: string, options: { inCell?: boolean } = {}): string {
  const line = plainLine(text).trim();
  let markdown = '';
  let end = 0;
  for (const { 0: span, 2: code, index } of line.matchAll(QUOTE_OR_CODE)) {
    if (!code?.trim()) continue;
    markdown += inlineText(line.slice(end, index)) + markdownCode(code, options);
    end = index + span.length;
  }
  return guardStart(markdown + inlineText(line.slice(end)));
}

/** A fenced block that no line of the code can close. */
export function markdownBlock(code: string, language = ''): string {
  const fence = '`'.repeat(Math.max(3, longestBacktickRun(code) + 1));
  return [fence + language, ...code.trimEnd().split(/\r?\n/).map(terminalText), fence].join('\n');
}

function longestBacktickRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}
