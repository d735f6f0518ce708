// The worker's end of the pipe in `piped-workers.ts`. Every call blocks until the host has done its part.
import { Buffer } from 'node:buffer';
import fs from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import type { PipedMessage, PipedStart } from '../protocol.js';

// Taken before tests can replace them.
const { readSync, writeSync } = fs;
const { parse, stringify } = JSON;
const PIPE = 3;

const chunk = Buffer.alloc(2 ** 16);
const decoder = new StringDecoder();
let unread = '';
let start: PipedStart | undefined;

/** Null once the host has gone. */
export function receive<Message>(): Message | null {
  while (!unread.includes('\n')) {
    const length = readSync(PIPE, chunk, 0, chunk.length, null);
    if (length === 0) return null;
    unread += decoder.write(chunk.subarray(0, length));
  }
  const line = unread.slice(0, unread.indexOf('\n'));
  unread = unread.slice(line.length + 1);
  return parse(line) as Message | null;
}

export function send(message: PipedMessage): void {
  const bytes = Buffer.from(`${stringify(message)}\n`);
  for (let written = 0; written < bytes.length;) written += writeSync(PIPE, bytes, written);
}

/** Throws what the host's `answer` threw. */
export function ask<Answer>(question: unknown): Answer {
  send({ question });
  const { answer, error } = receive<{ answer: Answer; error?: string }>() ?? { error: 'The review has ended.' };
  if (error !== undefined) throw new Error(error);
  return answer as Answer;
}

/** The host's first message. */
export function receiveStart<Job>(): PipedStart<Job> {
  return (start ??= receive<PipedStart>()!) as PipedStart<Job>;
}
