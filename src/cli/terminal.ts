/** Whether what goes to stdout may be coloured. */
export function wantsColor(): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? !['0', 'false'].includes(FORCE_COLOR) : Boolean(process.stdout.isTTY) && TERM !== 'dumb';
}

import { UserError } from '../model/user-error.js';
import { withOwnCommand } from '../project/own-command.js';
import { terminalText } from '../report/escape.js';

/** What goes to stderr for an error that ends a command. */
export function errorText(error: unknown): string {
  const indented = (line: string): string => /^ */.exec(line)![0] + terminalText(line.trimStart());
  return `error: ${describe(error)}`
    .split(/\r?\n/)
    .map((line) => `${indented(line)}\n`)
    .join('');
}

function describe(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (process.env.TEST_ARCHITECT_DEBUG === '1') return error.stack ?? error.message;
  if (error instanceof UserError) return error.message.replace(error.fix, withOwnCommand);
  return `test-architect stopped unexpectedly: ${error.message.replace(/\n\s+at .*/g, '')}\nSet TEST_ARCHITECT_DEBUG=1 to see where.`;
}
