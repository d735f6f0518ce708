// What this process may use. In a container that is less than the machine has.
import fs from 'node:fs';
import os from 'node:os';
import { attempt } from '../model/attempt.js';

/** The files with the processor time that a group may use, and the period that it is for: in cgroups 2, and in 1. */
const QUOTAS = [['cpu.max'], ['cpu/cpu.cfs_quota_us', 'cpu/cpu.cfs_period_us']];

/** Node reads the quota itself only from 22.12 on. */
export function processors(cgroups = '/sys/fs/cgroup'): number {
  const limits = QUOTAS.flatMap((files) => {
    const text = attempt(() => files.map((file) => fs.readFileSync(`${cgroups}/${file}`, 'utf8')).join(' '));
    const [quota = NaN, period = NaN] = text?.split(/\s+/).map(Number) ?? [];
    return quota > 0 ? Math.ceil(quota / period) : [];
  });
  return Math.min(os.availableParallelism(), ...limits);
}

export function memoryMb(): number {
  return Math.min(os.totalmem(), process.constrainedMemory() || Infinity) / 2 ** 20;
}
