import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { jsonLines } from '../../src/runner/protocol.js';

function loopback() {
  const stream = new PassThrough();
  return { stream, link: jsonLines(stream) };
}

test('messages arrive whole and in order, line breaks included', async () => {
  const { link } = loopback();
  link.send({ stop: 'Old\nTown' });
  link.send({ stop: 'Harbour' });
  expect([await link.receive(), await link.receive()]).toEqual([{ stop: 'Old\nTown' }, { stop: 'Harbour' }]);
});

test('a message that comes a byte at a time is put together, even within a character', async () => {
  const { stream, link } = loopback();
  const received = link.receive();
  for (const byte of Buffer.from('{"stop":"Zürich"}\n'))
    await new Promise((resolve) => stream.write(Buffer.of(byte), resolve));
  expect(await received).toEqual({ stop: 'Zürich' });
});

test('once the other side has gone, its whole messages are still read and a broken one is dropped', async () => {
  const { stream, link } = loopback();
  await new Promise((resolve) => stream.end('"Harbour"\n"Old To').on('close', resolve));
  expect([await link.receive(), await link.receive()]).toEqual(['Harbour', null]);
});

test('a reader that is waiting gets null when the connection fails', async () => {
  const { stream, link } = loopback();
  const received = link.receive();
  stream.destroy(new Error('ECONNRESET'));
  expect(await received).toBe(null);
});
