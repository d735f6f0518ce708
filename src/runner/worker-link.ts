import type { Server, Socket } from 'node:net';
import { within } from '../model/within.js';
import type { Child } from '../sandbox/child.js';
import type { Containment } from '../sandbox/containment.js';
import { killQuietly } from '../sandbox/processes.js';
import { projectFiles, withoutCopyPath, withoutSecrets } from '../sandbox/project-terms.js';
import type { Places } from '../sandbox/surroundings.js';
import {
  jsonLines,
  type HostReply,
  type HostRequest,
  type WorkerMessage,
  type WorkerResult,
  type WorkerTrial,
} from './protocol.js';
import { crash } from './trial-error.js';
import type { TrialError, TrialResult } from './trial.js';
import { readHeartbeat, watchWorker } from './watchdog.js';

const START_LIMIT_MS = 120_000;
const END_LIMIT_MS = 15_000;
/** Not every host notices that a worker was killed. */
const KILLED_LIMIT_MS = 1000;

/** One worker process, from its start to its end. */
export interface WorkerSession {
  run(trial: WorkerTrial, limits: { patienceMs: number; memoryMb: number }): Promise<WorkerResult>;
  /** Resolves to the errors raised while the worker shut down, or to null when it did not. */
  end(): Promise<TrialError[] | null>;
  /** A thread is only cut off. It ends with its host, which has a teardown to run first. */
  kill(): void;
}

/** Resolves to the errors when no worker came up, as when the test environment is not installed. */
export async function startWorker(
  host: Child<HostReply>,
  server: Server,
  { places, pidOf, title }: { places: Places; pidOf: Containment['pidOf']; title: string },
  request: HostRequest,
): Promise<WorkerSession | TrialError[]> {
  server.removeAllListeners('connection');
  const connected = new Promise<Socket>((resolve) => server.once('connection', resolve));
  host.send(request);
  const ended = host.reply().then((reply): TrialError[] => {
    if (reply && 'ended' in reply) return reply.ended;
    return [crash(reply && 'failed' in reply ? reply.failed : `${title} exited. ${host.lastOutput()}`)];
  });
  const socket = await within(START_LIMIT_MS, Promise.race([connected, ended]));
  if (!socket || Array.isArray(socket))
    return socket?.length ? socket : [crash(`${title} did not start a worker. ${host.lastOutput()}`)];
  const link = jsonLines<WorkerMessage, WorkerTrial>(socket);
  const hello = await link.receive();
  const greeting = hello && 'pid' in hello ? hello : null;
  const pid = greeting && pidOf(greeting.pid);
  if (!pid) return [crash('The worker exited as it started.')];

  let trialsRun = 0;
  let broken = false;
  const kill = (): void => {
    if (!broken && !greeting.endsWithHost) killQuietly(pid);
    broken = true;
    socket.destroy();
  };
  return {
    kill,
    async run(trial, limits) {
      const started = performance.now();
      const watchdog = watchWorker(pid, places.heartbeat, limits);
      link.send(trial);
      const outcome = await Promise.race([link.receive(), watchdog.alarm]);
      watchdog.stop();
      const fresh = trialsRun++ === 0;
      if (typeof outcome === 'object' && outcome && 'result' in outcome) {
        return { ...outcome.result, memoryMb: Math.max(outcome.result.memoryMb, watchdog.peakMb()) };
      }
      kill();
      const end = typeof outcome === 'string' ? outcome : outcome ? 'hung' : 'died';
      return {
        ...brokenOff(end, []),
        fresh,
        stoppedIn: readHeartbeat(places.heartbeat).test,
        ms: performance.now() - started,
      };
    },
    async end() {
      const limitMs = broken ? KILLED_LIMIT_MS : END_LIMIT_MS;
      socket.end();
      const errors = await within(limitMs, ended);
      if (!errors) kill();
      return errors ?? null;
    },
  };
}

export function brokenOff(end: TrialResult['end'], errors: TrialError[]): WorkerResult {
  return {
    end,
    errors,
    tests: [],
    ran: [],
    fresh: true,
    effects: [],
    watched: 0,
    staleCode: false,
    loopRounds: 0,
    ms: 0,
    memoryMb: 0,
  };
}

export function inProjectTerms(result: WorkerResult, places: Places): WorkerResult {
  const clean = (error: TrialError): TrialError => ({
    ...error,
    name: error.name && withoutSecrets(error.name, places),
    message: withoutCopyPath(error.message, places),
    stack: error.stack && withoutCopyPath(error.stack, places),
  });
  const own = (ids: string[]): string[] =>
    projectFiles(
      ids.map((id) => id.replace(/^mock:/, '').replace(/\?.*/, '')),
      places.dir,
    );
  const importedAsText = result.modules?.filter((id) => /[?&]raw\b/.test(id)) ?? [];
  const isTellable = (operand: number): boolean => withoutSecrets(String(operand), places) === String(operand);
  const ownTexts = (texts: string[]): string[] => [...own(texts.filter(Boolean)), ...texts.filter((file) => !file)];
  for (const test of result.tests) {
    if (test.texts) test.texts = ownTexts(test.texts);
    test.error &&= clean(test.error);
    test.retried &&= clean(test.retried);
    test.path &&= test.path.map((title) => withoutSecrets(title, places));
  }
  return {
    ...result,
    errors: result.errors.map(clean),
    closest: result.closest?.filter(([, left, right]) => isTellable(left) && isTellable(right)),
    texts: result.texts && ownTexts(result.texts),
    drawers: result.drawers && own(result.drawers),
    compiled: result.compiled?.flatMap((each) => own([each.file]).map((file) => ({ ...each, file }))),
    modules: result.modules && own(result.modules),
    readFiles: result.readFiles && own([...result.readFiles, ...importedAsText]),
  };
}
