// Loads first in a `node --test`, which makes a test of each file that it finds. It tells their names and runs none.
import process from 'node:process';
import { ask } from '../../runner/runtime/host-pipe.js';
import { isHook, onEachTest } from './test-objects.js';

const files: string[] = [];
onEachTest((test) => {
  if (!isHook(test)) test.start = () => (files.push(test.name), new Promise(() => {}));
});
process.once('beforeExit', () => {
  ask(files);
  process.exit(0);
});
