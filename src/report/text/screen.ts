import pc from 'picocolors';
import { terminalText } from '../escape.js';
import { clip } from '../wording.js';

export interface Screen {
  colors: ReturnType<typeof pc.createColors>;
  columns: number;
}

export function createScreen({ color = false, columns }: { color?: boolean; columns?: number }): Screen {
  return { colors: pc.createColors(color), columns: Math.min(120, Math.max(60, columns || 100)) };
}

/** Escapes the text and breaks it between words. A word longer than a line, such as a path, stays whole so that it can be clicked. */
export function wrap(text: string, width: number, maxLines = 4): string[] {
  const lines: string[] = [];
  // A run of spaces may be part of a value.
  for (const word of terminalText(clip(text, width * (maxLines + 1))).split(/(?<! ) (?! )/)) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + 1 + word.length <= width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  const kept =
    lines.length > maxLines
      ? [...lines.slice(0, maxLines - 1), clip(lines.slice(maxLines - 1).join(' '), width)]
      : lines;
  // Breaking may have brought a workflow command to the start of a line.
  return kept.map(terminalText);
}

export function paragraph({ columns }: Screen, text: string, indent: number, maxLines?: number): string[] {
  return wrap(text, columns - indent, maxLines).map((line) => ' '.repeat(indent) + line);
}

const LABEL_WIDTH = 12;

export function labelled(screen: Screen, label: string, text: string, maxLines?: number): string[] {
  return wrap(text, screen.columns - LABEL_WIDTH - 2, maxLines).map(
    (line, index) => `  ${index === 0 ? screen.colors.dim(label.padEnd(LABEL_WIDTH)) : ' '.repeat(LABEL_WIDTH)}${line}`,
  );
}

/** Blocks of lines with one blank line between them. */
export function joinBlocks(blocks: string[][]): string {
  return `${blocks
    .filter((block) => block.length > 0)
    .map((block) => block.join('\n'))
    .join('\n\n')}\n`;
}
