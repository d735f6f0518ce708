// Where the project's own command builds the output that its tests run, each mutant has to go through that build too.
import fs from 'node:fs';
import path from 'node:path';
import { dependenciesOf, stringsIn } from '../../project/manifest.js';
import { manifestIn } from '../../project/package-manager.js';
import { emitsNothing } from '../../project/parse.js';
import { isWithin } from '../../project/paths.js';
import { commandOf, scriptOf, type Script } from '../../project/scripts.js';
import type { BuildStep } from '../../sandbox/build.js';
import type { Sandbox } from '../../sandbox/sandbox.js';
import type { TestFramework } from '../framework.js';
import type { Member } from './members.js';
import { hookedStart } from './watch-script.js';

const BUILD_TASK = /^(build|compile)\b/;
const GENERATOR_TASK = /\b(gen|generate|codegen|typegen|sync|prepare)\b/;

/** A script that may build, with its folder as a project path. The starts of the framework in it do nothing. */
export interface Build extends Script {
  /** One of its steps fails on the untouched code too. */
  forgives: boolean;
}

/** Judged by its text, since a build that is up to date writes nothing. */
export function mayBuild(script: Script): boolean {
  const command = commandOf(script);
  const checksTypes = (step: string): boolean => {
    const args = /^[\s(]*(?:npx )?(?:vue-)?tsc((?: [\w./=-]+)*)\s*$/.exec(step)?.[1];
    return args !== undefined && !/\bcd\b/.test(command) && emitsNothing(args.match(/\S+/g) ?? [], script.dir);
  };
  return command.split(/[&|;\n]/).some((step) => /build|compile|\btsc\b/.test(step) && !checksTypes(step));
}

/** A script that a task runner would run before the tests. */
interface EarlierTask {
  script: Script;
  builds: boolean;
  /** A generator always is, and a build when its package has none of its entry files yet. */
  isNeeded: boolean;
}

/** Those of a package's dependencies come before its own. A task that begins with `^` is for the dependencies alone. */
export function earlierTasks(tasks: string[], chosen: Member[], members: Member[]): EarlierTask[] {
  const [seen, ordered, depended] = [new Set<Member>(), [] as Member[], new Set<Member>()];
  const visit = (member: Member): void => {
    if (seen.has(member)) return;
    seen.add(member);
    const needed = dependenciesOf(manifestIn(member.dir));
    for (const other of members.filter(({ name }) => needed.includes(name))) {
      depended.add(other);
      visit(other);
    }
    ordered.push(member);
  };
  chosen.forEach(visit);
  return ordered.flatMap((member) => {
    const due = tasks.filter((task) =>
      task.startsWith('^') ? depended.has(member) : chosen.includes(member) || GENERATOR_TASK.test(task),
    );
    return [...new Set(due.map((task) => task.replace(/^\^/, '')))].flatMap((task) => {
      const [script, builds] = [scriptOf(member.dir, task), BUILD_TASK.test(task)];
      if (!script || !(builds || GENERATOR_TASK.test(task))) return [];
      return { script, builds, isNeeded: !builds || lacksEntries(member.dir) };
    });
  });
}

function lacksEntries(dir: string): boolean {
  const { main, module, exports, bin } = manifestIn(dir);
  const isLacking = (entries: string[]): boolean =>
    entries.length > 0 && !entries.some((entry) => fs.existsSync(path.join(dir, entry)));
  return [stringsIn([main, module, exports]).filter((entry) => !/package\.json$|\*/.test(entry)), stringsIn(bin)].some(
    isLacking,
  );
}

/** The steps that make these files anew. */
export function stepsFor(files: string[], builds: Build[], sandbox: Sandbox, frameworks: TestFramework[]): BuildStep[] {
  return builds
    .filter(({ dir }) => files.some((file) => isWithin(file, dir)))
    .map(({ forgives, ...build }) => {
      const script = { ...build, dir: path.join(sandbox.copy.dir, build.dir) };
      return { command: commandOf(script), how: hookedStart(sandbox, script, frameworks, { forgives }) };
    });
}
