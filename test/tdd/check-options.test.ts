import { expect, it } from 'vitest';
import { UserError } from '../../src/model/user-error.js';
import { advanceCycle, auditTdd, checkPlan, reportCycles, startCycle } from '../../src/tdd/index.js';
import { TEST } from './support.js';

const AS_TEXT = ['The plan must be JSON text.', "Pass readFileSync(file, 'utf8'), or JSON.stringify(plan)."];

it.each([
  ['a parsed plan', async () => checkPlan({ stacks: [] }), AS_TEXT],
  ['a plan in a buffer', async () => checkPlan(Buffer.from('{"stacks":[]}')), AS_TEXT],
  [
    'a cycle without its production file',
    () => startCycle({ behavior: 'caps the fee', test: TEST }),
    ['The option "impl" is missing.', 'Give the path of the production file.'],
  ],
  [
    'a phase in capitals',
    () => advanceCycle('RED'),
    ["There is no phase 'RED'.", "Give 'red', 'green' or 'refactor'."],
  ],
  [
    'a summary that is a list',
    () => advanceCycle('refactor', { summary: [] }),
    ['The option "summary" cannot be [].', 'Give a sentence that says what was cleaned up.'],
  ],
  [
    'a slug in place of the options',
    () => reportCycles('fees'),
    ["The options must be an object, not 'fees'.", "Pass one such as { dir: 'packages/cart' }."],
  ],
  [
    'several evidence files',
    () => auditTdd({ evidence: ['a.md'] }),
    [`The option "evidence" cannot be [ 'a.md' ].`, 'Give the path of a Markdown file.'],
  ],
])('the library refuses %s, and says what to pass', async (_, call, [message, fix]) => {
  await expect(call()).rejects.toEqual(new UserError(message, fix));
});
