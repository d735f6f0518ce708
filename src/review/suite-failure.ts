import { existsSync } from 'node:fs';
import path from 'node:path';
import { conventionsOf, FRAMEWORKS, runCommand } from '../frameworks/conventions.js';
import type { Config } from '../model/project.js';
import type { SuiteFailure, TestFileRun } from '../model/run.js';
import { UserError } from '../model/user-error.js';
import { detectFramework } from '../project/detect-framework.js';
import { findStrayTests } from '../project/discover.js';
import { ADD_COMMAND, findPackageManager, installCommand } from '../project/package-manager.js';
import { foldersUpFrom } from '../project/paths.js';
import { BuildError } from '../sandbox/sandbox.js';
import type { Asked } from './confirm-failure.js';
import { gatheredByReading, type Gathered } from './gathered.js';
import { readProject, type ParsedProject, type RunnableProject } from './load-project.js';
import type { Request } from './request.js';

const MISSING_PACKAGE =
  /Cannot find (?:package|module|dependency) '([^./'][^']*)'|Failed to resolve import "([^./"][^"]*)"/;

export function refuseOtherRunners(root: string, config: Config): void {
  const command = detectFramework(root, config);
  if (typeof command !== 'string') return;
  const titles = new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(FRAMEWORKS.map(({ title }) => title));
  throw new UserError(
    `This project runs its tests with \`${command}\`, and a full review needs ${titles}.`,
    'Run `test-architect --static` to have the tests read without running them.',
  );
}

/** The framework found no test file. Before saying that there are none, this looks in the other usual places. */
export async function noTestsFound(root: string, { project }: ParsedProject): Promise<SuiteFailure> {
  const { name, title, advice } = conventionsOf(project.testSetup);
  const strays = await findStrayTests(root);
  if (strays[0] === undefined) {
    const install =
      detectFramework(root, project.config) !== undefined || isInstalled(root, name)
        ? ''
        : `Add ${title} with \`${ADD_COMMAND[findPackageManager(root).name]} ${name}\`. `;
    const file = project.sources[0] ?? 'package.json';
    return {
      kind: 'no-tests',
      message: 'The project has no test files.',
      fix: `${install}Write a first test for the most important function.`,
      file,
      line: 1,
    };
  }
  return {
    kind: 'will-not-run',
    message: `${title} finds no test file, though ${strays.length === 1 ? `${strays[0]} looks like one` : `${strays.length} files look like tests, such as ${strays[0]}`}.`,
    fix: `Add those files to ${advice.testList}.`,
    file: strays[0],
    line: 1,
  };
}

export function noTestsToRun(runnable: RunnableProject): Promise<SuiteFailure> {
  const { info, framework } = runnable.pool.first;
  const [first] = info.leftOut;
  if (!first) return noTestsFound(runnable.project.root, runnable);
  throw new UserError(
    `test-architect can run none of this project's ${framework.conventions.title} tests: ${first.file} runs ${first.how}. That is our limit, and no fault of the tests.`,
    'Run `test-architect --static` to have the tests read without running them.',
  );
}

/** The tests can still be read, and a project that has none should hear that first. */
export async function gatheredWithoutStart(request: Request, error: Error): Promise<Gathered> {
  const parsed = await readProject(request, null);
  const none = parsed.project.tests.length === 0 ? await noTestsFound(request.root, parsed) : null;
  const failure = none?.kind === 'no-tests' ? none : await confirmedStartFailure(error, request, parsed);
  return { ...(await gatheredByReading(request, parsed, 'review')), failure };
}

/** Throws when the suite starts for the project's own command. */
export async function confirmedStartFailure(error: Error, asked: Asked, parsed: ParsedProject): Promise<SuiteFailure> {
  const failure = startFailure(error, asked.root, parsed);
  if (error instanceof BuildError) return failure;
  await (await import('./confirm-failure.js')).confirmNoRun(asked, failure);
  return failure;
}

export function startFailure(error: Error, root: string, { project }: ParsedProject): SuiteFailure {
  const { name, configTools } = conventionsOf(project.testSetup);
  const configFile =
    project.testSetup.configFile ??
    project.support.find((file) => configTools.some((tool) => file.startsWith(`${tool}.config.`)));
  const file =
    error instanceof BuildError || error.message.includes(`'${name}'`)
      ? 'package.json'
      : (configFile ?? 'package.json');
  const fallback =
    error instanceof BuildError
      ? 'Mend the build, or `buildCommand` in the config.'
      : `Mend it until \`${runCommand(project.testSetup)}\` starts.`;
  return {
    kind: 'will-not-run',
    message: error.message,
    fix: installFix(error.message, root) ?? fallback,
    file,
    line: 1,
  };
}

/** Null as long as one test ran: a single broken file is an issue of its own, and the rest can still be judged. */
export function runFailure(
  files: TestFileRun[],
  { project, syntaxErrors }: Pick<ParsedProject, 'project' | 'syntaxErrors'>,
): SuiteFailure | null {
  const [first] = files;
  if (!first || files.some(({ tests }) => tests.some(({ state }) => state !== 'skipped'))) return null;
  const broken = files.find(({ errors }) => errors.length > 0);
  if (!broken)
    return {
      kind: 'no-tests',
      message: 'Every test is skipped.',
      fix: 'Turn the skipped tests back on.',
      file: first.file,
      line: first.tests[0]?.line ?? 1,
    };
  const message = broken.errors[0]!;
  const syntaxError =
    syntaxErrors.find(({ file }) => file === broken.file || message.includes(file)) ??
    (/parse|syntax/i.test(message) ? syntaxErrors[0] : undefined);
  const check = `\`${runCommand(project.testSetup, [broken.file])}\``;
  if (syntaxError) {
    const { file, line } = syntaxError;
    return {
      kind: 'will-not-run',
      message: `Syntax error in ${file}:${line}: ${syntaxError.message}`,
      fix: `Mend that line, then check with ${check}.`,
      file,
      line,
    };
  }
  return {
    kind: 'will-not-run',
    message,
    fix: installFix(message, project.root) ?? `Mend it until ${check} runs.`,
    file: broken.file,
    line: 1,
  };
}

function isInstalled(root: string, name: string): boolean {
  return foldersUpFrom(root).some((dir) => existsSync(path.join(dir, 'node_modules', name)));
}

function installFix(message: string, root: string): string | undefined {
  const [, fromNode, fromVite] = MISSING_PACKAGE.exec(message) ?? [];
  const name = /^(@[\w.-]+\/)?\w[\w.-]*/.exec(fromNode ?? fromVite ?? '')?.[0];
  return name && `Run \`${installCommand(root)}\`. If package.json does not list ${name}, add it as a dev dependency.`;
}
