import { fork } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { MutantResult } from '@stryker-mutator/api/core';
import type { DisposableCopy } from '../../project/copy/disposable-copy.js';
import { makeScratchFolder, removeTree } from '../../project/copy/scratch-folder.js';
import { builtModule } from '../../project/own-package.js';
import { killTree } from '../../runner/kill-tree.js';
import { prepareSurroundings } from '../../runner/surroundings.js';

type Outcome = { results: MutantResult[] } | { failure: string };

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

/** One whole Stryker run in `dir`, which it changes, with a home folder of its own. */
export async function runStockStryker(dir: string, settings: object, signal: AbortSignal | undefined): Promise<Outcome> {
  signal?.throwIfAborted();
  const scratch = makeScratchFolder();
  try {
    const configFile = path.join(scratch, 'stryker.conf.json');
    writeFileSync(configFile, JSON.stringify({ ...FIXED_SETTINGS, ...settings, tempDirName: path.join(scratch, 'stryker') }));
    const child = fork(builtModule('mutation/stryker/stock-process.js'), [configFile], {
      cwd: dir,
      env: prepareSurroundings({ scratch, dir } as DisposableCopy).env,
      execArgv: [],
      detached: process.platform !== 'win32',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    const ended = once(child, 'exit').then((): Outcome => ({ failure: 'its process ended early' }));
    try {
      return await Promise.race([once(child, 'message', { signal }).then(([outcome]) => outcome as Outcome), ended]);
    } finally {
      if (child.pid !== undefined) killTree(child.pid);
      await ended;
      signal?.throwIfAborted();
    }
  } finally {
    removeTree(scratch);
  }
}
