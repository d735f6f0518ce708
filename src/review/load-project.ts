import type { Project, SuiteInfo } from '../model/project.js';
import type { SourceFacts, Waiver } from '../model/source.js';
import type { TestFileFacts } from '../model/test-facts.js';
import { discoverProject } from '../project/discover.js';
import { importsOf } from '../project/imports/graph.js';
import type { Pool } from '../runner/pool.js';
import type { SandboxOptions } from '../sandbox/sandbox.js';
import type { Syntax } from '../syntax/syntax.js';
import type { BaseRules } from './change/base-rules.js';
import type { AskBase } from './change/held-sources.js';

/** What can be known of a project without running it. */
export interface ParsedProject {
  project: Project;
  syntax: Syntax;
  sources: SourceFacts[];
  testFiles: TestFileFacts[];
  waivers: Waiver[];
  syntaxErrors: { file: string; line: number; message: string }[];
}

/** A project, read and ready to run. */
export interface RunnableProject extends ParsedProject {
  pool: Pool;
}

/** `info` is null when the test framework was not asked. */
export async function readProject(
  { root, config, changes, omit, base }: SandboxOptions & { base?: BaseRules },
  info: SuiteInfo | null,
  askBase?: AskBase,
  earlier?: ParsedProject,
): Promise<ParsedProject> {
  const options = { root, config, info, changes, omit };
  const project = await (base
    ? (await import('./change/held-sources.js')).holdSources(options, base, askBase)
    : discoverProject(options));
  const [{ openSyntax }, { readSources }, { readTestFiles }, { readWaivers }, { syntaxErrors }] = await importReaders();
  const syntax = openSyntax(project);
  return {
    project,
    syntax,
    sources: readSources(syntax),
    testFiles: readTestFiles(syntax, earlier && stillTrue(earlier, project)),
    waivers: readWaivers(syntax),
    syntaxErrors: syntaxErrors(syntax),
  };
}

/** Reading tests is most of the time between a save and its first run. An edit of a test file that nothing imports changes no other. */
function stillTrue({ project: old, testFiles }: ParsedProject, project: Project): TestFileFacts[] {
  const files = Object.keys(project.texts);
  const edited = files.filter((file) => old.texts[file] !== project.texts[file]);
  const imported = new Set(files.flatMap((file) => importsOf(project, file)));
  const standsAlone = (file: string): boolean =>
    project.tests.includes(file) && !project.sources.includes(file) && !imported.has(file);
  const isAlike = files.join() === Object.keys(old.texts).join() && edited.every(standsAlone);
  return isAlike ? testFiles.filter(({ file }) => !edited.includes(file)) : [];
}

/** They bring in ts-morph, which a cached review never needs. */
export function loadReaders(): Promise<unknown> {
  return importReaders();
}

function importReaders() {
  return Promise.all([
    import('../syntax/syntax.js'),
    import('../syntax/source/read-sources.js'),
    import('../syntax/tests/read-test-files.js'),
    import('../syntax/comments.js'),
    import('../syntax/syntax-errors.js'),
  ]);
}
