import { afterEach, expect, test, vi } from 'vitest';
import { errorText } from '../../src/cli/terminal.js';
import { UserError } from '../../src/model/user-error.js';

afterEach(() => vi.unstubAllEnvs());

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
