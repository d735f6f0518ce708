import path from 'node:path';
import { expect, test } from 'vitest';
import { startChild } from '../../src/runner/child.js';
import { scratchFolder } from '../support/project.js';

test('a process that cannot be started has no replies, and can be killed all the same', { timeout: 10_000 }, async () => {
  const child = startChild('trial-host', { places: { dir: path.join(scratchFolder(), 'missing') } }, {});
  const awaited = await child.reply();
  await child.kill();
  expect([awaited, await child.reply(), child.lastOutput()]).toEqual([undefined, undefined, '']);
});
