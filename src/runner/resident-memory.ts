import { execFileSync } from 'node:child_process';
import fs from 'node:fs';

/** Megabytes held by a process, and on Linux by its descendants too. 0 when it has gone. */
export function residentMemoryMb(pid: number): number {
  try {
    if (process.platform === 'linux') return linuxKilobytes(pid) / 1024;
    const ask = (command: string, args: string[]): string =>
      execFileSync(command, args, { encoding: 'utf8', windowsHide: true });
    if (process.platform !== 'win32') return Number(ask('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024;
    const lastColumn = ask('tasklist', ['/fi', `PID eq ${pid}`, '/fo', 'csv', '/nh'])
      .trim()
      .split('","')
      .at(-1)!;
    return Number(lastColumn.replace(/\D/g, '')) / 1024;
  } catch {
    return 0;
  }
}

function linuxKilobytes(pid: number): number {
  const read = (name: string): string =>
    fs.existsSync(`/proc/${pid}/${name}`) ? fs.readFileSync(`/proc/${pid}/${name}`, 'utf8') : '';
  const own = Number(/VmRSS:\s*(\d+)/.exec(read('status'))?.[1] ?? 0);
  const children = read(`task/${pid}/children`).split(' ').filter(Boolean).map(Number);
  return children.reduce((sum, child) => sum + linuxKilobytes(child), own);
}
