/** The part of an `AbortSignal` that long-lived work listens to. */
export interface Signal extends Pick<AbortSignal, 'aborted' | 'reason' | 'throwIfAborted'> {
  addEventListener(type: 'abort', stop: () => void): void;
  removeEventListener(type: 'abort', stop: () => void): void;
}

/** A signal that stands for that of whichever job is in hand, so that workers can outlive a cancelled job. */
export class Cancellation extends EventTarget implements Signal {
  private current: AbortSignal | undefined;
  private timer: NodeJS.Timeout | undefined;

  /** Once a job's signal aborts, nothing new starts. Listeners hear of it only if the job is still in hand `graceMs` later. */
  constructor(private readonly graceMs: number) {
    super();
  }

  get aborted(): boolean {
    return this.current?.aborted ?? false;
  }

  get reason(): unknown {
    return this.current?.reason;
  }

  throwIfAborted(): void {
    this.current?.throwIfAborted();
  }

  follow(signal: AbortSignal | undefined): void {
    clearTimeout(this.timer);
    this.current?.removeEventListener('abort', this.onAbort);
    this.current = signal;
    signal?.addEventListener('abort', this.onAbort);
  }

  private readonly onAbort = (): void => {
    this.timer = setTimeout(() => this.dispatchEvent(new Event('abort')), this.graceMs);
  };
}

/** Aborts when the first of these does. */
export function anySignal(...signals: (AbortSignal | undefined)[]): AbortSignal {
  return AbortSignal.any(signals.filter((signal) => signal !== undefined));
}
