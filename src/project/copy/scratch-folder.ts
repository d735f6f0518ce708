import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { explainWriteFailure } from '../write-atomically.js';

const PREFIX = 'test-architect-copy-';

/** A new folder whose name holds this process's id, so that a later run can tell when it was abandoned. */
export function makeScratchFolder(): string {
  try {
    const temp = fs.realpathSync.native(os.tmpdir());
    removeAbandoned(temp);
    return fs.mkdtempSync(path.join(temp, `${PREFIX}${process.pid}-`));
  } catch (error) {
    throw explainWriteFailure(error, `a copy of the project in ${os.tmpdir()}`);
  }
}

export function removeTree(target: string): void {
  const remove = (): void => fs.rmSync(target, { recursive: true, force: true, maxRetries: 3 });
  try {
    remove();
  } catch {
    unlock(target);
    remove();
  }
}

/** Tests leave read-only folders behind, which nobody but root could empty. */
function unlock(target: string): void {
  if (!fs.lstatSync(target, { throwIfNoEntry: false })?.isDirectory()) return;
  fs.chmodSync(target, 0o700);
  for (const name of fs.readdirSync(target)) unlock(path.join(target, name));
}

function removeAbandoned(temp: string): void {
  for (const name of fs.readdirSync(temp)) {
    const owner = name.startsWith(PREFIX) ? Number.parseInt(name.slice(PREFIX.length), 10) : Number.NaN;
    if (Number.isNaN(owner) || isAlive(owner)) continue;
    try {
      removeTree(path.join(temp, name));
    } catch {
      // It is another user's, or another run is removing it.
    }
  }
}

function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
