import { spawn } from 'node:child_process';
import { builtModule } from '../../project/own-package.js';

export interface Server {
  /** One call at a time. Rejects with Stryker's own message. */
  call<T>(method: string, params: object): Promise<T>;
  isAlive(): boolean;
  stop(): Promise<void>;
}

interface Reply {
  result?: unknown;
  error?: { message: string };
}

const HEADER = /Content-Length: (\d+)\r\n\r\n/;

/** Splits a stream into JSON-RPC messages, each of which follows a header with its length in bytes. */
function readReplies(onReply: (reply: Reply) => void): (chunk: Buffer) => void {
  let unread = Buffer.alloc(0);
  return (chunk) => {
    unread = Buffer.concat([unread, chunk]);
    const header = HEADER.exec(unread.toString('latin1', 0, 4096));
    if (!header) return;
    const start = header.index + header[0].length;
    const end = start + Number(header[1]);
    if (unread.length < end) return;
    onReply(JSON.parse(unread.toString('utf8', start, end)) as Reply);
    unread = unread.subarray(end);
  };
}

/** Stryker's mutation server, in a child process that works in `dir`. */
export function startServer(dir: string): Server {
  const child = spawn(process.execPath, [builtModule('mutation/stryker/server-process.js'), dir], {
    cwd: dir,
    windowsHide: true,
  });
  let answer: (reply: Reply) => void = () => {};
  let alive = true;
  let log = '';
  child.stdout.on(
    'data',
    readReplies((reply) => answer(reply)),
  );
  child.stderr.on('data', (chunk: Buffer) => (log = (log + chunk.toString()).slice(-4000)));
  // A write to a dead process fails; its end is reported below.
  child.stdin.on('error', () => {});
  const ended = new Promise<Reply>((resolve) => {
    const end = (message: string): void => {
      alive = false;
      resolve({ error: { message } });
    };
    child.once('error', (error) => end(error.message));
    child.once('close', (code, signal) =>
      end(/^\w*Error\b.*/m.exec(log)?.[0] ?? `its process ended with ${signal ?? `exit code ${code}`}`),
    );
  });

  return {
    async call<T>(method: string, params: object) {
      const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
      child.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
      const reply = await Promise.race([new Promise<Reply>((resolve) => (answer = resolve)), ended]);
      if (reply.error) throw new Error(reply.error.message);
      return reply.result as T;
    },
    isAlive: () => alive,
    async stop() {
      child.kill('SIGKILL');
      await ended;
    },
  };
}
