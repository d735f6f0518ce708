import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Review } from '../model/review.js';
import { UserError } from '../model/user-error.js';
import { commandsFor } from '../project/own-command.js';
import { render, type Format, type RenderOptions } from '../report/index.js';
import { FORMATS } from '../report/options.js';

export interface RenderReviewOptions extends RenderOptions {
  /** The project's folder. Defaults to the review's `target`. */
  dir?: string;
}

/** A review as `--format` prints it. A review holds no source text, so the code that it quotes is read from the project. */
export function renderReview(
  review: Review,
  format: Format,
  { dir = review.target, ...options }: RenderReviewOptions = {},
): string {
  if (!FORMATS.includes(format))
    throw new UserError(`There is no format "${format}".`, `Choose from: ${FORMATS.join(', ')}.`);
  const files = new Set([
    ...review.scope.source_files,
    ...review.scope.test_files,
    ...review.mutations.map(({ file_path }) => file_path),
  ]);
  const present = [...files].filter((file) => existsSync(path.join(dir, file)));
  const texts = Object.fromEntries(present.map((file) => [file, readFileSync(path.join(dir, file), 'utf8')]));
  return render(format, { review: withSafeCommands(review, dir), texts }, options);
}

/** A stored review may start us through `npx`, which would fetch a stranger's package. */
function withSafeCommands(review: Review, dir: string): Review {
  const mend = (command: string): string =>
    command.replace(/^npx +test-architect\b/, () => commandsFor(path.resolve(dir)).review);
  const revive = (key: string, value: unknown): unknown =>
    key === 'command' && typeof value === 'string' ? mend(value) : value;
  return JSON.parse(JSON.stringify(review), revive) as Review;
}
