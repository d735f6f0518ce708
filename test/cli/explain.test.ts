import { expect, test } from 'vitest';
import { scratchFolder } from '../support/project.js';
import { run } from './in-process.js';

test.each([
  [[], {}, 'Auto-fails'],
  [['EPI-FAL/H'], {}, 'EPI-FAL/H  Failure code'],
  [['EPI-FAL/H'], { NO_COLOR: undefined, FORCE_COLOR: '1' }, '\u001b[1mEPI-FAL/H\u001b[22m  Failure code'],
])('explain %j with the variables %j opens with %j', async (ids, env, heading) => {
  const { stdout } = await run(scratchFolder(), ['explain', ...ids], env);
  expect(stdout.split('\n')[0]).toBe(heading);
});
