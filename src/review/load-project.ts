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

/** The project as it was last read, for reading it again. */
interface Rereading {
  earlier?: ParsedProject;
  /** Gets the project before its unedited test files are read again, so with facts about them that an edited source may have outdated. */
  onDraft?(draft: ParsedProject): Promise<void>;
}

/** `info` is null when the test framework was not asked. */
export async function readProject(
  { root, config, changes, omit, base }: SandboxOptions & { base?: BaseRules },
  info: SuiteInfo | null,
  askBase?: AskBase,
  { earlier, onDraft }: Rereading = {},
): Promise<ParsedProject> {
  const options = { root, config, info, changes, omit };
  const project = await (base
    ? (await import('./change/held-sources.js')).holdSources(options, base, askBase)
    : discoverProject(options));
  const [{ openSyntax }, { readSources }, { readTestFiles }, { readWaivers }, { syntaxErrors }] = await importReaders();
  const syntax = openSyntax(project);
  const parsed = {
    project,
    syntax,
    sources: readSources(syntax),
    waivers: readWaivers(syntax),
    syntaxErrors: syntaxErrors(syntax),
  };
  const edited = earlier ? editedSince(earlier.project, project) : [];
  const unedited = earlier?.testFiles.filter(({ file }) => !edited.includes(file)) ?? [];
  const reaching = reachingOtherTests(edited, project);
  const isTestCode = (file: string): boolean => project.tests.includes(file) || project.support.includes(file);
  // An edit of a source seldom changes what a test means, and one of a helper often does.
  if (reaching.length > 0 && unedited.length > 0 && !reaching.some(isTestCode))
    await onDraft?.({ ...parsed, testFiles: readTestFiles(syntax, unedited) });
  return { ...parsed, testFiles: readTestFiles(syntax, reaching.length === 0 ? unedited : []) };
}

/** All of them, where a file has come or gone. */
function editedSince(old: Project, { texts }: Project): string[] {
  const files = Object.keys(texts);
  return files.join() === Object.keys(old.texts).join()
    ? files.filter((file) => old.texts[file] !== texts[file])
    : files;
}

/** Reading tests is most of the time between a save and its first run. An edit of a test file that nothing imports changes no other. */
function reachingOtherTests(edited: string[], project: Project): string[] {
  if (edited.length === 0) return [];
  const imported = new Set(Object.keys(project.texts).flatMap((file) => importsOf(project, file)));
  return edited.filter((file) => !project.tests.includes(file) || project.sources.includes(file) || imported.has(file));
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
