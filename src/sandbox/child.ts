import type { Serializable } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import type { Containment, StartOptions } from './containment.js';
import { killTree } from './processes.js';

const OUTPUT_KEPT = 4000;

/** A process of ours that runs tests. It leads its own group, so that one signal ends its workers too. */
export interface Child<Reply> {
  pid: number | undefined;
  send(message: Serializable): void;
  /** The next message, or undefined once the process has ended. */
  reply(): Promise<Reply | undefined>;
  ended: Promise<void>;
  lastOutput(): string;
  kill(): Promise<void>;
}

export function startChild<Reply>(containment: Containment, args: string[], how?: StartOptions): Child<Reply> {
  const child = containment.startNode(args, ['ignore', 'ignore', 'pipe', 'ipc'], how);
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
    pid: child.pid,
    send: (message) => void child.send(message, () => {}),
    reply: () =>
      replies.length > 0 || !alive ? Promise.resolve(replies.shift()) : new Promise((resolve) => waiting.push(resolve)),
    ended,
    lastOutput: () => stripVTControlCharacters(output).trim(),
    async kill() {
      // The id of a process that has ended may be a stranger's by now.
      if (alive && child.pid !== undefined) killTree(child.pid);
      await ended;
      await containment.endProcesses();
      child.stderr?.destroy();
    },
  };
}
