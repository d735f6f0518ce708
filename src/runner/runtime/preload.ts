// Required first by a worker whose main module is the project's or its framework's. Each of its threads requires it too.
import { createRequire } from 'node:module';
import process from 'node:process';
import { isMainThread } from 'node:worker_threads';
import { receiveStart } from './host-pipe.js';

if (isMainThread) {
  // A test's own children must not inherit it.
  process.execArgv.splice(0, 2);
  createRequire(import.meta.url)(receiveStart().preload!);
}
