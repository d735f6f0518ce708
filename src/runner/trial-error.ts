import { stripVTControlCharacters } from 'node:util';
import { shorten } from '../model/shorten.js';
import type { TrialError } from './trial.js';

const MAX_LENGTH = 2000;
const ASSERTION_NAMES = /Assert|JestExtendError|TestingLibraryElementError/;
const ASSERTION_MESSAGES =
  /^(expect[(.]|expected |Snapshot |Property failed after|Expect test to fail|Failing test passed|Matcher did not succeed|plan expected )/;
const TIMEOUT_MESSAGES =
  /^((Test|Hook) timed out (in|after)|(Exceeded t|T)imeout of) \d|^Promise resolution is still pending/i;

/** Takes whatever a test threw. `isPackage` picks the lines of a stack that lie in packages which a warm worker keeps. */
export function toTrialError(raw: unknown, withStack: boolean, isPackage?: (line: string) => boolean): TrialError {
  const error = (typeof raw === 'object' && raw !== null ? raw : { message: raw }) as Record<string, unknown>;
  const name = String(error.name ?? 'Error');
  const message = shorten(withValuesFirst(stripVTControlCharacters(String(error.message ?? ''))), MAX_LENGTH);
  const isAssertion =
    ASSERTION_NAMES.test(`${name} ${String(error.constructor)}`) ||
    ASSERTION_MESSAGES.test(message) ||
    ('actual' in error && 'expected' in error);
  const kind = TIMEOUT_MESSAGES.test(message) ? 'timeout' : isAssertion ? 'assertion' : 'crash';
  return {
    name,
    message,
    kind,
    ...(kind === 'crash' && isPackage && isRaisedIn(isPackage, error) ? { inPackage: true } : {}),
    ...(withStack && typeof error.stack === 'string' ? { stack: shorten(error.stack, 2 * MAX_LENGTH) } : {}),
  };
}

/** A report may quote only the first line, and Jest and `node:assert` have the values below it. */
function withValuesFirst(message: string): string {
  const hasValuesBelow = /^(expect\(.*|Expected values to be .*:)\n\n?(Expected:|\+ actual - expected\n|.* !== )/.test(
    message,
  );
  return hasValuesBelow
    ? message
        .replace(/ \/\/ .*|\+ actual - expected/, '')
        .replace(/\s+/g, ' ')
        .trim()
    : message;
}

export function crash(message: string): TrialError {
  return { name: 'Error', message: message.trim(), kind: 'crash' };
}

/** By the nearest frame that has a file: a package that calls the project's code is not the one that raises. */
function isRaisedIn(isPackage: (line: string) => boolean, { stack, cause }: Record<string, unknown>): boolean {
  const raiser = /^ +at (?!.*\bnode:).*:\d+:\d+\)?$/m.exec(String(stack))?.[0] ?? '';
  return isPackage(raiser) || (typeof cause === 'object' && cause !== null && isRaisedIn(isPackage, { ...cause }));
}
