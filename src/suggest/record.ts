import fs from 'node:fs';
import path from 'node:path';
import type { TestFileRef } from '../model/project.js';
import type { Runner } from '../runner/trial.js';
import { withRecorder } from './read/rewrite-calls.js';
import { readLog } from './worker/log.js';
import type { RecordedCall } from './worker/recorder.js';

const PATIENCE_MS = 60_000;

/** Runs one test file with its calls rewritten. Whether its tests pass does not matter: the calls are only starting points. */
export async function recordCalls(
  runner: Runner,
  file: TestFileRef,
  rewritten: Map<string, string>,
): Promise<RecordedCall[]> {
  const logFile = path.join(runner.outbox, 'calls.log');
  fs.rmSync(logFile, { force: true });
  const overlay = new Map([...rewritten].map(([name, text]) => [name, withRecorder(text, logFile)]));
  await runner.run({ file, overlay, permit: 'unmutated', patienceMs: PATIENCE_MS });
  return readLog<RecordedCall>(logFile);
}
