import { spawn, type ChildProcess, type StdioOptions } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { CONFIG_TOOLS } from '../frameworks/conventions.js';
import type { Config } from '../model/project.js';
import { distinctActs, type Act, type Permit } from './acts.js';
import {
  entryFor,
  firstProcessVariable,
  guardedEnvironment,
  guardFiles,
  mayChange,
  type Bounds,
  type LoggedAct,
  type Policy,
} from './bounds.js';
import { viewHome } from './guard/home.js';
import { followLog, nodeShimText, preloadText } from './guard-files.js';
import { movedShelves } from './home.js';
import { watchConnections } from './hosts.js';
import { planMounts, type MountPlan } from './mounts.js';
import { findNamespaces, strayWrites, type Namespaces } from './namespaces.js';
import { endProcesses, familyOf, outerPid, processesIn } from './processes.js';
import { realPath } from './real-path.js';
import { startReaper } from './reaper.js';

export interface ContainmentOptions {
  scratch: string;
  /** The project's folder in the copy, where processes start. */
  dir: string;
  temp: string;
  env: NodeJS.ProcessEnv;
  socket: string;
  /** In the user's tree. */
  project: string;
  repository: string;
  allow: Config['allow'];
  hasStandIns?: boolean;
  /** In the user's tree. A client that was generated into the installed packages, as Prisma's is, finds these from there. */
  databases?: string[];
  /** Makes an act fit for a report. */
  tellable(act: Act): Act;
}

/** What the processes of a sandbox have done beyond it. */
export interface Conduct {
  /** By the first process itself, such as the compiler that Vite starts, and by all the others. */
  own: Act[];
  others: Act[];
  refused: Act[];
  /** Something got past the guard and lies in a copy-on-write view, which has to go before the next trial. */
  isSoiled: boolean;
}

/** Where a process starts and with which variables, in place of the sandbox's own. */
export interface StartOptions {
  dir?: string;
  env?: NodeJS.ProcessEnv;
  /** For a test script: code that each of its Node processes runs after the guard. */
  hook?: string;
  /** No guard is loaded. For the project's own command alone. */
  isBare?: boolean;
}

export type PolicyOptions = Partial<Pick<Policy, 'ownPermit' | 'tearingDown'>>;

/** Holds the processes of one copy to a permit: with a guard inside each Node process, and with namespaces where the system gives them. */
export interface Containment {
  readonly hasNamespaces: boolean;
  /** Whether the next process is started in namespaces. */
  usesNamespaces: boolean;
  isSealed(): boolean;
  /** Starts the long-lived Node process that later permits apply to. */
  startNode(args: string[], stdio: StdioOptions, how?: StartOptions): ChildProcess;
  /** Runs a shell command under the present permit. */
  startShell(command: string, how?: StartOptions): ChildProcess;
  /** Takes the processes that run now as the set-up's own. Any that has lost its parent since is a stray. */
  adoptProcesses(): void;
  /** Applies from now on. False when the namespaces could not seal every file, as when one is open for writing. */
  setPermit(permit: Permit, rest?: PolicyOptions): Promise<boolean>;
  takeConduct(): Conduct;
  /** Until the returned function is called, which gives the hosts and databases that programs and add-ons reached behind the guard's back. */
  watchPrograms(): () => Promise<Act[]>;
  /** Our id of a process of the sandbox that knows itself by this one. */
  pidOf(ownPid: number): number | undefined;
  endProcesses(): Promise<void>;
  close(): Promise<void>;
}

/** The answer holds for every sandbox of this process that finds the same programs. */
const found = new Map<string | undefined, Promise<Namespaces | null>>();

export async function openContainment(options: ContainmentOptions): Promise<Containment> {
  const { scratch } = options;
  const bounds = boundsOf(options);
  const files = guardFiles(scratch);
  for (const folder of [files.addresses, files.mounts, files.bin]) fs.mkdirSync(folder, { recursive: true });
  for (const log of [files.log, files.inputs]) fs.writeFileSync(log, '');
  const inputOptions = { tools: CONFIG_TOOLS, hasStandIns: options.hasStandIns ?? false };
  fs.writeFileSync(files.preload, preloadText(bounds, inputOptions));
  fs.writeFileSync(path.join(files.bin, 'node'), nodeShimText(scratch), { mode: 0o755 });
  if (!found.has(process.env.PATH)) found.set(process.env.PATH, findNamespaces(bounds));
  const namespaces = await found.get(process.env.PATH);
  const reaper = startReaper(scratch);

  let policy: Policy = { logged: 0, permit: [], ownPermit: [], seal: null, tearingDown: false };
  let published = '';
  /** The running Node process, if it is in namespaces, with the plan that it is sealed by. */
  let isolated: { pid: number; plan: MountPlan | null; holds: boolean } | null = null;
  let adopted = new Set<number>();
  let hooked: string | undefined;
  const log = followLog(files.log);
  let lastChange = Promise.resolve(true);

  /** A mount point cannot be removed, so an allowed path that the tests replace is opened with its folder. */
  const opened = new Set(bounds.paths);
  const databases = options.databases?.filter((file) => !mayChange(bounds, file)) ?? [];
  const writeOf = (file: string): Act =>
    options.tellable({ kind: 'write', target: file, entry: entryFor(bounds, file) });
  const plan = (): MountPlan => planMounts({ ...bounds, paths: [...opened] });
  const publish = (changes: Partial<Policy>): void => {
    policy = { ...policy, ...changes, logged: fs.statSync(files.log).size };
    // Replacing a file waits for the disk, which can take longer than a trial.
    if (published === JSON.stringify(policy)) return;
    fs.writeFileSync(`${files.policy}.new`, (published = JSON.stringify(policy)));
    fs.renameSync(`${files.policy}.new`, files.policy);
  };
  const setHook = (hook: string | undefined): void => {
    if (hook !== hooked) fs.writeFileSync(files.preload, preloadText(bounds, inputOptions, (hooked = hook)));
  };
  const start = (
    command: string[],
    { dir = options.dir, env = options.env, hook, isBare }: StartOptions,
    stdio: StdioOptions,
    shell = false,
  ): [ChildProcess, MountPlan | null] => {
    const sealing = containment.usesNamespaces && policy.permit !== 'anything' ? plan() : null;
    const [program, ...args] = containment.usesNamespaces ? namespaces!.wrap(command, scratch, dir, sealing) : command;
    setHook(hook);
    const mayReset = hook !== undefined || command.at(-1)!.includes('NODE_OPTIONS');
    // No guard is there to bring the user's tools into the sandbox's home.
    if (isBare && env.HOME === options.env.HOME)
      viewHome(bounds).onLaunch({ words: command, isShell: true, cwd: dir, env });
    const guarded = isBare ? env : guardedEnvironment(scratch, env, mayReset);
    return [
      spawn(program!, args, {
        cwd: dir,
        env: guarded,
        stdio,
        shell,
        detached: process.platform !== 'win32',
        windowsHide: true,
      }),
      sealing,
    ];
  };
  /** Process 1 of a namespace takes in the orphans, so it vouches for no child. */
  const endStrays = (): Promise<void> =>
    endProcesses(scratch, (processes) => {
      const keepers = new Set(
        processes.filter(({ pid, parent }) => pid === isolated?.pid || parent === isolated?.pid).map(({ pid }) => pid),
      );
      return new Set([...keepers, ...familyOf(processes, ({ pid }) => adopted.has(pid) && !keepers.has(pid))]);
    });

  const changePermit = async (
    permit: Permit,
    { ownPermit = [], tearingDown = false }: PolicyOptions,
  ): Promise<boolean> => {
    const frees = permit === 'anything' || tearingDown;
    if (frees && policy.permit !== 'anything' && adopted.size > 0) await endStrays();
    const openedBefore = opened.size;
    for (const { kind, target } of permit === 'anything' ? [] : permit)
      if (kind === 'replace') opened.add(path.dirname(target));
    const held = isolated;
    if (held?.plan && (frees || opened.size > openedBefore)) {
      await namespaces!.enter(held.pid, held.plan.unseal);
      held.plan = null;
    }
    if (held && !held.plan && !frees) held.holds = await namespaces!.enter(held.pid, (held.plan = plan()).seal);
    publish({ permit, ownPermit, tearingDown, seal: held?.holds ? sealOf(held.plan) : null });
    return frees || (held?.holds ?? true);
  };

  const containment: Containment = {
    hasNamespaces: Boolean(namespaces),
    usesNamespaces: Boolean(namespaces),
    isSealed: () => policy.seal !== null,
    startNode(args, stdio, { env = options.env, ...how } = {}) {
      const oddlyNamed = Object.entries(env).filter(([name]) => !/^[A-Za-z_]\w*$/.test(name));
      const [child, sealing] = start(
        [process.execPath, ...args],
        { ...how, env: { ...env, [firstProcessVariable(scratch)]: JSON.stringify(oddlyNamed) } },
        stdio,
      );
      isolated =
        containment.usesNamespaces && child.pid !== undefined ? { pid: child.pid, plan: sealing, holds: true } : null;
      publish({ seal: sealOf(sealing) });
      return child;
    },
    startShell(command, how = {}) {
      const isWindows = process.platform === 'win32';
      const [shell] = start(
        isWindows ? [command] : ['/bin/sh', '-c', command],
        how,
        ['ignore', 'pipe', 'pipe'],
        isWindows,
      );
      // The host may go on to start workers.
      return shell.on('exit', () => setHook(undefined));
    },
    adoptProcesses: () => void (adopted = new Set(processesIn(scratch).map(({ pid }) => pid))),
    // An interruption may ask for teardown while a trial is still being prepared.
    setPermit: (permit, rest = {}) => (lastChange = lastChange.then(() => changePermit(permit, rest))),
    takeConduct() {
      const logged = log().splice(0);
      const acts = (accepts: (line: LoggedAct) => boolean): Act[] =>
        distinctActs(logged.filter(accepts).map(({ act }) => options.tellable(act)));
      const written = isolated?.plan ? strayWrites(isolated.pid, isolated.plan) : [];
      // An allowed path that did not exist yet is made in the view, and with it the folders above it.
      const stray = written.filter(
        (file) => !mayChange(bounds, file) && !bounds.paths.some((allowed) => allowed.startsWith(file + path.sep)),
      );
      const writes = stray.slice(0, 1).map(writeOf);
      return {
        own: acts(({ isFirst, isRefused }) => isFirst && !isRefused),
        others: acts(({ isFirst, isRefused }) => !isFirst && !isRefused),
        refused: [...acts(({ isRefused }) => isRefused), ...writes],
        isSoiled: writes.length > 0,
      };
    },
    watchPrograms() {
      const hasProgram = (): boolean => log().some(({ act, isFirst }) => act.kind === 'program' && !isFirst);
      const connections = watchConnections(bounds, hasProgram);
      const before = databases.map(lastWriteOf);
      return async () => {
        const written = databases.filter((file, at) => lastWriteOf(file) !== before[at] && hasProgram());
        return [...written.map(writeOf), ...(await connections())];
      };
    },
    pidOf: (ownPid) => (isolated ? outerPid(scratch, isolated.pid, ownPid) : ownPid),
    async endProcesses() {
      isolated = null;
      adopted = new Set();
      await endProcesses(scratch);
    },
    async close() {
      await containment.endProcesses();
      await reaper?.dismiss();
    },
  };
  publish({});
  return containment;
}

function boundsOf({ scratch, temp, socket, project, repository, allow }: ContainmentOptions): Bounds {
  const home = realPath(os.homedir());
  const paths = allow.paths.map((entry) =>
    realPath(
      path.resolve(
        project,
        entry.replace(/^~(?=$|[\\/])/, () => home),
      ),
    ),
  );
  const own = { scratch, annex: path.dirname(temp), socket };
  const users = { project, repository, home, temp: path.dirname(scratch), movedShelves: movedShelves() };
  return { ...own, ...users, paths, hosts: allow.hosts };
}

/** SQLite may write only to its log. */
function lastWriteOf(database: string): string {
  return [database, `${database}-wal`].map((file) => fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs).join();
}

function sealOf(plan: MountPlan | null): Policy['seal'] {
  return plan && { views: plan.views.map(({ folder }) => folder), real: plan.real };
}
