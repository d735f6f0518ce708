import { stripVTControlCharacters } from 'node:util';
import { shorten } from '../../model/shorten.js';
import type { TrialError } from '../../runner/trial.js';
import { isPackage } from './packages.js';

const MAX_LENGTH = 2000;
const ASSERTION_NAMES = /Assert|JestExtendError|TestingLibraryElementError/;
const ASSERTION_MESSAGES =
  /^(expect\(|expected |Snapshot |Property failed after|Expect test to fail|Matcher did not succeed)/;

/** By the nearest frame that has a file: a package that calls the project's code is not the one that raises. */
function isRaisedInPackage({ stack, cause }: Record<string, unknown>): boolean {
  const raiser = /^ +at (?!.*\bnode:).*:\d+:\d+\)?$/m.exec(String(stack))?.[0] ?? '';
  return isPackage(raiser) || (typeof cause === 'object' && cause !== null && isRaisedInPackage({ ...cause }));
}

/** Takes an error as Vitest serialises it. */
export function toTrialError(raw: unknown, withStack: boolean): TrialError {
  const error = (typeof raw === 'object' && raw !== null ? raw : { message: raw }) as Record<string, unknown>;
  const name = String(error.name ?? 'Error');
  const message = shorten(stripVTControlCharacters(String(error.message ?? '')), MAX_LENGTH);
  const isAssertion =
    ASSERTION_NAMES.test(`${name} ${String(error.constructor)}`) ||
    ASSERTION_MESSAGES.test(message) ||
    ('actual' in error && 'expected' in error);
  const kind = /^(Test|Hook) timed out in \d+ms/.test(message) ? 'timeout' : isAssertion ? 'assertion' : 'crash';
  return {
    name,
    message,
    kind,
    ...(kind === 'crash' && isRaisedInPackage(error) ? { inPackage: true } : {}),
    ...(withStack && typeof error.stack === 'string' ? { stack: shorten(error.stack, 2 * MAX_LENGTH) } : {}),
  };
}
