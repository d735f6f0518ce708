import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { TestProject, Vitest } from 'vitest/node';
import { builtModule } from '../../../project/own-package.js';
import type { Install } from '../../../runner/framework.js';
import { hostOptions, type HostReady, type HostReply, type HostRequest } from '../../../runner/protocol.js';
import { watchEffects } from '../../../runner/runtime/effects.js';
import { toTrialError } from '../../../runner/trial-error.js';
import type { TrialError } from '../../../runner/trial.js';
import { isPackage } from '../packages.js';
import type { WorkerOptions } from '../worker/attach.js';
import { describeVitest, forceIsolation, setupModules } from './describe-vitest.js';
import { callConsoleHook, canFailRun } from './run-hooks.js';
import { setUp, startVitest, tearDown } from './start-vitest.js';

/** The entry of the process that holds one Vitest and starts a worker for each request. */

const options = hostOptions();
const reply = (message: HostReply): void => void process.send?.(message);
const fail = (error: unknown): void => reply({ failed: describe(error) });

process.on('message', (request) => request === 'close' && void tearDown());
try {
  const { vitest, filters, flags } = await startVitest(options, {});
  const ready = { ...(await prepare(vitest, filters)), flags };
  process.on('message', (request: HostRequest | 'close') => {
    if (request !== 'close') runFile(vitest, request).then((ended) => reply({ ended }), fail);
  });
  reply({ ready });
} catch (error) {
  fail(error);
}

async function prepare(vitest: Vitest, filters: string[]): Promise<HostReady> {
  const info = describeVitest(vitest, await vitest.globTestSpecifications(filters), options);
  const projects = [vitest.getRootProject(), ...vitest.projects];
  const longerBy = roomForImports(projects, options.install);
  if (longerBy > 0) return { info, longerBy, setup: { runs: false, modules: [], effects: [] }, coldProjects: [] };
  // Vitest sets up only the projects whose tests it runs.
  const isRun = ({ name }: TestProject): boolean => info.testFiles.some(({ project }) => project === name);
  const running = [vitest.getRootProject(), ...vitest.projects.filter(isRun)];
  const effects = running.some(({ config }) => [config.globalSetup].flat().length > 0)
    ? watchEffects(options.places)
    : null;
  // Vitest would run global setup inside the first trial, and what it writes would be undone with that trial's writes.
  if (effects && info.testFiles.length > 0) await setUp(vitest, running);
  forceIsolation(vitest);
  // A filter runs here, and its answer comes only when the worker has ended.
  const filtersErrors = vitest.config.onUnhandledError !== undefined;
  installRunner(vitest, {
    ...options,
    hostReadsLogs: callConsoleHook(vitest),
    hostJudgesErrors: filtersErrors || vitest.config.dangerouslyIgnoreUnhandledErrors,
  });
  const coldProjects = vitest.projects.filter(
    (project) => filtersErrors || !['forks', 'threads'].includes(project.config.pool) || isNative(project),
  );
  return {
    info,
    setup: {
      runs: effects !== null,
      canFailRun: canFailRun(vitest),
      modules: setupModules(vitest, options.places.dir),
      // Node's own loader does not tell which modules a file has loaded, so any may have been.
      effects: [...(effects?.seen ?? []), ...(vitest.projects.some(isNative) ? ['reads' as const] : [])],
    },
    coldProjects: coldProjects.map(({ name }) => name),
  };
}

/**
 * Vitest takes an import for its own when it begins as the path of its `dist` folder ends, past the length of the root's.
 * With `st` left over, `import 'stream'` fails. This is how much longer the copy's path must be for no such end to be left.
 */
function roomForImports(projects: TestProject[], { packageDir }: Install): number {
  const leftOver = projects.map(({ config }) => path.join(packageDir, 'dist').length - config.root.length);
  let longerBy = 0;
  while (leftOver.some((length) => length > longerBy && length - longerBy <= '/dist'.length)) longerBy++;
  return longerBy;
}

function isNative({ config }: Pick<TestProject, 'config'>): boolean {
  return config.experimental?.viteModuleRunner === false;
}

async function runFile(vitest: Vitest, { file, invalidate }: HostRequest): Promise<TrialError[]> {
  if (invalidate === 'all') for (const { vite } of vitest.projects) vite.moduleGraph.invalidateAll();
  else for (const changed of invalidate) vitest.invalidateFile(changed.split(path.sep).join('/'));
  const project = vitest.projects.find(({ name }) => name === file.project);
  if (!project) throw new Error(`Vitest has no project named "${file.project}".`);
  const { unhandledErrors } = await vitest.runTestSpecifications([
    project.createSpecification(path.join(options.places.dir, file.file).split(path.sep).join('/')),
  ]);
  return vitest.config.dangerouslyIgnoreUnhandledErrors
    ? []
    : unhandledErrors.map((error) =>
        toTrialError({ ...(error as object), message: describe(error) }, false, isPackage),
      );
}

/** Vitest wraps the telling error in one or two of its own. */
function describe(error: unknown): string {
  const { message, cause, errors } = (error ?? {}) as { message?: string; cause?: unknown; errors?: unknown[] };
  const inner = cause ?? errors?.[0];
  const own = message ?? String(error);
  const detail = inner ? describe(inner) : '';
  return own.includes(detail) ? own : `${own}\n${detail}`;
}

/** Has every project's workers use a runner that extends their usual one and takes trials. */
function installRunner(vitest: Vitest, options: WorkerOptions): void {
  const [major = 0, minor = 0] = options.install.version.split('.').map(Number);
  const hasTestRunner = major > 4 || (major === 4 && minor >= 1);
  const attach = JSON.stringify(builtModule('frameworks/vitest/worker/attach.js'));
  vitest.projects.forEach(({ config }, index) => {
    const file = path.join(options.places.scratch, `runner-${index}.mjs`);
    // Node's own loader would look for packages from the scratch folder, and takes no paths.
    const named = (module: string): string =>
      JSON.stringify(isNative({ config }) ? pathToFileURL(module).href : module);
    const main = isNative({ config }) ? named(path.join(options.install.packageDir, 'dist', 'index.js')) : "'vitest'";
    const stock = hasTestRunner
      ? `{ TestRunner as Base } from ${main}`
      : "{ VitestTestRunner as Base } from 'vitest/runners'";
    // Node loads the worker code itself, so the project's plugins and mocks never see it.
    fs.writeFileSync(
      file,
      `import ${config.runner ? `Base from ${named(config.runner)}` : stock};
import { vi } from ${main};
const { attach } = process.getBuiltinModule('node:module').createRequire(${attach})(${attach});
export default class extends Base {
  constructor(config) {
    super(config);
    attach(this, { global: globalThis, vi }, ${JSON.stringify(options)});
  }
}
`,
    );
    config.runner = file.split(path.sep).join('/');
  });
}
