import type { Evidence } from '../model/evidence.js';
import type { OnProgress, ProgressEvent } from '../model/progress.js';
import type { ReviewOptions } from '../review/options.js';
import { interrupted } from './exit.js';

const LABELS: Record<ProgressEvent['step'], string> = {
  prepare: 'Reading the project',
  run: 'Running the tests',
  order: 'Tracing tests that fail in another order',
  independence: 'Running test files together',
  'own-command': "Checking a failure with the project's own command",
  coverage: 'Measuring coverage',
  mutants: 'Judging mutants',
  hunks: 'Undoing the changed places',
  differences: 'Comparing the old code with the new',
  confirm: 'Confirming verdicts in new processes',
  'lost-kills': 'Looking for lost kills',
  suggest: 'Writing tests for survivors',
};

const REDRAW_MS = 100;
const PIPED_LINE_MS = 15_000;
// The first items pay for warming up, so their pace says little.
const ESTIMATE_AFTER_ITEMS = 5;
const ESTIMATE_AFTER_MS = 2000;
const RECENT_MS = 30_000;
const BAR_WIDTH = 20;
const CLEAR_LINE = '\r\u001b[2K';

interface ProgressStream {
  write(text: string): unknown;
  isTTY?: boolean;
  columns?: number;
}

interface Mark {
  time: number;
  done: number;
}

export interface Progress {
  onProgress: OnProgress;
  /** Takes the progress line off the screen. Call it before printing anything else. */
  finish(): void;
}

/** On a terminal, one line redrawn in place. Piped, or under `NO_COLOR`, a plain line for each step, its first estimate, and then few. */
export function createProgress(stream: ProgressStream, { env = process.env, now = Date.now } = {}): Progress {
  const live = Boolean(stream.isTTY) && env.TERM !== 'dumb' && !env.NO_COLOR;
  // Steps may take turns, so each keeps its own start.
  const steps = new Map<ProgressEvent['step'], { start: Mark; recent: Mark[]; estimated: boolean }>();
  let shownAt = -Infinity;
  let drawn = false;

  const onProgress: OnProgress = (event) => {
    const time = now();
    // The tests may run a second time, on a build, and that has a pace of its own.
    const isNew = !steps.has(event.step) || (event.step === 'run' && event.done === 0);
    const mark = { time, done: event.done };
    if (isNew) steps.set(event.step, { start: mark, recent: [], estimated: false });
    const step = steps.get(event.step)!;
    step.recent.push(mark);
    while (step.recent[1] && time - step.recent[1].time >= RECENT_MS) step.recent.shift();
    const left = timeLeft(event, time, step.start, step.recent[0]!);
    const isNews = isNew || (left !== null && !step.estimated);
    if (!isNews && time - shownAt < (live ? REDRAW_MS : PIPED_LINE_MS)) return;
    shownAt = time;
    step.estimated ||= left !== null;
    const line = progressLine(event, left, live);
    // A line that wraps could not be redrawn.
    stream.write(live ? CLEAR_LINE + line.slice(0, (stream.columns || 80) - 1) : `${line}\n`);
    drawn = live;
  };

  const finish = (): void => {
    if (drawn) stream.write(CLEAR_LINE);
    drawn = false;
  };

  return { onProgress, finish };
}

function progressLine({ step, done, total }: ProgressEvent, left: string | null, withBar: boolean): string {
  if (total <= 1) return LABELS[step];
  const filled = Math.floor(Math.min(1, done / total) * BAR_WIDTH);
  const separator = withBar ? ` ${'█'.repeat(filled)}${'░'.repeat(BAR_WIDTH - filled)} ` : ': ';
  return `${LABELS[step]}${separator}${done}/${total}${left ? `, about ${left} left` : ''}`;
}

/** From the pace since the step began, so that work taken from the cache does not flatter it. */
function timeLeft({ step, done, total }: ProgressEvent, time: number, start: Mark, recent: Mark): string | null {
  if (
    done - start.done < Math.min(ESTIMATE_AFTER_ITEMS, total / 10) ||
    done >= total ||
    time - start.time < ESTIMATE_AFTER_MS
  )
    return null;
  const msAtPaceSince = (mark: Mark): number => ((total - done) * (time - mark.time)) / Math.max(1, done - mark.done);
  // Kills come in early and survivors late, so mutants slow down as they go.
  const seconds = Math.ceil(Math.max(msAtPaceSince(start), step === 'mutants' ? msAtPaceSince(recent) : 0) / 1000);
  if (seconds < 90) return `${seconds} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

interface Watch {
  onProgress: OnProgress;
  signal: AbortSignal;
}

/** Does the work with its progress on stderr, until it is done or the user interrupts. */
export async function withProgress<T>(work: (watch: Watch) => Promise<T>): Promise<T> {
  const { onProgress, finish } = createProgress(process.stderr);
  const result = await work({ onProgress, signal: interrupted }).finally(finish);
  interrupted.throwIfAborted();
  return result;
}

export async function gatherWithProgress(options: ReviewOptions): Promise<Evidence> {
  const { withReviewer } = await import('../review/reviewer.js');
  return withProgress((watch) => withReviewer(({ gather }) => gather({ ...options, ...watch })));
}
