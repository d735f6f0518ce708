import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { MutantResult } from '@stryker-mutator/api/core';
import { SIGNALLED, type Act } from '../../sandbox/acts.js';
import { startChild } from '../../sandbox/child.js';
import type { Sandbox } from '../../sandbox/sandbox.js';

type Outcome = { results: MutantResult[] } | { failure: string };

/** How Stryker finds and ends the processes of a runner that has timed out. */
const STRYKERS_OWN: Act[] = [
  ...['ps', 'pgrep'].map((target) => ({ kind: 'program' as const, target })),
  ...[SIGNALLED.gone, SIGNALLED.fellow].map((target) => ({ kind: 'signal' as const, target })),
];

const FIXED_SETTINGS = {
  testRunner: 'vitest',
  inPlace: true,
  reporters: [],
  logLevel: 'off',
  allowEmpty: true,
  disableTypeChecks: false,
  // Stryker imports `typescript`, which it does not declare, unless this names no file.
  tsconfigFile: 'no-tsconfig-is-read.json',
};

/** One whole Stryker run in the sandbox's copy, which it changes. */
export async function runStockStryker(
  sandbox: Sandbox,
  permit: Act[],
  settings: object,
  signal: AbortSignal | undefined,
): Promise<Outcome | { refused: Act }> {
  const { scratch } = sandbox.copy;
  const configFile = path.join(scratch, 'stryker.conf.json');
  writeFileSync(
    configFile,
    JSON.stringify({ ...FIXED_SETTINGS, ...settings, tempDirName: path.join(scratch, 'stryker') }),
  );
  await sandbox.permit([...permit, ...STRYKERS_OWN]);
  signal?.throwIfAborted();
  const child = startChild<Outcome>(sandbox.containment, 'mutation/stryker/stock-process.js', configFile);
  const stop = (): void => void child.kill();
  signal?.addEventListener('abort', stop);
  const outcome = (await child.reply()) ?? { failure: 'its process ended early' };
  const [refused] = sandbox.containment.takeConduct().refused;
  signal?.removeEventListener('abort', stop);
  await child.kill();
  signal?.throwIfAborted();
  return refused ? { refused } : outcome;
}
