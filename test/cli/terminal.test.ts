import { expect, onTestFinished, test, vi } from 'vitest';
import { wantsColor, errorText } from '../../src/cli/terminal.js';
import { UserError } from '../../src/model/user-error.js';
import { scratchFolder } from '../support/project.js';
import { run } from './in-process.js';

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

test.each([
  [
    'a problem that the user can mend',
    new UserError('The disk is full.', 'Free some space.'),
    'error: The disk is full.\nFree some space.\n',
  ],
  ['a thrown value that is no error', 'out of luck', 'error: out of luck\n'],
  [
    'a crash, without the stack frames in its message',
    new TypeError('The worker died\n    at run (worker.js:3:1)'),
    'error: test-architect stopped unexpectedly: The worker died\nSet TEST_ARCHITECT_DEBUG=1 to see where.\n',
  ],
  [
    'an indented message that a terminal or a CI runner would obey',
    new UserError('Bad config:\r\n  ::error::\u001b[2J', 'Mend it.'),
    'error: Bad config:\n  \\::error::\\u001b[2J\nMend it.\n',
  ],
])('words %s', (_, error, text) => {
  vi.stubEnv('TEST_ARCHITECT_DEBUG', undefined);
  expect(errorText(error)).toBe(text);
});

test.each([
  ['Error: The worker died\n    at run (worker.js:3:1)', 'error: Error: The worker died\n    at run (worker.js:3:1)\n'],
  [undefined, 'error: The worker died\n'],
])('under TEST_ARCHITECT_DEBUG, shows all that is known of an error whose stack is %j', (stack, text) => {
  vi.stubEnv('TEST_ARCHITECT_DEBUG', '1');
  expect(errorText(Object.assign(new Error('The worker died'), { stack }))).toBe(text);
});

test.each([
  [[], {}, 'Auto-fails'],
  [['EPI-FAL/H'], {}, 'EPI-FAL/H  Failure code'],
  [['EPI-FAL/H'], { NO_COLOR: undefined, FORCE_COLOR: '1' }, '\u001b[1mEPI-FAL/H\u001b[22m  Failure code'],
])('explain %j with the variables %j opens with %j', async (ids, env, heading) => {
  const { stdout } = await run(scratchFolder(), ['explain', ...ids], env);
  expect(stdout.split('\n')[0]).toBe(heading);
});
