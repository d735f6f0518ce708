// A test that sleeps needs little of a processor, so several such trials can share one.
import { usesSharedResource, type Trial, type TrialResult } from './trial.js';

type Run = (trial: Trial) => Promise<TrialResult>;

/** A trial is given this much more than its file has needed, since its work comes in bursts. */
const HEADROOM = 1.4;
const LEAST_SHARE = 0.2;
/** A new runner costs a second or two, so this much processor time has to lie idle first. */
const SPARE_MS_FOR_A_RUNNER = 3000;

interface Running {
  /** Of a processor. */
  share: number;
  /** A finding may rest on a run of the untouched code, so no crowd may make that fail. */
  needsQuiet: boolean;
  isCrowded: boolean;
}

export interface Crew {
  processors: number;
  runners(): number;
  /** Every runner is at work, and processors are idle. */
  onSpare(): void;
}

/** How long a trial waited for nothing but itself. A child or a service may have been at work meanwhile. */
export function sleptIn(result: TrialResult): number {
  return result.effects.includes('spawns') || usesSharedResource(result) ? 0 : (result.idleMs ?? 0);
}

/** Wraps the runners' trials, so that those under way never need more than the processors. */
export function sharingProcessors({ processors, runners, onSpare }: Crew): (run: Run) => Run {
  const times = new Map<string, { wallMs: number; sleptMs: number }>();
  const running = new Set<Running>();
  let turn = Promise.resolve();
  let onEnded = (): void => {};
  let spareMs = 0;
  let countedAt = performance.now();

  const spare = (): number => processors - [...running].reduce((sum, { share }) => sum + share, 0);
  const countSpare = (): void => {
    const now = performance.now();
    if (running.size === runners() && spare() >= 0.5) spareMs += spare() * (now - countedAt);
    countedAt = now;
    if (spareMs < SPARE_MS_FOR_A_RUNNER) return;
    spareMs = 0;
    onSpare();
  };
  const shareOf = ({ file }: Trial): number => {
    const { wallMs = 1, sleptMs = 0 } = times.get(file.file) ?? {};
    return Math.max(LEAST_SHARE, Math.min(1, HEADROOM * (1 - sleptMs / wallMs)));
  };

  const hasRoomFor = (own: Running): boolean =>
    spare() >= own.share - 0.01 && (running.size < processors || ![own, ...running].some((each) => each.needsQuiet));

  return (run) => async (trial) => {
    const own = { share: shareOf(trial), needsQuiet: trial.permit === 'unmutated' && !trial.overlay, isCrowded: false };
    await (turn = turn.then(async () => {
      while (!hasRoomFor(own)) await new Promise<void>((resolve) => (onEnded = resolve));
      countSpare();
      running.add(own);
      for (const each of running) each.isCrowded ||= running.size > processors;
    }));
    const startedAt = performance.now();
    try {
      const result = await run(trial);
      const { wallMs = 0, sleptMs = 0 } = times.get(trial.file.file) ?? {};
      times.set(trial.file.file, {
        wallMs: wallMs + performance.now() - startedAt,
        sleptMs: sleptMs + sleptIn(result),
      });
      return own.isCrowded ? { ...result, isCrowded: true } : result;
    } finally {
      countSpare();
      running.delete(own);
      onEnded();
    }
  };
}
