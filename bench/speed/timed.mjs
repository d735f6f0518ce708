import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { DEFAULT_CONFIG } from '../../dist/src/project/config/defaults.js';
import { testSetupOf } from '../../dist/src/project/detect-framework.js';
import { residentMemoryMb } from '../../dist/src/runner/watchdog.js';
import { buildProject } from '../build-project.mjs';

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

const PLAIN = { vitest: ['node_modules/vitest/vitest.mjs', 'run'], jest: ['node_modules/jest/bin/jest.js'] };

export const frameworkOf = (dir) => testSetupOf(dir, DEFAULT_CONFIG).framework;
export const plainRun = (dir) => timed(dir, [...PLAIN[frameworkOf(dir)], `--maxWorkers=${WORKERS}`]);

/** A pinned project by its name, or an installed clone by its path. */
export const rootOf = (name) => (name.includes(path.sep) ? fs.realpathSync(name) : buildProject(name));

/** The median run of each side. The sides take turns, so that a slow spell of the machine falls on them all. */
export async function medianRuns(runs, sides) {
  const results = Object.keys(sides).map((name) => [name, []]);
  for (let run = 0; run < runs; run++) for (const [name, own] of results) own.push(await sides[name]());
  return Object.fromEntries(
    results.map(([name, own]) => [name, own.toSorted((a, b) => a.wall - b.wall)[Math.floor(runs / 2)]]),
  );
}

export async function review(dir, ...flags) {
  const run = await timed(
    dir,
    [inRepo('dist/src/cli/main.js'), ...flags, '--workers', String(WORKERS), '--format', 'json'],
    [0, 1],
  );
  return { ...run, report: JSON.parse(run.stdout) };
}

export const geometricMean = (values) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
export const usage = ({ wall, cpu, peakMb }) =>
  `${wall.toFixed(1)} s wall, ${cpu.toFixed(0)} s CPU, ${peakMb.toFixed(0)} MB`;
