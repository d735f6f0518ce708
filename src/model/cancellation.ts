/** The part of an `AbortSignal` that long-lived work listens to. */
export interface Signal extends Pick<AbortSignal, 'aborted' | 'reason' | 'throwIfAborted'> {
  addEventListener(type: 'abort', stop: () => void): void;
  removeEventListener(type: 'abort', stop: () => void): void;
}

/** A signal that stands for that of whichever job is in hand, so that workers can outlive a cancelled job. */
export class Cancellation extends EventTarget implements Signal {
  private current: AbortSignal | undefined;

  get aborted(): boolean {
    return this.current?.aborted ?? false;
  }

  get reason(): unknown {
    return this.current?.reason;
  }

  throwIfAborted(): void {
    this.current?.throwIfAborted();
  }

  /** Once `signal` aborts, nothing new starts. Listeners hear of it only if the job has not ended `graceMs` later. */
  async during<T>(signal: AbortSignal | undefined, graceMs: number, job: () => Promise<T>): Promise<T> {
    let timer: NodeJS.Timeout | undefined;
    const onAbort = (): void => void (timer = setTimeout(() => this.dispatchEvent(new Event('abort')), graceMs));
    this.current = signal;
    signal?.addEventListener('abort', onAbort);
    try {
      signal?.throwIfAborted();
      return await job();
    } finally {
      signal?.removeEventListener('abort', onAbort);
      clearTimeout(timer);
    }
  }
}
