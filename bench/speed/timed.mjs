import os from 'node:os';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { residentMemoryMb } from '../../dist/src/runner/watchdog.js';

export const WORKERS = 2;
export const inRepo = (file) => fileURLToPath(new URL(`../../${file}`, import.meta.url));

/** The whole machine's, since no tool waits for every process it starts. Nothing else may run meanwhile. */
const busySeconds = () => os.cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys, 0) / 1000;

/** Runs a Node script and returns its wall time, CPU time and the peak memory of all its processes together. */
export async function timed(cwd, args, allowedExitCodes = [0]) {
  const [started, busyBefore] = [process.hrtime.bigint(), busySeconds()];
  const running = execa(process.execPath, args, { cwd, reject: false, maxBuffer: 2 ** 28 });
  let peakMb = 0;
  const sampler = globalThis.setInterval(() => (peakMb = Math.max(peakMb, residentMemoryMb(running.pid))), 250);
  const { exitCode, stdout, stderr } = await running;
  globalThis.clearInterval(sampler);
  if (!allowedExitCodes.includes(exitCode))
    throw new Error(`${args.join(' ')} exited ${exitCode}:\n${stdout}\n${stderr}`);
  return { wall: Number(process.hrtime.bigint() - started) / 1e9, cpu: busySeconds() - busyBefore, peakMb, stdout };
}

export const plainRun = (dir) => timed(dir, ['node_modules/vitest/vitest.mjs', 'run', `--maxWorkers=${WORKERS}`]);

export async function review(dir, ...flags) {
  const run = await timed(
    dir,
    [inRepo('dist/src/cli/main.js'), '--workers', String(WORKERS), '--format', 'json', ...flags],
    [0, 1],
  );
  return { ...run, report: JSON.parse(run.stdout) };
}

export const geometricMean = (values) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
export const usage = ({ wall, cpu, peakMb }) =>
  `${wall.toFixed(1)} s wall, ${cpu.toFixed(0)} s CPU, ${peakMb.toFixed(0)} MB`;
