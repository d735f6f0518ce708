import type { Config, Overlay, Project, SuiteInfo } from '../model/project.js';
import type { SourceFacts, Waiver } from '../model/source.js';
import type { TestFileFacts } from '../model/test-facts.js';
import { discoverProject } from '../project/discover.js';
import { openPool, type Pool } from '../runner/pool.js';
import type { RunnerOptions } from '../runner/trial.js';
import type { Syntax } from '../syntax/syntax.js';

export interface LoadOptions extends Pick<RunnerOptions, 'permit' | 'isolation'> {
  root: string;
  config: Config;
  /** Makes it the project as it would be with these files, such as those of the merge base. */
  changes?: Overlay;
  omit?: string[];
  workers?: number;
  signal?: AbortSignal;
}

/** What can be known of a project without running it. */
export interface ParsedProject {
  project: Project;
  syntax: Syntax;
  sources: SourceFacts[];
  testFiles: TestFileFacts[];
  waivers: Waiver[];
  syntaxErrors: { file: string; line: number; message: string }[];
}

/** A project, read and ready to run. Close its pool when done. */
export interface RunnableProject extends ParsedProject {
  pool: Pool;
}

/** Throws a `StartError` when the test framework cannot start. */
export async function openWorkbench(options: LoadOptions): Promise<RunnableProject> {
  // The parser loads while the framework starts.
  setImmediate(() => void loadReaders().catch(() => {}));
  const pool = await openPool(options, options.workers);
  try {
    return { ...(await readProject(options, pool.first.info)), pool };
  } catch (error) {
    await pool.close();
    throw error;
  }
}

export async function readProject(
  { root, config, changes, omit }: LoadOptions,
  info: SuiteInfo | null,
): Promise<ParsedProject> {
  const project = await discoverProject({ root, config, info, changes, omit });
  const [{ openSyntax }, { readSources }, { readTestFiles }, { readWaivers }, { syntaxErrors }] = await loadReaders();
  const syntax = openSyntax(project);
  return {
    project,
    syntax,
    sources: readSources(syntax),
    testFiles: readTestFiles(syntax),
    waivers: readWaivers(syntax),
    syntaxErrors: syntaxErrors(syntax),
  };
}

/** They bring in ts-morph, which a cached review never needs. */
function loadReaders() {
  return Promise.all([
    import('../syntax/syntax.js'),
    import('../syntax/source/read-sources.js'),
    import('../syntax/tests/read-test-files.js'),
    import('../syntax/comments.js'),
    import('../syntax/syntax-errors.js'),
  ]);
}
