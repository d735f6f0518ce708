import childProcess from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { guardFiles } from './bounds.js';
import { holds } from './real-path.js';

// The guard uses this beside tests, which may replace these.
const { readdirSync, readFileSync, readlinkSync } = fs;
const { spawnSync } = childProcess;
const { platform } = process;

const MOST_SWEEPS = 100;
const SWEEP_PAUSE_MS = 5;

export interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
  /** Whether its environment or its folder shows that it was started in the sandbox, whoever its parent is now. */
  isMarked(): boolean;
}

/** The live processes of the machine. None on Windows, where children end with their parent. */
export function listProcesses(scratch: string): ProcessEntry[] {
  const marks = [guardFiles(scratch).preload, `HOME=${path.join(scratch, 'home')}`];
  const hasMark = (environment: string): boolean => marks.some((mark) => environment.includes(mark));
  if (platform === 'win32') return [];
  if (platform !== 'linux') {
    const lines = (
      spawnSync('/bin/ps', ['-axEww', '-o', 'pid=,ppid=,pgid=,state=,command='], {
        encoding: 'utf8',
        maxBuffer: 2 ** 28,
      }).stdout ?? ''
    ).split('\n');
    return lines.flatMap((line) => {
      const [pid, parent, group, state] = line.trim().split(/\s+/, 4);
      return state && !state.startsWith('Z')
        ? { pid: Number(pid), parent: Number(parent), group: Number(group), isMarked: () => hasMark(line) }
        : [];
    });
  }
  return namesIn('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      const stat = procFile(pid, 'stat');
      const [state, parent, group, , terminal] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
      if (!state || state === 'Z') return [];
      // Servers write their title over their environment. A user's own shell in the copy has a terminal.
      const isMarked = (): boolean =>
        hasMark(procFile(pid, 'environ')) ||
        (terminal === '0' &&
          holds(
            scratch,
            orEmpty(() => readlinkSync(`/proc/${pid}/cwd`)),
          ));
      return { pid: Number(pid), parent: Number(parent), group: Number(group), isMarked };
    });
}

/** Those that `isRoot` accepts, and all that descend from them. */
export function familyOf(processes: ProcessEntry[], isRoot: (entry: ProcessEntry) => boolean): Set<number> {
  const family = new Set(processes.filter(isRoot).map(({ pid }) => pid));
  for (const member of family) for (const { pid, parent } of processes) if (parent === member) family.add(pid);
  return family;
}

export function processesIn(scratch: string): ProcessEntry[] {
  const processes = listProcesses(scratch).filter(({ pid }) => pid !== process.pid);
  const family = familyOf(processes, ({ isMarked }) => isMarked());
  return processes.filter(({ pid }) => family.has(pid));
}

/** Kills the processes of a sandbox, but for those that `spare` picks from them, and waits until they have gone. */
export async function endProcesses(
  scratch: string,
  spare: (processes: ProcessEntry[]) => Set<number> = () => new Set(),
): Promise<void> {
  for (let sweep = 0; sweep < MOST_SWEEPS; sweep++) {
    const processes = processesIn(scratch);
    const spared = spare(processes);
    const doomed = processes.filter(({ pid }) => !spared.has(pid));
    if (doomed.length === 0) return;
    for (const { pid } of doomed) killQuietly(pid);
    await setTimeout(SWEEP_PAUSE_MS);
  }
}

export function killQuietly(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has already gone.
  }
}

/** Our id of the process under `root` that knows itself as `innerPid`, in a process namespace one level down. */
export function outerPid(scratch: string, root: number, innerPid: number): number | undefined {
  const idsOf = (pid: number): string[] => /^NSpid:\s*(.*)/m.exec(procFile(pid, 'status'))?.[1]?.split(/\s+/) ?? [];
  const level = idsOf(root).length;
  return [...familyOf(listProcesses(scratch), ({ parent }) => parent === root)].find(
    (pid) => idsOf(pid)[level] === String(innerPid),
  );
}

export function openFilesOf(pid: number): string[] {
  return namesIn(`/proc/${pid}/fd`).map((fd) => orEmpty(() => readlinkSync(`/proc/${pid}/fd/${fd}`)));
}

function namesIn(folder: string): string[] {
  return orEmpty(() => readdirSync(folder).join('/')).split('/');
}

export function procFile(pid: string | number, name: string): string {
  return orEmpty(() => readFileSync(`/proc/${pid}/${name}`, 'utf8'));
}

/** A process may end at any moment, or be another user's. */
function orEmpty(read: () => string): string {
  try {
    return read();
  } catch {
    return '';
  }
}

/** Ends a process that leads its own group, and everything it started. */
export function killTree(pid: number): void {
  if (process.platform === 'win32') {
    spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { stdio: 'ignore', windowsHide: true });
    return;
  }
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // It has already gone.
  }
}
