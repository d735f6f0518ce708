import path from 'node:path';
import type { ShownLaunch } from '../../model/project.js';
import { scriptsIn } from '../../project/scripts.js';
import { withoutCopyPath } from '../../sandbox/project-terms.js';
import type { Places } from '../../sandbox/surroundings.js';
import type { TestFramework } from '../framework.js';
import type { NamedPart } from '../parts.js';

/** Package managers and shells set these for every script. */
const OF_ANY_SCRIPT =
  /^(npm_|pnpm_|yarn_|corepack_|(NODE|NODE_PATH|PATH|PWD|INIT_CWD|PROJECT_CWD|COLOR|FORCE_COLOR|EDITOR)$)/i;

/**
 * The launches as the commands that we offer repeat them; undefined when the framework's bare command does. A command
 * spells out only the values that a package.json does. For any other it calls the script, where that takes arguments.
 */
export function showLaunches(parts: NamedPart[], places: Places, usual: TestFramework): ShownLaunch[] | undefined {
  const shown = parts.map(({ launch: { framework, dir, env, nodeArgs }, ready, names, ...part }): ShownLaunch => {
    const { flags = [], info, namesFiles } = ready;
    const runs = part.framework.conventions.script;
    const scripts = scriptsIn(path.join(places.dir, dir));
    const written = [...scripts.values(), ...scriptsIn(places.dir).values()].join('\n').replace(/["']/g, '');
    const own = Object.entries(env).filter(
      (each): each is [string, string] => each[1] !== null && !OF_ANY_SCRIPT.test(each[0]),
    );
    const spelt = own.filter(([name, value]) => written.includes(`${name}=${value}`));
    const [script, text] = [env.npm_lifecycle_event ?? '', env.npm_lifecycle_script ?? ''];
    const takesArguments = scripts.get(script)?.trim() === text && runs.test(text.split(/[&|;]/).at(-1)!);
    return {
      framework,
      dir,
      flags: flags.map((flag) => withoutCopyPath(flag, places)),
      variables: spelt.map(([name, value]) => [name, withoutCopyPath(value, places)]),
      ...((spelt.length < own.length || nodeArgs.length > 0) && takesArguments && { script }),
      ...(namesFiles && { namesFiles }),
      projects: [...names].map(([own, name]) => [name, own]),
      ...(parts.length > 1 && { files: [...new Set(info.testFiles.map(({ file }) => file))] }),
    };
  });
  const isBare = ({ framework, dir, flags, variables, script, namesFiles }: ShownLaunch): boolean =>
    framework === usual.conventions.name &&
    !namesFiles &&
    dir === '' &&
    flags.length + variables.length === 0 &&
    script === undefined;
  return shown.length === 1 && isBare(shown[0]!) ? undefined : shown;
}
