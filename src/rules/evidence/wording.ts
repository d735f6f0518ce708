import type { TestRef } from '../../model/mutant.js';
import { oneLine } from '../../model/shorten.js';
import type { Place, SourceFunction } from '../../model/source.js';

export function quote(code: string): string {
  return quoteExactly(oneLine(code));
}

/** For one line in which every space matters, such as a value. */
export function quoteExactly(line: string): string {
  return line.includes('`') ? `\`\` ${line} \`\`` : `\`${line}\``;
}

export function at({ file, line }: Place): string {
  return `${file}:${line}`;
}

/** A function with no name of its own is filed under a stand-in, which appears nowhere in the user's code. */
export function nameFunction(fn: SourceFunction): string {
  if (fn.name === 'anonymous') return `the anonymous function at ${at(fn)}`;
  const [owner, ...members] = fn.name.split('.');
  if (owner !== 'default' || !fn.isPublic) return quote(fn.name);
  return `${members.length > 0 ? `${quote(members.join('.'))} in ` : ''}the default export of ${fn.file}`;
}

/** A failure in a hook or an import has no title, only a file. */
export function titleOf(test: TestRef): string {
  return test.name === '' ? test.file : `"${oneLine(test.name)}"`;
}

export function nameTest(test: TestRef): string {
  return test.name === '' ? `the set-up of ${test.file}` : `${titleOf(test)} (${at(test)})`;
}

/** The first line of an error, as the end of a sentence. */
export function errorLine(error: string): string {
  return `${oneLine(error.trim().split('\n')[0]!, 200).replace(/\.$/, '') || 'no message'}.`;
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
