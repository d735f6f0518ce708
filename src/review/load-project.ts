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
  /** Gets the project before its unedited test files are read again, so with facts about them that an edit may have outdated. */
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
  const { unedited = [], areStillTrue = true } = earlier ? earlierFacts(earlier, project) : {};
  if (!areStillTrue && unedited.length > 0) await onDraft?.({ ...parsed, testFiles: readTestFiles(syntax, unedited) });
  return { ...parsed, testFiles: readTestFiles(syntax, areStillTrue ? unedited : []) };
}

/** Reading tests is most of the time between a save and its first run. An edit of a test file that nothing imports changes no other. */
function earlierFacts(
  { project: old, testFiles }: ParsedProject,
  project: Project,
): { unedited: TestFileFacts[]; areStillTrue: boolean } {
  const files = Object.keys(project.texts);
  const isEdited = (file: string): boolean => old.texts[file] !== project.texts[file];
  const imported = new Set(files.flatMap((file) => importsOf(project, file)));
  const standsAlone = (file: string): boolean =>
    project.tests.includes(file) && !project.sources.includes(file) && !imported.has(file);
  return {
    // A checkpoint may lie in a helper, and its span fits only the text that it was read from.
    unedited: testFiles.filter((facts) => ![facts, ...facts.checkpoints].some(({ file }) => isEdited(file))),
    areStillTrue: files.join() === Object.keys(old.texts).join() && files.filter(isEdited).every(standsAlone),
  };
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
