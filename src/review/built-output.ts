// Tests that run the output of a build, when the project's own command makes it.
import path from 'node:path';
import type { Instrumented } from '../model/probes.js';
import type { Project } from '../model/project.js';
import { UserError } from '../model/user-error.js';
import { isCode, isFixture } from '../project/layout/names.js';
import { allProbesHit, type DryRun } from '../runner/dry-run.js';
import { BuildError } from '../sandbox/sandbox.js';
import type { RunnableProject } from './load-project.js';

const BUILD_FOLDER = /(^|\/)(dist|build|lib|out|bin)\//;

/** A `lib` inside `src` is written by hand, while `src` inside `dist` is not. */
const mayBeBuilt = (file: string): boolean =>
  /\.[cm]?jsx?$/.test(file) && !/(^|\/)src\/(.*\/)?(lib|bin)\//.test(file.replace(/.*\b(dist|build|out)\//, ''));

/** Modules that are none of the project's own files: those in a usual build folder, or named as one of the `unloaded` sources. */
export function builtModules(dryRuns: DryRun[], { texts, sources }: Project, unloaded: string[]): string[] {
  const stemOf = (file: string): string => path.posix.parse(file).name;
  const stems = new Set(unloaded.map(stemOf));
  // Generated code often has this name too.
  if (unloaded.length < sources.length) stems.delete('index');
  const isNamedAsSource = (file: string): boolean => !isFixture(file) && stems.has(stemOf(file));
  return dryRuns
    .flatMap(({ result }) => result.modules ?? [])
    .filter((file) => !(file in texts) && mayBeBuilt(file) && (BUILD_FOLDER.test(file) || isNamedAsSource(file)));
}

/** True when the tests were seen to run such output. They then have to run again, on a build of the instrumented code. */
export async function buildsFromNowOn(
  { project, pool }: RunnableProject,
  dryRuns: DryRun[],
  code: Instrumented,
): Promise<boolean> {
  const { launches, isBuilt } = pool.first;
  if (launches.builds.length === 0 || isBuilt()) return false;
  const hit = new Set(dryRuns.flatMap(({ result }) => [...allProbesHit(result)]));
  const unloaded = [...code.sources].filter(([, { loaded }]) => !hit.has(loaded)).map(([file]) => file);
  // What a child process loads is not seen, so it is taken to be the build of the sources that no test loads.
  const spawning = dryRuns.filter(({ result }) => result.effects.includes('spawns')).map(({ file }) => file.file);
  const mayBeSpawned = unloaded.length > 0 && spawning.some((file) => namesBuild(file, project, launches.prepared));
  const files = [...builtModules(dryRuns, project, unloaded), ...(mayBeSpawned ? spawning : [])];
  let builds = false;
  await pool
    .onEach(async (runner) => {
      builds = await runner.buildFromNowOn(files);
      // A host that started on other files would have them built anew each time it starts.
      if (builds) await runner.restart(code.texts, code.layout);
    })
    .catch(refuseFailedBuild);
  return builds;
}

function namesBuild(test: string, { texts, support }: Project, prepared: string[]): boolean {
  const made = new Set(prepared.filter(isCode).map((file) => path.posix.basename(file)));
  const names = (text = ''): boolean =>
    /\b(dist|build|lib|out|bin)['"`/]|\.bin\b/.test(text) || [...made].some((name) => text.includes(name));
  return [test, ...support].some((file) => names(texts[file]));
}

/** The same build has passed on the untouched code. */
function refuseFailedBuild(error: unknown): never {
  if (!(error instanceof BuildError)) throw error;
  throw new UserError(
    `The tests run built output, and the project's build fails on our instrumented code. That is our limit, so there is no verdict.\n${error.message}`,
    'Set "buildCommand" in the config to a command that only compiles.',
  );
}
