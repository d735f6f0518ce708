import type { ChildProcess } from 'node:child_process';
import { spyOn, spyOnSpawn } from './spy.js';
import { SIGNALLED } from '../acts.js';
import type { Bounds } from '../bounds.js';
import { familyOf, listProcesses } from '../processes.js';
import type { Check } from './install.js';

const { kill, pid: ownPid } = process;

export type CheckSignal = (id: number) => void;

export function guardSignals({ scratch }: Bounds, check: Check): CheckSignal {
  const children = new Set<ChildProcess>();
  const endedIds = new Set<number | undefined>();
  // A host starts children for as long as it lives, and each holds on to whatever listened to it.
  const forgetEnded = (): void => {
    for (const child of children) {
      if (child.exitCode === null && child.signalCode === null) continue;
      children.delete(child);
      endedIds.add(child.pid);
    }
  };
  spyOnSpawn((_, child) => {
    forgetEnded();
    children.add(child);
  });

  /** Null for this process and its descendants. A negative id names a group. */
  const targetOf = (id: number): string | null => {
    // These mean the own group, every process, and the system's first.
    if (Math.abs(id) <= 1) return SIGNALLED.stranger;
    forgetEnded();
    if (id === ownPid || [...children].some(({ pid }) => pid === Math.abs(id))) return null;
    if (!answers(id)) return endedIds.has(Math.abs(id)) ? null : SIGNALLED.gone;
    const processes = listProcesses(scratch);
    const targets = processes.filter(({ pid, group }) => (id > 0 ? pid : -group) === id).map(({ pid }) => pid);
    const areAllIn = (family: Set<number>): boolean => targets.every((pid) => family.has(pid));
    if (processes.length === 0) return SIGNALLED.stranger;
    if (areAllIn(familyOf(processes, ({ pid }) => pid === ownPid))) return null;
    return areAllIn(familyOf(processes, ({ isMarked }) => isMarked())) ? SIGNALLED.fellow : SIGNALLED.stranger;
  };

  const checkSignal: CheckSignal = (id) => {
    const target = targetOf(id);
    if (target) check({ kind: 'signal', target });
  };
  // Signal 0 only asks whether the process is there, and Node itself refuses an id that is no whole number.
  spyOn(
    process,
    'kill',
    ([id, signal]) => signal !== 0 && id !== null && Number.isInteger(Number(id)) && checkSignal(Number(id)),
  );
  return checkSignal;
}

function answers(id: number): boolean {
  try {
    return kill(id, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
