import { groupBy } from '../model/collections.js';
import type { Config, Project } from '../model/project.js';
import type { TestFileRun } from '../model/run.js';
import type { TestFile } from '../mutation/judge/attempt.js';
import { whyBarred } from '../mutation/judge/read-trial.js';
import type { DryRun } from '../runner/dry-run.js';
import type { Pool } from '../runner/pool.js';
import { builtModules } from './built-output.js';
import type { RunnableProject } from './load-project.js';

const MOST_NAMED = 3;

/** What the user should know about how the suite was run. */
export function runNotices({ project, pool }: RunnableProject, dryRuns: DryRun[], files: TestFileRun[]): string[] {
  const { framework, parts, launches } = pool.first;
  const { title } = framework.conventions;
  const { script = project.config.testScript } = project.testSetup;
  const unprobed = dryRuns.filter(({ probed }) => !probed).map(({ file }) => file.file);
  const loaded = new Set(files.flatMap((file) => file.loaded));
  const unloaded = project.sources.filter((file) => !loaded.has(file));
  const built = builtModules(dryRuns, project, unloaded);
  const mayRunBuild =
    built.length > 0 || (loaded.size === 0 && dryRuns.some(({ result }) => result.effects.includes('spawns')));
  return [
    ...new Set(
      parts.map(
        ({ framework, install }) =>
          install.canWarm === false &&
          `With ${framework.conventions.title} ${install.version}, this release runs every trial in a new process, which is slower.`,
      ),
    ),
    unprobed.length > 0 &&
      `${named(unprobed)} did not run properly with probes in the code, so real edits judged the mutants there and coverage leaves them out.`,
    mayRunBuild &&
      unloaded.length > 0 &&
      !pool.first.isBuilt() &&
      `The tests never load ${named(unloaded)}${built[0] ? `; they run built output such as ${built[0]}` : ''}. If they test a build, set "buildCommand" in the config.`,
    ...leftOutNotices(project),
    script !== project.config.testScript &&
      `The tests ran as the "${script}" script runs them. Set "testScript" in the config to choose another.`,
    launches.unknown !== undefined &&
      `The "${script}" script ${launches.unknown}, so some tests ran with ${title}'s config alone.`,
  ].filter((notice) => typeof notice === 'string');
}

function leftOutNotices({ leftOutTests }: Project): string[] {
  return [...groupBy(leftOutTests, ({ how }) => how)].map(
    ([how, tests]) =>
      `Tests that run ${how} were left out: ${named(tests.map(({ file }) => file))}. Code that only they may cover is unmeasured, and they catch no mutants.`,
  );
}

/** Names the test files that judged no mutants, with the one line that lets them all. */
export function barredNotice(judges: TestFile[], allow: Config['allow']): string | undefined {
  const barred = judges.filter(({ barredBy }) => barredBy.length > 0);
  return barred.length > 0
    ? whyBarred(
        named(barred.map(({ dryRun }) => dryRun.file.file)),
        barred.flatMap(({ barredBy }) => barredBy),
        allow,
      )
    : undefined;
}

/** Names the test files whose mutants had less containment than the rest. */
export function isolationNotices(pool: Pool): string[] {
  const { exempt, unsealed } = pool.first.isolation;
  return [
    exempt.size > 0 &&
      `${named([...exempt].sort())} failed in the operating system's sandbox and passed outside it, so the guard alone held the mutants there.`,
    unsealed.size > 0 &&
      `A file outside the copy was open for writing, so the operating system could not protect them all from the mutants of ${named([...unsealed].sort())}.`,
  ].filter((notice) => typeof notice === 'string');
}

function named(names: string[]): string {
  const distinct = [...new Set(names)];
  return (
    distinct.slice(0, MOST_NAMED).join(', ') +
    (distinct.length > MOST_NAMED ? ` and ${distinct.length - MOST_NAMED} more` : '')
  );
}
