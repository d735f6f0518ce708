import process from 'node:process';
import timerPromises from 'node:timers/promises';
import { spyOn } from '../../sandbox/guard/spy.js';
import type { Timer } from './timers.js';

const CHECK_EVERY_MS = 25;
const { clearInterval, clearTimeout, setImmediate, setInterval } = globalThis;

export interface DeadlockWatch {
  /** Changes whenever a test starts. */
  progress(): number;
  /** Whether something that Node's event loop does not count could still wake the test. */
  mayBeWoken(): boolean;
  /** The test or hook is waiting, and a time limit of this length will end that. */
  onWaiting(limitMs: number): void;
  /** The framework's time limit has been made to fire this much sooner. */
  onSkipped(ms: number): void;
  /** Nothing can ever wake the test, and it has no time limit. */
  onStuck(): void;
}

/** Something of ours that keeps the process running. */
type Channel = { ref(): unknown; unref(): unknown } | null | undefined;

/**
 * A mutant often leaves a test waiting for a promise that nothing will settle. Node knows when that is so: with our own
 * channels let go, it announces that it is about to exit. The framework's time limit, which must not keep it running either, then need not be sat out.
 * Returns a function that starts watching, which returns one that stops.
 */
export function watchDeadlocks(
  channels: Channel[],
  isTimeLimit: (timer: Timer) => boolean,
): (watch: DeadlockWatch) => () => void {
  const unreferenced = new Set<Timer>();
  let hiddenTimers = false;
  const sample = setInterval(() => {}, CHECK_EVERY_MS);
  clearInterval(sample);
  spyOn(Object.getPrototypeOf(sample) as object, 'unref', (_, timer) => unreferenced.add(timer as Timer));
  for (const name of ['setTimeout', 'setInterval'])
    spyOn(timerPromises, name, (args) => (hiddenTimers ||= (args[2] as { ref?: boolean } | undefined)?.ref === false));

  return (watch) => {
    let seen = -1;
    const hold = (): void => {
      process.off('beforeExit', onIdle);
      for (const channel of channels) channel?.ref();
    };
    const onIdle = (): void => {
      hold();
      if (hiddenTimers || watch.mayBeWoken()) return;
      const due = (timer: Timer): number => timer._idleStart + timer._idleTimeout;
      const [next] = [...unreferenced]
        .filter((timer) => !timer._destroyed && timer !== check)
        .sort((a, b) => due(a) - due(b));
      if (!next) return watch.onStuck();
      if (!isTimeLimit(next)) return;
      const { _onTimeout: fire, _idleTimeout: limitMs } = next;
      clearTimeout(next);
      watch.onSkipped(limitMs);
      setImmediate(fire);
    };
    const check = setInterval(() => {
      const stalled = seen === watch.progress();
      seen = watch.progress();
      for (const timer of stalled ? unreferenced : [])
        if (timer._destroyed) unreferenced.delete(timer);
        else if (isTimeLimit(timer)) watch.onWaiting(timer._idleTimeout);
      // A listener of the project's own would be woken by this.
      if (!stalled || process.listenerCount('beforeExit') > 0) return;
      process.on('beforeExit', onIdle);
      for (const channel of channels) channel?.unref();
    }, CHECK_EVERY_MS).unref();

    return () => {
      clearInterval(check);
      hold();
      for (const timer of unreferenced) if (timer._destroyed) unreferenced.delete(timer);
    };
  };
}
