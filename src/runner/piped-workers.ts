// The host's side of a framework whose workers we start ourselves. Each talks to the host through a pipe that it can read
// without an event loop, so it has its trial before the project's code loads and can report as it exits.
import { spawn } from 'node:child_process';
import net, { type Socket } from 'node:net';
import { stripVTControlCharacters } from 'node:util';
import type { SuiteInfo, TestFileRef } from '../model/project.js';
import { builtModule } from '../project/own-package.js';
import {
  jsonLines,
  type HostOptions,
  type HostReady,
  type HostReply,
  type HostRequest,
  type JsonLines,
  type PipedMessage,
  type PipedStart,
  type PlainRunRequest,
  type WorkerMessage,
  type WorkerResult,
  type WorkerTrial,
} from './protocol.js';
import { crash } from './trial-error.js';
import type { FailedTest, TrialError } from './trial.js';

/** The guard and the preload are ES modules that are required. Tests that truly need the flag fail, as a limit of ours. */
const FORBIDS_OUR_MODULES = /^--no-(experimental-)?require-module$/;
const OUTPUT_KEPT = 2000;
/** A daemon that a test started may hold the worker's output open. */
const LAST_OUTPUT_MS = 100;

export interface WorkerCommand {
  /** What Node is started with. */
  args: string[];
  /** A module of ours that loads before all others. Absolute. */
  preload?: string;
  env?: NodeJS.ProcessEnv;
  /** As a request says. By default only the tests can fail the run. */
  checksTypes?: boolean;
  /** Whatever else the worker has to know. */
  job: unknown;
  /** For what the worker asks while it runs. */
  answer?(question: never): unknown;
}

interface PipedWorker {
  pid: number | undefined;
  link: JsonLines<WorkerMessage, WorkerTrial | null>;
  /** What is wrong with the way it ended, unless its last result has told of a failure. */
  ended: Promise<TrialError[]>;
}

/** Settles when the runner asks this process to tear down and end, which it may do at any moment. */
const closed = new Promise<void>((resolve) => process.on('message', (message) => message === 'close' && resolve()));

function fail(error: unknown): void {
  process.send?.({ failed: error instanceof Error ? error.message : String(error) } satisfies HostReply);
}

/** Runs a host from its start to its end. The runner hears of a start that fails. */
export async function runHost(serve: () => Promise<void>): Promise<never> {
  await serve().catch((error: unknown) => (fail(error), closed));
  return process.exit();
}

/** Tells the runner that the host is ready, and starts a worker for each request until it is closed. */
export function serveTrials(
  options: HostOptions,
  ready: HostReady,
  commandFor: (request: HostRequest) => WorkerCommand,
): Promise<void> {
  const relay = async (request: HostRequest): Promise<HostReply> => {
    const {
      pid,
      link: worker,
      ended,
    } = startWorker(options, { checksTypes: request.checksTypes, ...commandFor(request) });
    if (pid === undefined) return { ended: await ended };
    const socket = net.connect(options.places.socket);
    const runner = jsonLines<WorkerTrial, WorkerMessage>(socket);
    runner.send({ pid, endsWithHost: false });
    void (async () => {
      for (let trial; trial !== null;) worker.send((trial = await runner.receive()));
    })();
    for (let message; (message = await worker.receive());) runner.send(message);
    socket.end();
    return { ended: await ended };
  };
  process.on('message', (request: HostRequest | 'close') => {
    if (request !== 'close') relay(request).then((reply) => process.send?.(reply), fail);
  });
  process.send?.({ ready } satisfies HostReply);
  return closed;
}

/** Answers the one request of a `plainRun` process. */
export async function servePlainRun(run: (request: PlainRunRequest) => Promise<FailedTest[] | null>): Promise<void> {
  const request = await new Promise<PlainRunRequest | 'close'>((resolve) => process.once('message', resolve));
  if (request !== 'close') process.send?.(await run(request).catch(() => null));
  await closed;
}

/** Runs a worker outside any trial. Null when it gave no result. */
export async function runOnce(
  options: HostOptions,
  command: WorkerCommand,
  file: string,
): Promise<WorkerResult | null> {
  const { link, ended } = startWorker(options, command);
  link.send({ file, last: true });
  const [message, errors] = await Promise.all([link.receive(), ended]);
  return message && 'result' in message ? { ...message.result, errors: [...message.result.errors, ...errors] } : null;
}

/** Runs a process that answers with one question and ends. Throws what it printed when it does not. */
export async function askOnce<Answer>(options: HostOptions, command: WorkerCommand): Promise<Answer> {
  let told: Answer | undefined;
  const { link, ended } = startWorker(options, { ...command, answer: (given: Answer) => void (told = given) });
  const [, errors] = await Promise.all([link.receive(), ended]);
  if (told === undefined) throw new Error(errors[0]?.message ?? 'It ended without listing any test file.');
  return told;
}

/** Whether these flags or modules have ts-node check types, as it does by default. */
export function loadsTypeChecker(words: string[]): boolean {
  const { NODE_OPTIONS = '', TS_NODE_TRANSPILE_ONLY } = process.env;
  return !TS_NODE_TRANSPILE_ONLY && [...words, NODE_OPTIONS].some((word) => /\bts-node\b(?!.*transpile)/.test(word));
}

/** For a framework that has no projects, aliases or coverage of its own. The files are project paths. */
export function plainInfo(name: string, { install }: HostOptions, tests: string[], supportFiles: string[]): SuiteInfo {
  return {
    runners: [{ name, version: install.version }],
    testFiles: tests.map((file) => ({ file, project: '' })),
    supportFiles,
    aliases: [],
    coverage: { provider: null, globs: [] },
    leftOut: [],
    resets: {},
    fileParallelism: true,
    isolate: true,
  };
}

export function failedTests(file: TestFileRef, tests: WorkerResult['tests']): FailedTest[] {
  return tests.flatMap(({ error }, index) => (error ? { ...file, index, error: error.message, kind: error.kind } : []));
}

function startWorker(
  { places, install, strykerSwitches }: HostOptions,
  { args, preload, env, checksTypes, job, answer }: WorkerCommand,
): PipedWorker {
  const first = preload ? ['--require', builtModule('runner/runtime/preload.js')] : [];
  const child = spawn(process.execPath, [...first, ...args.filter((arg) => !FORBIDS_OUR_MODULES.test(arg))], {
    env: { ...process.env, ...env, ...(!checksTypes && { TS_NODE_TRANSPILE_ONLY: 'true' }) },
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
    windowsHide: true,
  });
  const pipe = jsonLines<PipedMessage, unknown>(child.stdio[3] as Socket);
  pipe.send({ places, install, strykerSwitches, job, preload } satisfies PipedStart);
  let output = '';
  let isRed = false;
  child.stderr!.setEncoding('utf8').on('data', (text: string) => (output = (output + text).slice(-OUTPUT_KEPT)));

  const receive = async (): Promise<WorkerMessage | null> => {
    for (;;) {
      const message = await pipe.receive();
      if (message && 'question' in message) {
        const answered = Promise.resolve(message.question as never).then(answer);
        pipe.send(
          await answered.then(
            (answer) => ({ answer }),
            (error: Error) => ({ error: String(error.message) }),
          ),
        );
        continue;
      }
      if (message && 'result' in message)
        isRed = message.result.errors.length > 0 || message.result.tests.some(({ error }) => error);
      return message;
    }
  };
  const exited = new Promise<number | string>((resolve) => {
    child.on('error', ({ message }) => resolve(message)).on('close', (code, signal) => resolve(code ?? signal!));
    child.on('exit', (code, signal) => setTimeout(resolve, LAST_OUTPUT_MS, code ?? signal!));
  });
  const errorsOf = (code: number | string): TrialError[] =>
    code === 0 || isRed ? [] : [crash(stripVTControlCharacters(output).trim() || `The process ended with ${code}.`)];
  return { pid: child.pid, link: { send: pipe.send, receive }, ended: exited.then(errorsOf) };
}
