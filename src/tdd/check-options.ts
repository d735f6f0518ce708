import { UserError } from '../model/user-error.js';
import { checkOptions, isText, REVIEW_DEMANDS, SWITCH, type Demand } from '../review/check-options.js';

const { dir, config, workers, onProgress, signal, depth, since } = REVIEW_DEMANDS;

const DEMANDS = {
  dir,
  config,
  workers,
  onProgress,
  signal,
  depth,
  since,
  behavior: ['the one behaviour, in a sentence', isText],
  impl: ['the path of the production file', isText],
  test: ['the path of the test file', isText],
  slug: ["a short name, such as 'late-fees'", isText],
  done: ['a sentence that says when the behaviour is done', isText],
  restart: SWITCH,
  summary: ['a sentence that says what was cleaned up', isText],
  evidence: ['the path of a Markdown file', isText],
  spec: ['the path of the file that names the scenarios', isText],
} satisfies Record<string, Demand>;

export function checkTddOptions(options: object, needed: (keyof typeof DEMANDS)[] = []): void {
  checkOptions(options, DEMANDS);
  const missing = needed.find((name) => ((options as Record<string, unknown>)[name] ?? null) === null);
  if (missing) throw new UserError(`The option "${missing}" is missing.`, `Give ${DEMANDS[missing][0]}.`);
}
