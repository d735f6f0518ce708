// Stryker asks for one mutant at a time, but many can share warm workers. So the process that made the dry run
// judges them in batches before they are asked for, and all processes answer from its files.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { MutantRunResult } from '@stryker-mutator/api/test-runner';
import { isAlive } from '../project/copy/scratch-folder.js';
import { writeAtomically } from '../project/user-files.js';
import type { StrykerMutant } from './judge.js';

/** Stryker's progress moves once for each batch. */
const MUTANTS_A_WORKER = 150;
const POLL_MS = 50;

export interface Ahead {
  folder: string;
  /** Of the process that judges. */
  pid: number;
  batches: StrykerMutant[][];
}

const fileOf = ({ folder }: Ahead, batch: number | 'end'): string => path.join(folder, `${batch}.json`);

export function inBatches(mutants: StrykerMutant[], workers: number): StrykerMutant[][] {
  const count = Math.ceil(mutants.length / (MUTANTS_A_WORKER * workers));
  const size = Math.ceil(mutants.length / count);
  return Array.from({ length: count }, (_, batch) => mutants.slice(batch * size, (batch + 1) * size));
}

export async function judgeAhead(
  ahead: Ahead,
  judge: (mutants: StrykerMutant[]) => Promise<MutantRunResult[]>,
): Promise<void> {
  try {
    for (const [batch, mutants] of ahead.batches.entries())
      writeAtomically(fileOf(ahead, batch), JSON.stringify(await judge(mutants)));
  } finally {
    writeAtomically(fileOf(ahead, 'end'), '');
  }
}

/** Undefined when the result will not come, or not in time. */
export async function resultFrom(ahead: Ahead, id: string, waitMs: number): Promise<MutantRunResult | undefined> {
  const isAsked = (mutant: StrykerMutant): boolean => mutant.id === id;
  const batch = ahead.batches.findIndex((mutants) => mutants.some(isAsked));
  if (batch === -1) return undefined;
  const [file, deadline] = [fileOf(ahead, batch), Date.now() + waitMs];
  const mayCome = (): boolean => Date.now() < deadline && isAlive(ahead.pid) && !fs.existsSync(fileOf(ahead, 'end'));
  while (!fs.existsSync(file) && mayCome()) await sleep(POLL_MS);
  if (!fs.existsSync(file)) return undefined;
  return (JSON.parse(fs.readFileSync(file, 'utf8')) as MutantRunResult[])[ahead.batches[batch]!.findIndex(isAsked)];
}
