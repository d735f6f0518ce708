import type { WorkspacePackage } from '../model/evidence.js';
import type { TestFileRef } from '../model/project.js';
import type { SourceFacts } from '../model/source.js';
import { UserError } from '../model/user-error.js';
import { isWithin } from '../project/paths.js';
import { relevantTests, testsDependingOn } from './change/relevant-tests.js';
import type { RunnableProject } from './load-project.js';
import type { Request } from './request.js';

export interface Work {
  /** The sources to mutate. */
  sources: SourceFacts[];
  files: TestFileRef[];
  /** Whether a test file is itself under review, rather than run for the code it reaches. */
  checked(file: string): boolean;
}

/** Narrows the review to what `--project`, `--since` and the files in scope ask for. */
export function selectWork({ projects = [], diff }: Request, runnable: RunnableProject, inScope?: string[]): Work {
  const whole =
    projects.length > 0
      ? selectProjects(projects, runnable)
      : { sources: runnable.sources, files: runnable.pool.first.info.testFiles, checked: () => true };
  const work = inScope ? selectFiles(new Set(inScope), whole, runnable) : whole;
  if (!diff) return work;
  const relevant = new Set(relevantTests({ diff, project: runnable.project }));
  const changed = new Set(diff.files.map(({ now }) => now));
  return {
    ...work,
    files: work.files.filter(({ file }) => relevant.has(file)),
    checked: (file) => changed.has(file) && work.checked(file),
  };
}

/** Every test that may reach a source judges it, or a mutant that another file catches would pass for a gap. */
function selectFiles(inScope: Set<string>, work: Work, { project }: RunnableProject): Work {
  const sources = work.sources.filter(({ file }) => inScope.has(file));
  const users = new Set(
    testsDependingOn(
      sources.map(({ file }) => file),
      project,
    ),
  );
  return {
    sources,
    files: work.files.filter(({ file }) => inScope.has(file) || users.has(file)),
    checked: (file) => inScope.has(file) && work.checked(file),
  };
}

function selectProjects(names: string[], { project, sources, pool }: RunnableProject): Work {
  const all = pool.first.info.testFiles;
  const packageNamed = (wanted: string): WorkspacePackage | undefined =>
    project.packages.find(({ name, dir }) => wanted === name || wanted === dir);
  const unknown = names.find((name) => !packageNamed(name) && !all.some((file) => file.project === name));
  if (unknown !== undefined) {
    const known = [
      ...new Set([...project.packages.map(({ name }) => name), ...all.map((file) => file.project)]),
    ].filter(Boolean);
    throw new UserError(
      `There is no project or package named "${unknown}".`,
      known.length > 0 ? `Choose from: ${known.join(', ')}.` : 'This project has none: leave out --project.',
    );
  }
  const dirs = names.flatMap((name) => packageNamed(name)?.dir ?? []);
  const isSelected = (file: string): boolean => dirs.some((dir) => isWithin(file, dir));
  if (dirs.length < names.length)
    return {
      sources,
      files: all.filter((file) => names.includes(file.project) || isSelected(file.file)),
      checked: () => true,
    };
  // Tests of other packages earn credit for this one's code.
  const own = sources.filter(({ file }) => isSelected(file));
  const users = new Set(
    testsDependingOn(
      own.map(({ file }) => file),
      project,
    ),
  );
  return { sources: own, files: all.filter(({ file }) => isSelected(file) || users.has(file)), checked: isSelected };
}
