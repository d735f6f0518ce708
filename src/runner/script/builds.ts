// Where the project's own command builds the output that its tests run, each mutant has to go through that build too.
import fs from 'node:fs';
import path from 'node:path';
import type { RunConventions } from '../../frameworks/conventions.js';
import { dependenciesOf, stringsIn } from '../../project/manifest.js';
import { manifestIn } from '../../project/package-manager.js';
import { isWithin } from '../../project/paths.js';
import { commandOf, scriptOf, type Script } from '../../project/scripts.js';
import type { BuildStep } from '../../sandbox/build.js';
import type { Sandbox } from '../../sandbox/sandbox.js';
import type { Member } from './members.js';
import { hookedStart } from './watch-script.js';

export const BUILD_TASK = /^(build|compile)\b/;

/** A script that may build, with its folder as a project path. The starts of the framework in it do nothing. */
export interface Build extends Script {
  /** One of its steps fails on the untouched code too. */
  forgives: boolean;
}

/** The scripts of these tasks, those of a package's dependencies before its own. */
export function inBuildOrder(members: Member[], tasks: string[]): Script[] {
  const [seen, ordered] = [new Set<Member>(), [] as Member[]];
  const visit = (member: Member): void => {
    if (seen.has(member)) return;
    seen.add(member);
    const needed = dependenciesOf(manifestIn(member.dir));
    members.filter(({ name }) => needed.includes(name)).forEach(visit);
    ordered.push(member);
  };
  members.forEach(visit);
  return ordered.flatMap(({ dir }) => tasks.flatMap((task) => scriptOf(dir, task) ?? []));
}

/** Whether another package imports this one, which has none of its entry files yet. */
export function isWanting({ dir }: Script, members: Member[]): boolean {
  const { name, main, module, exports } = manifestIn(dir);
  const entries = stringsIn([main, module, exports]).filter((entry) => !/package\.json$|\*/.test(entry));
  return (
    entries.length > 0 &&
    !entries.some((entry) => fs.existsSync(path.join(dir, entry))) &&
    members.some((other) => dependenciesOf(manifestIn(other.dir)).includes(String(name)))
  );
}

/** The steps that make these files anew. */
export function stepsFor(files: string[], builds: Build[], sandbox: Sandbox, conventions: RunConventions): BuildStep[] {
  return builds
    .filter(({ dir }) => files.some((file) => isWithin(file, dir)))
    .map(({ forgives, ...build }) => {
      const script = { ...build, dir: path.join(sandbox.copy.dir, build.dir) };
      return { command: commandOf(script), how: hookedStart(sandbox, script, conventions, { forgives }) };
    });
}
