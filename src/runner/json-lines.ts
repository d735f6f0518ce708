import type { Socket } from 'node:net';

// Tests may replace these.
const { parse, stringify } = JSON;

export interface JsonLines<In, Out> {
  send(message: Out): void;
  /** Null once the other side has gone. */
  receive(): Promise<In | null>;
}

/** Messages over a socket, one a line, for a single reader. */
export function jsonLines<In, Out>(socket: Socket): JsonLines<In, Out> {
  const lines: string[] = [];
  let partial = '';
  let closed = false;
  let wake = (): void => {};
  socket.setEncoding('utf8');
  socket.on('data', (chunk: string) => {
    const parts = chunk.split('\n');
    parts[0] = partial + parts[0];
    partial = parts.pop()!;
    lines.push(...parts);
    wake();
  });
  // An error is followed by `close`, which is all that either side needs to know.
  socket.on('error', () => {});
  socket.on('close', () => {
    closed = true;
    wake();
  });
  return {
    send: (message) => void socket.write(`${stringify(message)}\n`),
    async receive() {
      while (lines.length === 0 && !closed) await new Promise<void>((resolve) => (wake = resolve));
      const line = lines.shift();
      return line === undefined ? null : (parse(line) as In);
    },
  };
}
