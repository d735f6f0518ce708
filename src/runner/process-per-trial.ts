// A whole host for a framework that can only list its test files and run one of them in a new process.
import net from 'node:net';
import path from 'node:path';
import type { TestFileRef } from '../model/project.js';
import { projectPath } from '../project/paths.js';
import {
  hostOptions,
  jsonLines,
  type HostOptions,
  type HostReply,
  type HostRequest,
  type WorkerMessage,
  type WorkerResult,
  type WorkerTrial,
} from './protocol.js';
import { openHeartbeat } from './runtime/side-files.js';
import type { Effect, TestResult, TrialError } from './trial.js';

/** Nothing watches the tests from inside, so they are taken to do everything: none is cached or run beside another. */
const UNSEEN_EFFECTS: Effect[] = ['writes', 'reads', 'spawns', 'network', 'shared-resource'];

export interface FileResult {
  /** As declared. `line` is 0 when unknown. */
  tests: Pick<TestResult, 'path' | 'line' | 'state' | 'error' | 'ms'>[];
  /** Failures outside any test. */
  errors: TrialError[];
}

/** Both run in the project's folder inside the copy, and every process that they start is contained. */
export interface ProcessPerTrial {
  /** Paths of the test files. */
  listFiles(options: HostOptions): Promise<string[]>;
  /** Null when the process died without a result. */
  runFile(file: string, options: HostOptions): Promise<FileResult | null>;
}

/** Call this in the module that `TestFramework.host` names. */
export async function serveProcessPerTrial({ listFiles, runFile }: ProcessPerTrial): Promise<void> {
  const options = hostOptions();
  const { places, install } = options;
  const reply = (message: HostReply): void => void process.send?.(message);
  const fail = (error: unknown): void => reply({ failed: error instanceof Error ? error.message : String(error) });
  const beat = openHeartbeat(places);

  /** The host stands in for a worker that takes one trial. A hung one ends with the host, and its children with it. */
  const runTrial = async (): Promise<void> => {
    const socket = net.connect(places.socket);
    const link = jsonLines<WorkerTrial, WorkerMessage>(socket);
    link.send({ pid: process.pid, endsWithHost: true });
    try {
      const trial = await link.receive();
      const started = performance.now();
      beat(-1);
      const result = trial && (await runFile(trial.file, options));
      if (result) link.send({ result: workerResult(result, performance.now() - started) });
    } finally {
      socket.end();
    }
  };

  process.on('message', (request: HostRequest | 'close') => {
    if (request === 'close') process.exit();
    runTrial().then(() => reply({ ended: [] }), fail);
  });
  try {
    const files = (await listFiles(options)).map((file) => projectPath(places.dir, path.resolve(file)));
    const testFiles = files.sort().map((file): TestFileRef => ({ file, project: '' }));
    reply({
      ready: {
        info: {
          version: install.version,
          testFiles,
          supportFiles: [],
          aliases: [],
          coverage: { provider: null, globs: [] },
          leftOut: [],
          fileParallelism: false,
          isolate: true,
        },
        setup: { runs: false, modules: [], effects: [] },
        coldProjects: [''],
      },
    });
  } catch (error) {
    fail(error);
  }
}

function workerResult({ tests, errors }: FileResult, ms: number): WorkerResult {
  return {
    end: 'done',
    tests: tests.map((test, index) => ({ ...test, index, suites: [], limitMs: 0 })),
    ran: tests.flatMap(({ state }, index) => (state === 'skipped' ? [] : index)),
    errors,
    effects: UNSEEN_EFFECTS,
    fresh: true,
    watched: 0,
    staleCode: false,
    loopRounds: 0,
    ms,
    memoryMb: 0,
  };
}
