import { groupBy } from '../model/collections.js';
import { terminalText } from '../report/escape.js';
import { counted } from '../rules/evidence/wording.js';
import type { Suggestion, Suggestions } from './suggest.js';

const MAX_PLACES = 12;

function fileLines(file: string, suggestions: Suggestion[]): string[] {
  const target = suggestions[0]!.target_path;
  const tests = [...groupBy(suggestions, ({ test }) => test)].flatMap(([name, caught]) => {
    const { source, line_number: line, witness, row } = caught[0];
    const more = caught.length > 1 ? ` (and ${caught.length - 1} more)` : '';
    return [
      `  ${name}`,
      `    the mutant at ${source}:${line}${more} ${witness.mutated.startsWith('throws ') || witness.mutated === 'does not throw' ? '' : 'gives '}${witness.mutated}`,
      ...(row ? [`    or add to the table that ends at ${row.file_path}:${row.line_number}:  ${row.text}`] : []),
    ];
  });
  return ['', file === target ? file : `${file} (belongs at ${target})`, ...tests];
}

/** The result for a terminal. */
export function summaryOf({ suggestions, unsolved, notices }: Suggestions): string {
  const total = suggestions.length + unsolved.length;
  const tests = new Set(suggestions.map(({ file_path, test }) => `${file_path}\0${test}`)).size;
  const isWritten = suggestions.every(({ file_path, target_path }) => file_path === target_path);
  const lines = [
    total === 0
      ? 'No mutant is uncaught, so there is nothing to suggest.'
      : `${counted(tests, 'verified test')} for ${suggestions.length} of ${counted(total, 'uncaught mutant')}.`,
    ...[...groupBy(suggestions, ({ file_path }) => file_path)].flatMap(([file, own]) => fileLines(file, own)),
  ];
  if (unsolved.length > 0) lines.push('', `No test for ${counted(unsolved.length, 'mutant')}:`);
  // The count of calls differs from mutant to mutant, and the JSON has it.
  for (const [why, alike] of groupBy(unsolved, ({ why }) => why.replace(/, in \d+ calls? that reached it/, ''))) {
    const places = alike
      .slice(0, MAX_PLACES)
      .map(({ source, line_number, mutant }) => `    ${source}:${line_number}  ${mutant}`);
    lines.push(
      `  ${why}`,
      ...places,
      ...(alike.length > MAX_PLACES ? [`    and ${alike.length - MAX_PLACES} more; --format json lists them all`] : []),
    );
  }
  if (notices.length > 0) lines.push('', ...notices);
  if (!isWritten) lines.push('Add them to the project with --write, or move the files yourself.');
  return `${lines.map(terminalText).join('\n')}\n`;
}
