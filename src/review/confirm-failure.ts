// A failure is the tests' own only when the project's own command shows it too. Any other is our limit, and gets no verdict.
import path from 'node:path';
import { conventionsOf } from '../frameworks/conventions.js';
import { frameworksOf } from '../frameworks/index.js';
import { scriptCommand } from '../frameworks/launch-command.js';
import type { TestFileRef } from '../model/project.js';
import type { Instability, SuiteFailure, TestFileRun } from '../model/run.js';
import { shellWord } from '../model/shell.js';
import { oneLine } from '../model/shorten.js';
import { UserError } from '../model/user-error.js';
import { pnpFolder } from '../project/copy/plug-and-play.js';
import { testSetupOf } from '../project/detect-framework.js';
import { commandOf, scriptVariables, testScriptOf } from '../project/scripts.js';
import { failingTests } from '../rules/evidence/broken-suite.js';
import { partOf, planParts, withInstalls, type Part } from '../runner/parts.js';
import type { Pool } from '../runner/pool.js';
import { runBare, type BareResult } from '../runner/script/bare-run.js';
import { learnLaunches, movedLaunch, startOptionsOf, type Launches } from '../runner/script/learn-launches.js';
import type { RunnerOptions, TrialResult } from '../runner/trial.js';
import { openSandbox, StartError, UNTOUCHED, type Sandbox } from '../sandbox/sandbox.js';
import type { Request } from './request.js';
import type { SuiteDryRun } from './run-suite.js';

const WHOLE_SUITE_LIMIT_MS = 600_000;
/** Set for the project's script, which may itself start a review. That one does not run the script again. */
const IN_OWN_SCRIPT = 'TEST_ARCHITECT_IN_OWN_SCRIPT';
const WATCHES = /^(watch|dev|-w|--watch(All)?(=true)?)$/;

/** A failing test, or without a title a file that fails outside its tests. */
interface Failure extends TestFileRef {
  title?: string;
  error: string;
}

export type Asked = Pick<Request, 'root' | 'config' | 'signal' | 'onProgress'> & { omit?: string[] };

interface Confirming {
  request: Asked;
  sandbox: Sandbox;
  limitMs: number;
  mayReadAnything?: boolean;
}

/** Throws unless the suite fails to start, or finds no tests, for the project too. */
export async function confirmNoRun(request: Asked, failure: SuiteFailure): Promise<void> {
  if (failure.kind === 'no-tests') return;
  await withOwnSandbox(request, { limitMs: WHOLE_SUITE_LIMIT_MS }, async (confirming) => {
    const what = `the suite does not run under test-architect: ${oneLine(failure.message, 600)}`;
    const options = { ...request, ...runnerOptions(confirming) };
    const launches = await learnLaunches(confirming.sandbox, options);
    if ((await runOwnScript(confirming, launches))?.isGreen) throw ourLimit(`\`${ownScript(request)}\` passes`, what);
    // The script may be red for a reason of its own, such as a linter's.
    const parts = installedParts(launches, options).filter(({ launch }) => !launch.except);
    if (parts.length === 0) return;
    for (const part of parts) {
      const result = await runDirectly(confirming, part, part.launch.args, [], launches.prepared);
      // One package of several may well have no tests.
      const isEmpty = result.isGreen && parts.length > 1;
      if (!isEmpty && part.framework.bareRun.read(result.output).passed.length === 0) return;
    }
    throw ourLimit(`${parts[0]!.framework.conventions.title} alone runs the tests`, what);
  });
}

/** Runs of ours, in which some tests may have failed. */
export interface Suspects {
  pool: Pool;
  fileRuns: TestFileRun[];
  /** One for each of those. */
  results: Pick<TrialResult, 'ms' | 'end' | 'effects'>[];
  /** They are a few files of the suite, which are not worth a run of the whole script. */
  isPart?: boolean;
}

export function suspectsOf({ runnable, fileRuns, dryRuns }: SuiteDryRun): Suspects {
  return { pool: runnable.pool, fileRuns, results: dryRuns.map(({ result }) => result) };
}

/** Throws unless each test that would be called failing fails for the project too. */
export async function confirmFailures(
  request: Asked,
  { pool, fileRuns, results, isPart }: Suspects,
  findings: Instability[] = [],
): Promise<void> {
  const failures = failuresIn(fileRuns, findings);
  if (failures.length === 0) return;
  const { launches, parts, padding } = pool.first;
  const limitMs = 120_000 + 2 * results.reduce((sum, { ms }) => sum + ms, 0);
  const hasHung = results.some(({ end }) => end !== 'done');
  const mayReadAnything = results.some(
    ({ effects }, index) => effects.includes('spawns') && failures.some(({ file }) => file === fileRuns[index]!.file),
  );
  await freePorts(pool);
  await withOwnSandbox(request, { limitMs, padding, mayReadAnything }, async (confirming) => {
    const endsByItself = !parts.some(({ launch }) => launch.args.some((arg) => WATCHES.test(arg)));
    const whole =
      launches.isOwnCommand && endsByItself && !isPart ? await runOwnScript(confirming, launches) : undefined;
    if (whole?.isGreen) throw ourLimit(`\`${ownScript(request)}\` passes`, describe(failures[0]!));
    if (whole?.wasStopped && hasHung) return;
    // The script may be red for a reason of its own, or for only some of these.
    const shown = parts.flatMap(({ framework }) => framework.bareRun.read(whole?.output ?? '').failed);
    const all = pool.first.info.testFiles.map(({ file }) => file);
    const open = failures.filter((failure) => !isAmong(failure, shown, all));
    if (open.length === 0) return;
    const plan = await planParts(confirming.sandbox, { ...request, ...runnerOptions(confirming), like: pool.first });
    for (const part of parts) {
      const own = open.filter((failure) => partOf(parts, failure).part === part);
      if (own.length === 0) continue;
      const launch = movedLaunch(part.launch, launches.scratch, confirming.sandbox.copy.scratch);
      const files = [...new Set(own.map(({ file }) => file))];
      const result = await runDirectly(
        confirming,
        { ...part, launch },
        part.ready.flags ?? [],
        files,
        plan.launches.prepared,
      );
      const { passed, failed } = part.framework.bareRun.read(result.output);
      const passes = (failure: Failure): boolean => isAmong(failure, passed, files) && !isAmong(failure, failed, files);
      const ours = result.isGreen ? own[0] : own.find((failure) => failure.title !== undefined && passes(failure));
      if (ours) throw ourLimit(`It passes under ${part.framework.conventions.title} alone`, describe(ours));
    }
  });
}

function installedParts(...asked: Parameters<typeof withInstalls>): Part[] {
  try {
    return withInstalls(...asked);
  } catch (error) {
    if (error instanceof StartError) return [];
    throw error;
  }
}

function failuresIn(files: TestFileRun[], findings: Instability[]): Failure[] {
  return files.flatMap((run) => {
    const { file, project, errors } = run;
    return [
      ...errors.slice(0, 1).map((error) => ({ file, project, error })),
      ...failingTests([run], findings).map(({ name, error = '' }) => ({ file, project, title: name, error })),
    ];
  });
}

/** The lines name a file from the folder of its package. One that fits several of the `files` that ran says nothing. */
function isAmong({ file, title = '' }: Failure, lines: string[], files: string[]): boolean {
  const fit = (each: string, line: string): number => {
    const names = each.split('/');
    const from = names.findIndex((_, at) =>
      [' ', '/'].some((before) => ` ${line} `.includes(`${before}${names.slice(at).join('/')} `)),
    );
    return from < 0 ? 0 : names.length - from;
  };
  return lines.some(
    (line) =>
      line.replaceAll(' > ', ' ').endsWith(title.replaceAll(' > ', ' ')) &&
      fit(file, line) > 0 &&
      files.every((other) => other === file || fit(other, line) < fit(file, line)),
  );
}

function describe({ file, title, error }: Failure): string {
  return `${title === undefined ? file : `${JSON.stringify(title)} in ${file}`} fails under test-architect: ${oneLine(error, 600)}`;
}

function ourLimit(green: string, red: string): UserError {
  return new UserError(
    `${green}, but ${red}\nThat is a limit of test-architect and no fault of the tests, so there is no verdict.`,
    'If the test script starts a service, start it before the review. `test-architect --static` reads the tests without running them.',
  );
}

/** Our own set-up, or a warm worker, may hold a port that the project's run needs. */
function freePorts(pool: Pool): Promise<void> {
  return pool.onEach((runner) => (runner.setup.runs ? runner.rest() : runner.reset()));
}

async function withOwnSandbox(
  request: Asked,
  { padding, ...limits }: Pick<Confirming, 'limitMs' | 'mayReadAnything'> & { padding?: number },
  ask: (confirming: Confirming) => Promise<void>,
): Promise<void> {
  const { root, config, omit, signal } = request;
  request.onProgress?.({ step: 'own-command', done: 0, total: 1 });
  const sandbox = await openSandbox({ root, config, omit, signal, padding });
  try {
    await ask({ request, sandbox, ...limits });
  } finally {
    await sandbox.close();
  }
}

function runnerOptions({ request: { root, config } }: Confirming): Pick<RunnerOptions, 'frameworks' | 'configFile'> {
  const setup = testSetupOf(root, config);
  return { frameworks: frameworksOf(setup, config), configFile: setup.configFile };
}

function ownScript({ root, config }: Asked): string {
  const { exec, script = config.testScript } = testSetupOf(root, config);
  return scriptCommand(exec, script);
}

/** Undefined when there is none, or the config names other tests than the script's. */
async function runOwnScript(confirming: Confirming, { writesOutside }: Launches): Promise<BareResult | undefined> {
  const { request, sandbox, limitMs, mayReadAnything } = confirming;
  const script = testScriptOf(
    request.root,
    request.config.testScript,
    conventionsOf(testSetupOf(request.root, request.config)),
  );
  if (!script || runnerOptions(confirming).configFile !== null || process.env[IN_OWN_SCRIPT]) return undefined;
  return runBare(
    sandbox,
    ({ root: dir, env }) => ({
      // Outside the copy, only Yarn can find the programs of Plug'n'Play.
      command: dir === request.root && pnpFolder(dir) ? ownScript(request) : commandOf(script),
      dir,
      env: { ...env, ...scriptVariables({ ...script, dir }, env), [IN_OWN_SCRIPT]: '1' },
    }),
    { ...request, limitMs, mayReadAnything, needsView: writesOutside },
  );
}

/** One start of the framework as the script makes it, without the script's other steps. */
async function runDirectly(
  confirming: Confirming,
  { launch, install, framework: { bareRun } }: Part,
  args: string[],
  files: string[],
  prepared: string[],
): Promise<BareResult> {
  const { request, sandbox, limitMs, mayReadAnything } = confirming;
  const isBuilt = request.config.buildCommand !== null;
  if (isBuilt) await sandbox.set(UNTOUCHED, 'anything');
  const { configFile } = runnerOptions(confirming);
  return runBare(
    sandbox,
    (site) => {
      const moved = movedLaunch(launch, sandbox.copy.dir, site.root);
      const own = bareRun.args(
        install,
        args,
        configFile,
        files.map((file) => path.join(site.root, file)),
      );
      const quoted = process.platform === 'win32' ? JSON.stringify : shellWord;
      const command = [process.execPath, ...moved.nodeArgs, ...own].map((word) => quoted(word)).join(' ');
      return { command, ...startOptionsOf(moved, site) };
    },
    {
      ...request,
      limitMs,
      mayReadAnything,
      needsCopy: isBuilt || prepared.length > 0 || pnpFolder(request.root) !== undefined,
    },
  );
}
