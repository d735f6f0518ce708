import { fork, type Serializable } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import { builtModule } from '../project/own-package.js';
import { killTree } from './kill-tree.js';
import type { HostOptions } from './protocol.js';

const OUTPUT_KEPT = 4000;

/** A process of ours that holds a Vitest. It leads its own group, so that one signal ends its workers too. */
export interface Child<Reply> {
  send(message: Serializable): void;
  /** The next message, or undefined once the process has ended. */
  reply(): Promise<Reply | undefined>;
  lastOutput(): string;
  kill(): Promise<void>;
}

export function startChild<Reply>(entry: string, options: HostOptions, env: NodeJS.ProcessEnv): Child<Reply> {
  const child = fork(builtModule(`runner/host/${entry}.js`), [JSON.stringify(options)], {
    cwd: options.places.dir,
    env,
    execArgv: [],
    detached: process.platform !== 'win32',
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  let output = '';
  const replies: Reply[] = [];
  const waiting: ((reply: Reply | undefined) => void)[] = [];
  child.stderr?.on('data', (chunk: Buffer) => (output = (output + chunk.toString()).slice(-OUTPUT_KEPT)));
  child.on('message', (message) => (waiting.shift() ?? ((reply) => replies.push(reply as Reply)))(message as Reply));
  let alive = true;
  const ended = new Promise<void>((resolve) => {
    const end = (): void => {
      alive = false;
      for (const wake of waiting.splice(0)) wake(undefined);
      resolve();
    };
    child.on('exit', end).on('error', end);
  });
  return {
    send: (message) => void child.send(message, () => {}),
    reply: () => (replies.length > 0 || !alive ? Promise.resolve(replies.shift()) : new Promise((resolve) => waiting.push(resolve))),
    lastOutput: () => stripVTControlCharacters(output).trim(),
    async kill() {
      if (child.pid !== undefined) killTree(child.pid);
      await ended;
      child.stderr?.destroy();
    },
  };
}
