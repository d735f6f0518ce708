import { withoutFiller } from '../model/mutant.js';
import type { Mutation } from '../model/review.js';
import { shellWord } from '../model/shell.js';
import { isDetected } from '../rules/evidence/verdicts.js';
import { clip } from './wording.js';

/** Detected, but by no effective test, so that it earns no points. */
export function isUncredited(mutation: Mutation): boolean {
  return isDetected(mutation) && mutation.credited === false;
}

/** An equivalent mutant is shown with the ignored ones, since neither asks for a test. */
export function shownStatus({ status, equivalent }: Mutation): Mutation['status'] {
  return equivalent ? 'ignored' : status;
}

/** Whether an input or an assertion is missing, with a call that tells the mutant from the original if one is known. */
export function whatIsMissing({ status, reason, reason_unsure, detail, witness }: Mutation): string {
  const ofSurvivor =
    reason === 'never-differs' ? 'An input' : reason_unsure ? 'An input or an assertion' : 'An assertion';
  const kind = status === 'no-coverage' ? 'A test' : ofSurvivor;
  const proof = witness ? ` \`${witness.call}\` gives \`${witness.original}\`, the mutant \`${witness.mutated}\`.` : '';
  return `${kind} is missing${detail ? `: ${detail}` : ''}.${proof}`;
}

export function recheckFlag({ id }: Mutation): string {
  return `--mutant ${shellWord(id)}`;
}

const squeeze = (code: string): string => code.replace(/\s+/g, ' ').trim();

/** The line before and after the edit, each cut to `width` around the place where they part. `after` is empty for a removal. */
export function oneLineDiff(
  mutation: Mutation,
  texts: Record<string, string>,
  width: number,
): { before: string; after: string } {
  const { start, end } = mutation.location;
  const lines = texts[mutation.file_path]?.split('\n', end.line) ?? [];
  const lead = lines[start.line - 1]?.slice(0, start.column - 1) ?? '';
  // The end of a signature says little, and would leave no room for the body.
  const isEndOfSignature = mutation.family === 'body' && (/^\s*[)>}\]]/.test(lead) || squeeze(lead).length > width / 2);
  const head = isEndOfSignature ? '… ' : lead;
  const tail = lines[end.line - 1]?.slice(end.column - 1) ?? '';
  const before = [...squeeze(head + mutation.original + tail)];
  const after = [...squeeze(head + withoutFiller(mutation.replacement) + tail)];
  const parting = before.findIndex((character, index) => character !== after[index]);
  const shared = parting === -1 ? before.length : parting;
  const skip =
    Math.max(before.length, after.length) > width && shared > width * 0.6 ? shared - Math.floor(width * 0.4) : 0;
  const window = (characters: string[]): string => clip((skip > 0 ? '…' : '') + characters.slice(skip).join(''), width);
  return { before: window(before), after: /^[;{} ]*$/.test(after.join('')) ? '' : window(after) };
}
