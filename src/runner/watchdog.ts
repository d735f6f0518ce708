import { execFileSync } from 'node:child_process';
import fs from 'node:fs';

// Elsewhere, reading a process's memory means starting another one.
const INTERVAL_MS = process.platform === 'linux' ? 100 : 1000;

export interface Watchdog {
  alarm: Promise<'hung' | 'out-of-memory'>;
  peakMb(): number;
  stop(): void;
}

/** Watches a worker from outside, where an endless loop or a runaway allocation cannot block the watching. */
export function watchWorker(
  pid: number,
  heartbeat: string,
  limits: { patienceMs: number; memoryMb: number },
): Watchdog {
  let timer: NodeJS.Timeout | undefined;
  let peak = 0;
  const alarm = new Promise<'hung' | 'out-of-memory'>((resolve) => {
    let lastBeat: number | undefined;
    let quietMs = 0;
    // Counting ticks, not time, forgives a machine that was suspended or a review that was itself kept waiting.
    timer = setInterval(() => {
      const { beat } = readHeartbeat(heartbeat);
      quietMs = beat === lastBeat ? quietMs + INTERVAL_MS : 0;
      lastBeat = beat;
      peak = Math.max(peak, residentMemoryMb(pid));
      if (quietMs > limits.patienceMs) resolve('hung');
      else if (peak > limits.memoryMb) resolve('out-of-memory');
    }, INTERVAL_MS);
  });
  return { alarm, peakMb: () => peak, stop: () => clearInterval(timer) };
}

export function readHeartbeat(file: string): { beat?: number; test?: number } {
  const bytes = fs.existsSync(file) ? fs.readFileSync(file) : Buffer.alloc(0);
  if (bytes.length < 8) return {};
  const test = bytes.readInt32LE(4);
  return { beat: bytes.readInt32LE(0), test: test < 0 ? undefined : test };
}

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
