import fs from 'node:fs';
import path from 'node:path';
import type { Vitest } from 'vitest/node';
import { builtModule } from '../../../project/own-package.js';
import { hostOptions, type HostReady, type HostReply, type HostRequest } from '../../../runner/protocol.js';
import { watchEffects } from '../../../runner/runtime/effects.js';
import type { TrialError } from '../../../runner/trial.js';
import { toTrialError } from '../trial-error.js';
import type { WorkerOptions } from '../worker/attach.js';
import { callConsoleHook } from './console-hook.js';
import { describeVitest, forceIsolation, setupModules } from './describe-vitest.js';
import { setUp, startVitest, tearDown } from './start-vitest.js';

/** The entry of the process that holds one Vitest and starts a worker for each request. */

const options = hostOptions();
const reply = (message: HostReply): void => void process.send?.(message);
const fail = (error: unknown): void => reply({ failed: describe(error) });

process.on('message', (request) => request === 'close' && void tearDown());
try {
  const vitest = await startVitest(options, {});
  const ready = await prepare(vitest);
  process.on('message', (request: HostRequest | 'close') => {
    if (request !== 'close') runFile(vitest, request).then((ended) => reply({ ended }), fail);
  });
  reply({ ready });
} catch (error) {
  fail(error);
}

async function prepare(vitest: Vitest): Promise<HostReady> {
  const info = describeVitest(vitest, await vitest.globTestSpecifications(), options);
  const projects = [vitest.getRootProject(), ...vitest.projects];
  const effects = projects.some(({ config }) => [config.globalSetup].flat().length > 0)
    ? watchEffects(options.places)
    : null;
  // Vitest would run global setup inside the first trial, and what it writes would be undone with that trial's writes.
  if (effects && info.testFiles.length > 0) await setUp(vitest, projects);
  forceIsolation(vitest);
  // A filter runs here, and its answer comes only when the worker has ended.
  const filtersErrors = vitest.config.onUnhandledError !== undefined;
  installRunner(vitest, {
    ...options,
    hostReadsLogs: callConsoleHook(vitest),
    hostJudgesErrors: filtersErrors || vitest.config.dangerouslyIgnoreUnhandledErrors,
  });
  const coldProjects = vitest.projects.filter(
    ({ config }) =>
      filtersErrors || !['forks', 'threads'].includes(config.pool) || config.experimental?.viteModuleRunner === false,
  );
  return {
    info,
    setup: {
      runs: effects !== null,
      modules: setupModules(vitest, options.places.dir),
      effects: [...(effects?.seen ?? [])],
    },
    coldProjects: coldProjects.map(({ name }) => name),
  };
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
    : unhandledErrors.map((error) => toTrialError({ ...(error as object), message: describe(error) }, false));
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
  const stock =
    major > 4 || (major === 4 && minor >= 1)
      ? "{ TestRunner as Base } from 'vitest'"
      : "{ VitestTestRunner as Base } from 'vitest/runners'";
  const attach = JSON.stringify(builtModule('frameworks/vitest/worker/attach.js'));
  vitest.projects.forEach(({ config }, index) => {
    const file = path.join(options.places.scratch, `runner-${index}.mjs`);
    // Node loads the worker code itself, so the project's plugins and mocks never see it.
    fs.writeFileSync(
      file,
      `import ${config.runner ? `Base from ${JSON.stringify(config.runner)}` : stock};
import { vi } from 'vitest';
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
