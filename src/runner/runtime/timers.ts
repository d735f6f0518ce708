/** Packages keep queues behind short timers, such as animation frames, and would stall if those never fired. */
const SHORT_MS = 20;
const IMMINENT_MS = 3;
const DRAIN_ROUNDS = 3;

/** Node keeps these on every timer. */
export interface Timer extends NodeJS.Timeout {
  _destroyed: boolean;
  _idleStart: number;
  _idleTimeout: number;
  _repeat: number | null;
  _timerArgs?: unknown[];
  _onTimeout(...args: unknown[]): void;
}

export interface TimerWatch {
  /** Waits for timers that are about to fire. A worker that shuts down takes long enough for them to. */
  settle(): Promise<void>;
  /** Fires the short timers now and drops the rest, so that none runs during the next trial. */
  drain(): Promise<void>;
}

export function watchTimers(global: typeof globalThis): TimerWatch {
  const started: Timer[] = [];
  const { clearTimeout, setImmediate, setTimeout } = global;
  for (const name of ['setTimeout', 'setInterval'] as const) {
    (global[name] as unknown) = new Proxy(global[name], {
      apply(start, self, args) {
        const timer = Reflect.apply(start, self, args) as Timer;
        started.push(timer);
        return timer;
      },
    });
  }
  const isDueWithin =
    (ms: number) =>
    (timer: Timer): boolean =>
      !timer._destroyed && !timer._repeat && timer._idleTimeout <= ms;

  return {
    settle: () =>
      new Promise((resolve) => (started.some(isDueWithin(IMMINENT_MS)) ? setTimeout(resolve, IMMINENT_MS) : resolve())),
    async drain() {
      for (let round = 0; started.length > 0; round++) {
        const due = (round < DRAIN_ROUNDS ? started.filter(isDueWithin(SHORT_MS)) : []).map((timer) =>
          timer._onTimeout.bind(timer, ...(timer._timerArgs ?? [])),
        );
        for (const timer of started.splice(0)) clearTimeout(timer);
        for (const fire of due) setImmediate(fire);
        if (due.length > 0) await new Promise((resolve) => setImmediate(resolve));
      }
    },
  };
}
