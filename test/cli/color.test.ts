import { expect, onTestFinished, test, vi } from 'vitest';
import { wantsColor } from '../../src/cli/terminal.js';

function useTerminal(isTTY, env) {
  const before = process.stdout.isTTY;
  onTestFinished(() => {
    process.stdout.isTTY = before;
    vi.unstubAllEnvs();
  });
  process.stdout.isTTY = isTTY;
  for (const name of ['NO_COLOR', 'FORCE_COLOR', 'TERM']) vi.stubEnv(name, env[name]);
}

test.each([
  [true, {}, true],
  [true, { NO_COLOR: '' }, true],
  [true, { NO_COLOR: '1' }, false],
  [true, { TERM: 'dumb' }, false],
  [true, { FORCE_COLOR: '0' }, false],
  [true, { FORCE_COLOR: 'false' }, false],
  [undefined, {}, false],
  [undefined, { FORCE_COLOR: '1' }, true],
  [undefined, { FORCE_COLOR: '1', NO_COLOR: '1' }, false],
])('with isTTY %s and the variables %j, colour is wanted: %s', (isTTY, env, wanted) => {
  useTerminal(isTTY, env);
  expect(wantsColor()).toBe(wanted);
});
