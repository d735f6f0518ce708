import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { shellWord } from '../model/shell.js';
import type { Bounds } from './bounds.js';
import { planMounts, type MountPlan } from './mounts.js';

const SCRIPT_LIMIT_MS = 20_000;
/** The project's own programs come first on its search path, and none of them may stand in for `mount`. */
const SYSTEM_PATH = '/usr/bin:/bin:/usr/sbin:/sbin:/run/current-system/sw/bin';

/** What a process says that could not be started in its namespaces. */
export const NOT_SET_UP = 'The sandbox could not be set up.';

/** Linux's mount and process namespaces, through util-linux. They need no root, but many containers refuse them. */
export interface Namespaces {
  /** The command that runs another in new namespaces, sealed from the start if there is a plan. */
  wrap(command: string[], scratch: string, cwd: string, plan: MountPlan | null): string[];
  /** Runs a script of a plan in the namespaces of a process that `wrap` started. False when it failed. */
  enter(pid: number, script: string): Promise<boolean>;
}

/** Null unless a process can be started, sealed and unsealed here, and a write of its own then goes no further than its view. */
export async function findNamespaces(bounds: Bounds): Promise<Namespaces | null> {
  const [unshare, nsenter] = ['unshare', 'nsenter'].map(onSearchPath);
  if (process.platform !== 'linux' || !unshare || !nsenter) return null;
  // In a user namespace, root would lose its access to other users' files.
  for (const needsUser of process.getuid?.() === 0 ? [false, true] : [true]) {
    const namespaces = namespacesOf(unshare, nsenter, needsUser);
    if (await works(namespaces, bounds)) return namespaces;
  }
  return null;
}

function namespacesOf(unshare: string, nsenter: string, needsUser: boolean): Namespaces {
  const asScript = (script: string): string => `PATH=${SYSTEM_PATH}:$PATH failed=\n${script}`;
  // Only root may mount, and tests must not find that they are root.
  const asBefore = needsUser
    ? [unshare, '--user', `--map-user=${process.getuid?.()}`, `--map-group=${process.getgid?.()}`, '--']
    : [];
  return {
    wrap(command, scratch, cwd, plan) {
      const own = `mount -n --rbind ${shellWord(scratch)} ${shellWord(scratch)}`;
      // The copy has a mount of its own, so that it may be in use when the rest is sealed.
      // The shell stays as process 1, which reaps orphans and takes them all with it when it ends.
      const script = `(${asScript(own)}) && cd ${shellWord(cwd)} && (${asScript(plan?.seal ?? 'true')}\n) 2>/dev/null || { echo ${shellWord(NOT_SET_UP)} >&2; exit 1; }
unset OLDPWD
"$@"
exit $?`;
      const user = needsUser ? ['--user', '--map-root-user'] : [];
      return [
        unshare,
        ...user,
        '--mount',
        '--pid',
        '--fork',
        '--kill-child',
        '--mount-proc',
        '--',
        '/bin/sh',
        '-c',
        script,
        'sh',
        ...asBefore,
        ...command,
      ];
    },
    async enter(pid, script) {
      if (!hasOwnMounts(pid)) return false;
      const user = needsUser ? ['--user', '--preserve-credentials'] : [];
      return succeeds([
        nsenter,
        '--target',
        String(pid),
        ...user,
        '--mount',
        `--pid=/proc/${pid}/ns/pid_for_children`,
        '--',
        '/bin/sh',
        '-c',
        asScript(script),
      ]);
    },
  };
}

/** A process that has only just started still shares the machine's mounts, which no script may touch. */
function hasOwnMounts(pid: number): boolean {
  try {
    return fs.readlinkSync(`/proc/${pid}/ns/mnt`) !== fs.readlinkSync('/proc/self/ns/mnt');
  } catch {
    // It has ended.
    return false;
  }
}

async function works(namespaces: Namespaces, bounds: Bounds): Promise<boolean> {
  const stray = `${bounds.scratch}-stray`;
  const plan = planMounts({ ...bounds, paths: [] });
  const command = ['/bin/sh', '-c', 'echo; read _; (: > "$0"); echo; read _', stray];
  const [program, ...args] = namespaces.wrap(command, bounds.scratch, bounds.scratch, null);
  const child = execFile(program!, args, { timeout: SCRIPT_LIMIT_MS, killSignal: 'SIGKILL' }, () => {});
  const ended = new Promise<false>((resolve) =>
    child.on('exit', () => resolve(false)).on('error', () => resolve(false)),
  );
  const answers = (): Promise<boolean> =>
    Promise.race([ended, new Promise<true>((resolve) => child.stdout?.once('data', () => resolve(true)))]);
  try {
    if (!(await answers()) || !(await namespaces.enter(child.pid!, plan.seal))) return false;
    child.stdin?.on('error', () => {}).write('\n');
    return (await answers()) && !fs.existsSync(stray) && (await namespaces.enter(child.pid!, plan.unseal));
  } finally {
    child.kill('SIGKILL');
    await ended;
    fs.rmSync(stray, { force: true });
  }
}

/** The files that a sealed process has changed in its views, by their place in the real world. */
export function strayWrites(pid: number, { views }: MountPlan): string[] {
  const leaves = (changes: string, folder: string): string[] =>
    entriesOf(changes).flatMap((entry) => {
      const below = entry.isDirectory() ? leaves(path.join(changes, entry.name), path.join(folder, entry.name)) : [];
      return below.length > 0 ? below : path.join(folder, entry.name);
    });
  return views.flatMap(({ changes, folder }) => leaves(`/proc/${pid}/root${changes}`, folder));
}

function entriesOf(folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch {
    // The process has ended, and its views with it.
    return [];
  }
}

function succeeds([program, ...args]: string[]): Promise<boolean> {
  return new Promise((resolve) => execFile(program!, args, { timeout: SCRIPT_LIMIT_MS }, (error) => resolve(!error)));
}

function onSearchPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? '')
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder) && !folder.includes('node_modules'));
  return folders.map((folder) => path.join(folder, name)).find((file) => fs.existsSync(file));
}
