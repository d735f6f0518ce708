import type { Review } from '../model/review.js';

export { counted } from '../rules/evidence/wording.js';

export function percent(value: number): string {
  // Rounding must not turn "nearly all" into "all".
  return `${value > 99 && value < 100 ? 99 : Math.round(value)}%`;
}

export function placeOf({ file_path, line_number }: { file_path: string; line_number: number }): string {
  return `${file_path}:${line_number}`;
}

export function shortCommit(commit: string): string {
  return commit.slice(0, 7);
}

export type Grade = 'good' | 'warn' | 'bad';

/** How a share of the possible points is coloured. */
export function gradeOf(share: number): Grade {
  return share >= 0.8 ? 'good' : share >= 0.5 ? 'warn' : 'bad';
}

/** At most `length` characters, never splitting one. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  const characters = [...text.slice(0, 2 * length + 2)];
  return characters.length <= length
    ? text
    : `${characters
        .slice(0, length - 1)
        .join('')
        .trimEnd()}…`;
}

/** As `clip`, but keeps the end, where a path has its file name. */
export function clipStart(text: string, length: number): string {
  const characters = [...text];
  return characters.length <= length ? text : `…${characters.slice(1 - length).join('')}`;
}

export function pointsGain(points: number): string | null {
  const rounded = Math.round(points * 10) / 10;
  return rounded > 0 ? `+${rounded} ${rounded === 1 ? 'pt' : 'pts'}` : null;
}

/** The decision, or why there is none, and the score if there is one. */
export function headline({ result, scope }: Review): { label: string; score: string | null } {
  const score = result.score === null ? null : `${result.score}/${result.max_score}`;
  if (scope.mode === 'static') return { label: 'STATIC REVIEW', score };
  if (scope.mode === 'shard' && scope.shard) return { label: `SHARD ${scope.shard.index}/${scope.shard.total}`, score };
  return { label: result.decision ?? 'NO DECISION', score };
}

export function headlineText(review: Review): string {
  const { label, score } = headline(review);
  if (review.scope.mode === 'nothing') return `${label}, nothing to review`;
  return score ? `${label}, ${score}` : label;
}
