// Runs test files with Jest's own runner, through the three modules that its config lets us replace.
import { createRequire } from 'node:module';
import path from 'node:path';
import { stableHash } from '../../../model/stable-hash.js';
import type { PipedStart } from '../../../runner/protocol.js';
import { ask } from '../../../runner/runtime/host-pipe.js';
import type { Question } from '../host/compilers.js';
import {
  jestPackages,
  moduleFor,
  type FileResult,
  type GlobalConfig,
  type ProjectConfig,
  type Transform,
  type TransformOptions,
  type Transformer,
} from '../internals.js';
import type { CircusEvent, CircusState } from './circus.js';
import { FileTexts, keepCompiledScripts, watchTransformer, type ScriptTransformer } from './shortcuts.js';

export interface Job {
  globalConfig: GlobalConfig;
  config: ProjectConfig;
  moduleMap: unknown;
  /** Beside a file's text, all that its compiled code depends on. */
  salt: string;
  globals: object;
}

export interface Environment {
  global: typeof globalThis;
  handleTestEvent?(event: CircusEvent, state: CircusState): unknown;
}

export interface Runtime {
  resetModules(): void;
}

export interface RunWatcher {
  /** Before the setup files load. */
  onStart(environment: Environment, runtime: Runtime): void;
  onModule(file: string, code?: string): void;
}

type RuntimeArguments = [
  config: unknown,
  environment: Environment,
  resolver: unknown,
  transformer: ScriptTransformer,
  texts: Map<string, string>,
  ...rest: unknown[],
];

interface RuntimeClass {
  new (...args: RuntimeArguments): Runtime;
  createResolver(config: ProjectConfig, moduleMap: unknown): unknown;
}

interface TestRunner {
  on(event: string, listener: (args: [test: unknown, outcome: never]) => void): void;
  runTests(tests: object[], watcher: object, options: object): Promise<void>;
}

/** Returns a function that runs a file once, and rejects with what kept its tests from running. */
export function openJest({
  places,
  install,
  job,
}: PipedStart<Job>): (file: string, shuffleSeed: number | undefined, watcher: RunWatcher) => Promise<FileResult> {
  Object.assign(globalThis, job.globals);
  const load = jestPackages(install);
  const require = createRequire(import.meta.url);
  const own = (name: string, exports: unknown): string => moduleFor(places.frameworkTemp, name, exports);
  const defaultOf = <Exports>(exports: unknown): Exports =>
    ((exports as { default?: unknown }).default ?? exports) as Exports;
  const Base = defaultOf<RuntimeClass>(job.config.runtime ? require(job.config.runtime) : load('jest-runtime'));
  const Runner = defaultOf<new (globalConfig: object, context: object) => TestRunner>(load('jest-runner'));
  const circus = defaultOf<(...args: unknown[]) => unknown>(require(job.config.testRunner));
  let current: RunWatcher;
  keepCompiledScripts();

  class WatchedRuntime extends Base {
    constructor(...[config, environment, resolver, transformer, texts, ...rest]: RuntimeArguments) {
      watchTransformer(transformer, current.onModule);
      super(config, environment, resolver, transformer, new FileTexts(texts), ...rest);
      current.onStart(environment, this);
    }
  }
  const transformer = own('transformer', {
    createTransformer: ({ index }: { index: number }) => hostsTransformer(index, job.salt),
  });
  const config: ProjectConfig = {
    ...job.config,
    cacheDirectory: path.join(places.frameworkTemp, 'jest'),
    runtime: own('runtime', WatchedRuntime),
    // Its last argument would have each test's result put into words for a reporter.
    testRunner: own('test-runner', (...args: unknown[]) => circus(...args.slice(0, 5))),
    // Jest tells transformers apart by their pattern and path.
    transform: job.config.transform.map(([pattern], index): Transform => [pattern, transformer, { index }]),
    ...{ cache: true, detectLeaks: false },
  };
  const HasteMap = defaultOf<{ getStatic(config: unknown): { getModuleMapFromJSON(json: unknown): unknown } }>(
    load('jest-haste-map'),
  );
  const resolver = Base.createResolver(config, HasteMap.getStatic(config).getModuleMapFromJSON(job.moduleMap));

  return (file, shuffleSeed, watcher) =>
    new Promise((resolve, reject) => {
      current = watcher;
      const order = { randomize: shuffleSeed !== undefined, seed: (shuffleSeed ?? 0) | 0 };
      const runner = new Runner({ ...job.globalConfig, ...order, silent: true }, {});
      runner.on('test-file-success', ([, result]) => resolve(result));
      runner.on('test-file-failure', ([, error]) => reject(error));
      runner
        .runTests([{ path: file, context: { config, resolver } }], { isInterrupted: () => false }, { serial: true })
        .catch(reject);
    });
}

function hostsTransformer(index: number, salt: string): Transformer {
  const supportsOf = (options: TransformOptions): Question['supports'] =>
    Object.fromEntries(Object.entries(options).filter(([name]) => name.startsWith('supports')));
  return {
    getCacheKey: (source, file, options) => stableHash(salt, index, file, source, JSON.stringify(supportsOf(options))),
    process: (source, file, options) => ask({ index, file, source, supports: supportsOf(options) } satisfies Question),
  };
}
