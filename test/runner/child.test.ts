import fs from 'node:fs';
import { expect, test } from 'vitest';
import { startChild } from '../../src/sandbox/child.js';
import { sandboxOf } from './places.js';

test(
  'a process that cannot be started has no replies, and can be killed all the same',
  { timeout: 10_000 },
  async () => {
    const { containment, copy } = await sandboxOf({});
    fs.rmSync(copy.dir, { recursive: true });
    const child = startChild(containment, ['frameworks/vitest/host/trial-host.js', '{}']);
    const awaited = await child.reply();
    await child.kill();
    expect([awaited, await child.reply(), child.lastOutput()]).toEqual([undefined, undefined, '']);
  },
);
