// A review of the files that the user names.
import path from 'node:path';
import type { Project } from '../model/project.js';
import type { SuiteRun } from '../model/run.js';
import type { SourceFacts } from '../model/source.js';
import { UserError } from '../model/user-error.js';
import { importsOf } from '../project/imports/graph.js';
import { byText } from '../project/paths.js';

const stemOf = (file: string): string => path.posix.basename(file).split('.')[0]!;

/** The named files, and the test files that are about a named source: they import it, or are named after it. */
export function filesInScope(project: Project, named: string[]): string[] {
  const known = new Set([...project.sources, ...project.tests, ...project.unmeasured.map(({ file }) => file)]);
  const unknown = named.find((file) => !known.has(file));
  if (unknown !== undefined)
    throw new UserError(
      `${unknown} is neither a source under review nor a test file that the project runs.`,
      'Name one of those. `sources` and `exclude` in the config, and .gitignore, say what is under review.',
    );
  const sources = named.filter((file) => project.sources.includes(file));
  const stems = sources.map(stemOf).filter((stem) => stem !== 'index');
  const isAbout = (test: string): boolean =>
    stems.includes(stemOf(test)) || importsOf(project, test).some((file) => sources.includes(file));
  return [...new Set([...named, ...project.tests.filter(isAbout)])].sort(byText);
}

/** The sources in which the tests enter a function. Importing a package's index loads all of it, so to be loaded is not enough. */
export function sourcesReached({ files }: SuiteRun, sources: SourceFacts[]): string[] {
  const reaches = files.flatMap(({ tests, reach }) => [reach, ...tests.map((test) => test.reach)]);
  const inTests = files.flatMap(({ tests }) => tests.flatMap(({ reach }) => reach?.functions ?? []));
  const entered = new Set(inTests.length > 0 ? inTests : reaches.flatMap((reach) => reach?.functions ?? []));
  const reached = sources.filter(({ functions }) => functions.some(({ id }) => entered.has(id)));
  const isKnown = reached.length > 0 && files.every(({ reach }) => reach !== null);
  return isKnown ? reached.map(({ file }) => file) : files.flatMap(({ loaded }) => loaded);
}
