import type { Overlay } from '../model/project.js';
import { startChild, type Child } from './child.js';
import type { PlainRunRequest } from './host/plain-run.js';
import { withoutCopyPath } from './project-terms.js';
import type { HostOptions, HostReady, HostReply } from './protocol.js';
import { StartError, type FailedTest } from './runner.js';
import { UNTOUCHED, type Stage } from './stage.js';
import { within } from './within.js';

const FIRST_START_LIMIT_MS = 600_000;
const TEARDOWN_LIMIT_MS = 30_000;
const PLAIN_RUN_LIMIT_MS = 3_600_000;

/** The process that holds a copy's Vitest. It starts again whenever it is needed after it has ended. */
export interface VitestHost {
  start(overlay?: Overlay): Promise<HostReady>;
  running(): Promise<Child<HostReply>>;
  /** Lets global setup undo what it did, which may lie outside the copy. */
  close(): Promise<void>;
  kill(): Promise<void>;
  /** Runs files once with Vitest's own runner, on the untouched copy. */
  runPlainly(request: PlainRunRequest): Promise<FailedTest[] | null>;
}

export function vitestHost(stage: Stage, options: HostOptions, signal: AbortSignal | undefined): VitestHost {
  const { places, env } = stage.surroundings;
  let host: Child<HostReply> | null = null;
  let plainRun: Child<FailedTest[] | null> | null = null;
  let hostOverlay = UNTOUCHED;
  let hasGlobalSetup = false;
  let startLimitMs = FIRST_START_LIMIT_MS;

  const kill = async (): Promise<void> => {
    const doomed = [host, plainRun];
    host = plainRun = null;
    await Promise.all(doomed.map((child) => child?.kill()));
  };
  const close = async (): Promise<void> => {
    if (host && hasGlobalSetup && !signal?.aborted) {
      host.send('close');
      await within(TEARDOWN_LIMIT_MS, host.reply());
    }
    await kill();
  };
  /** Global setup expects to find the files as they were before it first ran. */
  const setStage = async (overlay: Overlay): Promise<void> => {
    await close();
    if (hasGlobalSetup) stage.forgetSetup();
    await stage.set(overlay);
    signal?.throwIfAborted();
  };

  const start = async (overlay = hostOverlay): Promise<HostReady> => {
    await setStage((hostOverlay = overlay));
    const started = performance.now();
    const child = (host = startChild<HostReply>('trial-host', options, env));
    const reply = await within(startLimitMs, child.reply());
    signal?.throwIfAborted();
    if (!reply || !('ready' in reply)) {
      await kill();
      throw new StartError(withoutCopyPath(reply && 'failed' in reply ? reply.failed : `Vitest did not start. ${child.lastOutput()}`, places));
    }
    if (startLimitMs === FIRST_START_LIMIT_MS) startLimitMs = 60_000 + 10 * (performance.now() - started);
    hasGlobalSetup = reply.ready.setup.runs;
    stage.adopt();
    stage.takeChanged();
    return reply.ready;
  };

  return {
    start,
    close,
    kill,
    async running() {
      while (!host) await start();
      return host;
    },
    async runPlainly(request) {
      await setStage(UNTOUCHED);
      plainRun = startChild('plain-run', options, env);
      plainRun.send(request);
      const failed = await within(PLAIN_RUN_LIMIT_MS, plainRun.reply());
      await kill();
      signal?.throwIfAborted();
      stage.undoWrites();
      return failed?.map((test) => ({ ...test, error: withoutCopyPath(test.error, places) })) ?? null;
    },
  };
}
