import type { Mutation, TestPlace } from '../../model/review.js';
import { isDetected } from '../../rules/evidence/verdicts.js';
import { terminalText } from '../escape.js';
import { isUndetected, isUncredited, oneLineDiff, whatIsMissing } from '../survivor.js';
import { placeOf } from '../wording.js';
import { labelled, type Screen } from './screen.js';

/** On one line when both sides fit, else one above the other. */
export function diffLines(
  { colors, columns }: Screen,
  mutation: Mutation,
  texts: Record<string, string>,
  indent: number,
): string[] {
  const { before, after } = oneLineDiff(mutation, texts, columns - indent - 2);
  const [removed, added] = [`- ${terminalText(before)}`, `+ ${terminalText(after) || '(removed)'}`];
  const sides = [colors.red(removed), colors.green(added)];
  const fits = indent + removed.length + 3 + added.length <= columns;
  return (fits ? [sides.join('   ')] : sides).map((line) => ' '.repeat(indent) + line);
}

function testAt(test: TestPlace): string {
  return `${placeOf(test)} ${test.test ? `"${test.test}"` : '(outside any test)'}`;
}

/** The answer to `--mutant`. */
export function recheckBlocks(screen: Screen, mutation: Mutation, texts: Record<string, string>): string[][] {
  const { colors } = screen;
  const paint = isDetected(mutation) ? colors.green : isUndetected(mutation) ? colors.red : colors.yellow;
  const verdict = paint(colors.bold(mutation.status.toUpperCase().replace('-', ' ')));
  const { killed_by, nearest_test, how, detail } = mutation;
  const why = isUndetected(mutation) ? whatIsMissing(mutation) : detail;
  return [
    [`${verdict}  mutant ${terminalText(mutation.id)} at ${terminalText(placeOf(mutation))}`],
    diffLines(screen, mutation, texts, 2),
    [
      ...labelled(screen, 'Mutator', `${mutation.mutator} (${mutation.engine}, ${mutation.family} family)`),
      ...(killed_by ? labelled(screen, 'Killed by', testAt(killed_by)) : []),
      ...(how
        ? labelled(
            screen,
            'How',
            how === 'assertion' ? 'an assertion failed' : 'the code crashed before any assertion failed',
          )
        : []),
      ...(isUncredited(mutation) ? labelled(screen, 'Points', 'none, because no effective test caught it') : []),
      ...(why ? labelled(screen, 'Why', why) : []),
      ...(nearest_test ? labelled(screen, 'Nearest', testAt(nearest_test)) : []),
    ],
  ];
}
