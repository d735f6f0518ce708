import { Node, SyntaxKind } from 'ts-morph';
import type { TrialError } from '../../runner/trial.js';
import type { Syntax } from '../../syntax/syntax.js';
import { shorten } from '../words.js';
import { missingExportIn } from './missing-exports.js';
import { missingMethodIn } from './missing-method.js';
import type { Scope } from './snapshot.js';

/** Either the behaviour is missing, or something else is wrong. */
export type Cause = { missing: string } | { fault: string };

const BAD_IMPORT =
  /Cannot find (?:module|package)|Failed to (?:resolve import|resolve entry|load url)|does not provide an export|ERR_MODULE_NOT_FOUND/;
const NOT_IMPLEMENTED = /^\W*(?:\w+\W+){0,3}(?:not (?:yet )?implemented|unimplemented)\b|^todo\b/i;

function linesIn({ stack = '' }: TrialError, file: string): number[] {
  return stack.split('\n').flatMap((frame) => {
    const [, place = '', line] = /^\s*at (?:.*\()?(.+?):(\d+):\d+\)?$/.exec(frame) ?? [];
    return place.replaceAll('\\', '/') === file ? Number(line) : [];
  });
}

function isInSetUp(error: TrialError, syntax: Syntax, test: string): boolean {
  const lines = linesIn(error, test);
  return syntax
    .sourceFile(test)
    .getDescendantsOfKind(SyntaxKind.CallExpression)
    .filter(
      (call) =>
        /\bbefore(?:Each|All)$|\b(?:test|it|base)\.extend$/.test(call.getExpression().getText()) &&
        !Node.isCallExpression(call.getExpression()),
    )
    .some((hook) => lines.some((line) => hook.getStartLineNumber() <= line && line <= hook.getEndLineNumber()));
}

/** `inTest` is false for an error at import, in `describe` or `beforeAll`, and for one that nothing handled. */
export function whyItFails(error: TrialError, inTest: boolean, syntax: Syntax, { impl, test }: Scope): Cause {
  const message = shorten(error.message, 300);
  const missingExport = missingExportIn(error.message);
  if (missingExport) return { missing: `${impl} does not export ${missingExport} yet` };
  const missingMethod = missingMethodIn(error.message, syntax, test, impl);
  if (missingMethod) return { missing: `${impl} has no method ${missingMethod} yet` };
  const inImpl = linesIn(error, impl).length > 0;
  if (inImpl && NOT_IMPLEMENTED.test(error.message)) return { missing: message };

  if (BAD_IMPORT.test(error.message))
    return { fault: `has a bad import: ${message}. Only ${impl} and its exports may be missing.` };
  if (/^No test (?:suite )?found/.test(error.message)) return { fault: 'has no test yet.' };
  if (/^(?:Transform failed|Parse failure)/.test(error.message)) return { fault: `has a syntax error: ${message}` };
  if (!inTest || isInSetUp(error, syntax, test)) return { fault: `has a broken fixture or set-up: ${message}` };
  if (error.kind === 'timeout') return { fault: `ran out of time before any assertion failed: ${message}` };
  // `toThrow` reports a misspelt name as a wrong message.
  if (error.kind === 'assertion' && !/ is not defined'/.test(error.message)) return { missing: message };
  const advice = inImpl
    ? 'If that crash is the behaviour to change, assert it, as with expect(() => …).not.toThrow().'
    : 'Mend its fixture or its imports.';
  return { fault: `crashes before an assertion can fail: ${error.name}: ${message}. ${advice}` };
}
