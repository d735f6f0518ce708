import net from 'node:net';
import { onTestFinished } from 'vitest';
import { jsonLines } from '../../src/runner/json-lines.js';
import { idleProcess } from './processes.js';

export const PASSED = {
  end: 'done',
  tests: [],
  ran: [],
  errors: [],
  fresh: false,
  effects: [],
  watched: 0,
  staleCode: false,
  loopRounds: 0,
  ms: 5,
  memoryMb: 200,
};

export const crash = (message) => ({ name: 'Error', message, kind: 'crash' });
export const finished = (fields = {}) => ({ result: { ...PASSED, ...fields } });

/** In place of an answer: the worker exits, or says nothing. */
export const EXITS = 'exits';
export const SILENCE = 'silence';

/**
 * A host without Vitest, whose workers speak the protocol over a real socket and give the `answers` in turn.
 * `ended` is the host's reply once a worker has gone; null for a host that never notices.
 */
export function scriptedHost(places, { answers = [], ended = [], greets = true } = {}) {
  const server = net.createServer().listen(places.socket);
  onTestFinished(() => void server.close());
  const script = [...answers];
  const workers = [];
  let reply;

  async function work(request) {
    const worker = { request, trials: [], process: idleProcess() };
    workers.push(worker);
    const socket = net.connect(places.socket);
    onTestFinished(() => void socket.destroy());
    const link = jsonLines(socket);
    if (greets) link.send({ pid: worker.process.pid });
    else socket.end();
    for (let trial = await link.receive(); trial; trial = await link.receive()) {
      worker.trials.push(trial);
      const answer = script.shift() ?? finished();
      if (answer === EXITS) socket.end();
      else if (answer !== SILENCE) link.send(answer);
    }
    return ended ? { ended } : new Promise(() => {});
  }

  return {
    server,
    workers,
    child: { send: (request) => void (reply = work(request)), reply: () => reply, lastOutput: () => '' },
  };
}

/** A host that gives its reply without starting a worker. */
export const hostWithoutWorker = (reply, output = '') => ({
  send: () => {},
  reply: async () => reply,
  lastOutput: () => output,
});
