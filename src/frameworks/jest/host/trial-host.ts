// The entry of the process that holds one Jest. It stands in for Jest's runner, between global setup and teardown.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { TestFileRef } from '../../../model/project.js';
import { stableHash } from '../../../model/stable-hash.js';
import { builtModule } from '../../../project/own-package.js';
import { runHost, serveTrials, type WorkerCommand } from '../../../runner/piped-workers.js';
import { hostOptions, type HostReady, type HostRequest } from '../../../runner/protocol.js';
import { watchEffects, type EffectWatch } from '../../../runner/runtime/effects.js';
import { loadedFiles } from '../../../runner/runtime/loaded-files.js';
import { projectFiles } from '../../../sandbox/project-terms.js';
import { repeatedFlags } from '../command-line.js';
import { moduleFor, type GlobalConfig, type JestTest, type ProjectConfig } from '../internals.js';
import type { Job } from '../worker/jest-runs.js';
import { checksTypes, inlinedFiles, openCompiler, withoutDiagnostics } from './compilers.js';
import { describeJest, howItRuns } from './describe-jest.js';
import { canFailRun, runJest, testFileRefs } from './start-jest.js';

const options = hostOptions();
const { places, install } = options;
let refs = new Map<JestTest, TestFileRef>();
let effects: EffectWatch | undefined;
const usualGlobals = Object.keys(globalThis);
let hasJudges = false;
let served: Promise<void> | undefined;

class Runner {
  constructor(private readonly globalConfig: GlobalConfig) {}
  runTests = (): Promise<void> => serve(this.globalConfig);
}

function choose(tests: JestTest[]): JestTest[] {
  refs = testFileRefs(tests, places.dir);
  effects = watchEffects(places, { ignoresTools: true });
  const runner = moduleFor(places.frameworkTemp, 'runner', Runner);
  const ours = new Map(tests.map(({ context }) => [context, { ...context, config: { ...context.config, runner } }]));
  return tests
    .filter(({ context }) => !howItRuns(context.config))
    .map((test) => ({ ...test, context: ours.get(test.context)! }));
}

function serve(globalConfig?: GlobalConfig): Promise<void> {
  const contexts = new Map([...refs].map(([{ context }, { project }]) => [project, context]));
  const configs = [...contexts.values()].map(({ config }) => config);
  const inlined = [...contexts.values()].flatMap(inlinedFiles);
  const runs = [globalConfig, ...configs].some((each) => each?.globalSetup ?? each?.globalTeardown);
  const modules = projectFiles([...loadedFiles(), ...inlined], places.dir);
  const info = describeJest(refs, globalConfig, options);
  const teardowns = [globalConfig, ...configs].flatMap((each) => each?.globalTeardown ?? []);
  const ready: HostReady = {
    info: {
      ...info,
      supportFiles: [...info.supportFiles, ...modules.filter((file) => /(^|\/)jest[.-][^/]*$/.test(file))],
      fileParallelism: !isSerial(modules),
    },
    setup: {
      runs,
      canFailRun: hasJudges || teardowns.some(canFailRun),
      modules,
      effects: runs ? [...effects!.seen] : [],
    },
    coldProjects: [],
    flags: repeatedFlags(options.args),
    checksTypes: configs.some(checksTypes),
  };

  // What is compiled is kept on disk by its text. A type check rests on other files too, so it holds for this host only.
  const salts = {
    checked: randomUUID(),
    unchecked: stableHash(...inlined.flatMap((file) => fs.readFileSync(file, 'utf8').match(/const enum[^}]*/g) ?? [])),
  };
  // In band, tests see what global setup has put on the global object. Only data can follow them into a worker.
  const globals = Object.fromEntries(
    Object.entries(globalThis).filter(([name, value]) => !usualGlobals.includes(name) && isData(value)),
  );
  const compilers = new Map<string, ReturnType<typeof openCompiler>>();
  const commandFor = ({ file: { project }, checksTypes: isAsked }: HostRequest): WorkerCommand => {
    const context = contexts.get(project);
    if (!context) throw new Error(`Jest has no project named "${project}".`);
    const { config } = context;
    const mode = isAsked && checksTypes(config) ? 'checked' : 'unchecked';
    const compiled = (): ProjectConfig =>
      mode === 'checked' ? config : withoutDiagnostics(config, places.frameworkTemp);
    if (!compilers.has(mode + project)) compilers.set(mode + project, openCompiler(install, compiled()));
    return {
      // Each run makes all its modules anew, and a larger young generation halves the time spent on collecting them.
      args: ['--max-semi-space-size=48', ...process.execArgv, builtModule('frameworks/jest/worker/trial-worker.js')],
      job: {
        globalConfig: globalConfig!,
        config,
        moduleMap: context.moduleMap.toJSON(),
        salt: salts[mode],
        globals,
      } satisfies Job,
      answer: compilers.get(mode + project),
    };
  };
  return (served ??= serveTrials(options, ready, commandFor));
}

/** Jest's own `maxWorkers` is ours by now. */
function isSerial(modules: string[]): boolean {
  const configs = ['package.json', 'jest.config.json', ...modules.map((file) => path.join(places.dir, file))];
  const texts = [options.args.join(' '), ...configs.filter(fs.existsSync).map((file) => fs.readFileSync(file, 'utf8'))];
  return (
    /(^| )(-i|--run-?in-?band)( |$)/i.test(texts[0]!) ||
    texts.some((text) => /(-w|max-?workers)["']?[ =:]+["']?1\b(?![%\d])/i.test(text))
  );
}

function isData(value: unknown): boolean {
  try {
    return isDeepStrictEqual(JSON.parse(JSON.stringify(value)), value);
  } catch {
    return false;
  }
}

await runHost(async () => {
  await runJest(options, {
    choose,
    flags: ['--coverage=false'],
    keepsJudges: (hasSome) => ((hasJudges = hasSome), false),
  });
  // Jest starts no runner when there is nothing to run.
  await (served ?? serve());
});
