import type { JudgedMutant } from '../../model/mutant.js';
import { byText } from '../../project/paths.js';
import { counted } from '../../report/wording.js';
import { shorten } from '../words.js';

const LINES_SHOWN = 5;

/** GREEN's warnings: one for each new line on which a mutant went uncaught. */
export function describeSurvivors(mutants: JudgedMutant[]): string[] {
  const uncaught = mutants.filter(({ status }) => status === 'survived' || status === 'no-coverage');
  const byLine = new Map(uncaught.toReversed().map((mutant) => [`${mutant.file}:${mutant.line}`, mutant]));
  const lines = [...byLine.values()]
    .sort((a, b) => byText(a.file, b.file) || a.line - b.line)
    .map(({ file, line, original, replacement }) => {
      const edit = /[^\s;{}]/.test(replacement) ? `becomes \`${shorten(replacement, 60)}\`` : 'is removed';
      return `${file}:${line} is more than the test asked for: a mutant survives when \`${shorten(original, 60)}\` ${edit}.`;
    });
  const unjudged = mutants.filter(({ status }) => status === 'not-measured');
  const stopped = mutants.filter(({ refused }) => refused);
  return [
    ...lines.slice(0, LINES_SHOWN),
    ...(lines.length > LINES_SHOWN
      ? [`Mutants survive on ${counted(lines.length - LINES_SHOWN, 'more new line')}.`]
      : []),
    ...(unjudged.length > 0
      ? [`${counted(unjudged.length, 'mutant')} of the new code could not be judged: ${unjudged[0]!.note}`]
      : []),
    ...(stopped.length > 0
      ? [`${counted(stopped.length, 'mutant')} of the new code had to be stopped. ${stopped[0]!.note}`]
      : []),
  ];
}
