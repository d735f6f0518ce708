import path from 'node:path';
import { ts } from 'ts-morph';
import { FRAMEWORKS } from '../../../frameworks/conventions.js';
import type { Check, CheckFlaw, Checkpoint } from '../../../model/test-facts.js';
import { readImports } from '../../../project/imports/graph.js';
import { chainOf } from '../chains.js';
import { Origin, originOf } from '../flow.js';
import { contains, isDiscarded, nameOf, oneLine, quote, wrapped } from '../nodes.js';
import { traceTest, type TracedTest } from '../traced-test.js';
import { siteOf, type Step } from '../steps.js';
import type { Assertion } from './assertion.js';
import { valueFlawOf } from './flaws.js';
import {
  describeGuard,
  guardsOf,
  hiddenLoopIn,
  isLeftBehind,
  isSwallowed,
  isUnsentRequest,
  mayBeSkipped,
  type Guard,
} from './guards.js';
import { implicitAssertions, typeClaimIn } from './implicit.js';
import { selfComparisonIn } from './self-comparison.js';
import { filesReadBy } from './source-text.js';
import { isWeak } from './strength.js';
import { calleeOf, topicOf } from './topics.js';

type Found = Step & { assertion: Assertion };

/** `expect(true).toBe(false)`, a way to write "must not get here". */
function alwaysFails({ matcher, actual, expected, negated }: Assertion): boolean {
  const sides = [actual, ...expected]
    .map((side) => side?.getText())
    .sort()
    .join();
  return (
    matcher === 'fail' || (!negated && (sides === 'false,true' || (matcher === 'toBeTruthy' && sides === 'false')))
  );
}

function countsAssertions(traced: TracedTest): boolean {
  return traced.steps.some(
    ({ node }) => ts.isCallExpression(node) && /^(assertions|hasAssertions)$/.test(nameOf(node.expression)),
  );
}

/** Some frameworks wait for a forgotten `resolves` or `rejects` when the test ends; nothing waits for the others. */
function isAwaitedByRunner(traced: TracedTest, { node, promise }: Assertion): boolean {
  const { module } = chainOf(traced.reader.bindings, node);
  const framework = FRAMEWORKS.find(({ modules }) => modules[0] === module) ?? traced.reader.framework;
  return promise !== 'other' && framework.awaitsForgottenAssertions;
}

function floats({ node, promise }: Assertion): boolean {
  return promise !== undefined && isDiscarded(node) && !/^\(?await\b/.test(wrapped(node).getText());
}

/** `try { act(); fail(); } catch (error) { expect(error).toBeDefined(); }` passes on the error that `fail` throws. */
function isTakenForTheError(traced: TracedTest, failure: ts.Node): boolean {
  const attempt = ts.findAncestor(failure, ts.isTryStatement);
  if (!attempt?.catchClause || !contains(attempt.tryBlock, failure)) return false;
  const inCatch = traced.assertions.filter((each) => contains(attempt.catchClause, siteOf(each)));
  return inCatch.length > 0 && inCatch.every((each) => isWeak(traced, each.assertion));
}

function flawOf(traced: TracedTest, found: Found, guards: Guard[]): CheckFlaw | undefined {
  const { assertion } = found;
  if (isSwallowed(traced, found, assertion.matcher === 'passes')) return 'swallowed';
  if (isLeftBehind(traced, found) || (floats(assertion) && !isAwaitedByRunner(traced, assertion))) return 'unawaited';
  if (isUnsentRequest(traced, assertion)) return 'unawaited';
  if (alwaysFails(assertion)) {
    if (isTakenForTheError(traced, found.node)) return 'swallowed';
    const deciders = guards.length > 0 ? guards.map((guard) => guard.subject) : [traced.body];
    return originOf(traced, ...deciders) >= Origin.ambient ? undefined : 'no-production';
  }
  const flaw = valueFlawOf(traced, assertion);
  // With the assertions counted, merely getting to one is a result.
  const provesArrival =
    flaw !== 'matcher-not-called' && guards.some((guard) => guard.kind !== 'loop') && countsAssertions(traced);
  return provesArrival ? undefined : flaw;
}

function checkpointAt(traced: TracedTest, node: ts.Node): Checkpoint {
  const file = traced.reader.syntax.pathOf(node.getSourceFile());
  const span = { start: node.getStart(), end: node.end };
  return { id: `${file}:${span.start}-${span.end}`, file, span };
}

/** `fixtures.ts` for a `fixtures.test.ts` that imports it, unless a source has that name too. */
function testedHelperOf({ reader: { syntax }, outline }: TracedTest): string | undefined {
  const { project } = syntax;
  const file = syntax.pathOf(outline.file);
  const isNamesake = (other: string): boolean => stemOf(other) === stemOf(file);
  if (project.sources.some(isNamesake)) return undefined;
  return readImports(file, outline.file.text)
    .imports.flatMap(({ specifier }) => project.resolveImport(file, specifier) ?? [])
    .find((other) => isNamesake(other) && project.support.includes(other));
}

const stemOf = (file: string): string => path.posix.basename(file).split('.')[0]!;

function checkOf(traced: TracedTest, found: Found, checkpoints: Map<string, Checkpoint>): Check {
  const { assertion, node, via } = found;
  const site = siteOf(found);
  const where = quote(contains(traced.test.call, site) ? site : traced.test.call.expression);
  const base = { ...where, actual: assertion.actual ? oneLine(assertion.actual) : '', depth: via.length };
  if (assertion.matcher === 'type') return { ...base, strength: 'type' };
  const guards = guardsOf(traced, found);
  const check: Check = {
    ...base,
    strength: isWeak(traced, assertion) ? 'weak' : 'value',
    flaw: flawOf(traced, found, guards),
    topic: topicOf(traced, assertion),
    callee: assertion.actual && calleeOf(traced, assertion.actual),
    floats: floats(assertion) || undefined,
    selfComparison: selfComparisonIn(traced, found),
  };
  if (check.flaw === 'no-production') check.testedHelper = testedHelperOf(traced);
  const filesRead = !check.flaw && assertion.actual && filesReadBy(traced, [assertion.actual, ...assertion.expected]);
  if (filesRead) check.filesRead = filesRead;
  const hiddenLoop = hiddenLoopIn(traced, assertion);
  const guard = hiddenLoop ?? guards.find((each) => mayBeSkipped(traced, each)) ?? guards[0];
  // A check that works by not being reached needs no probe, and neither does a link in the middle of a chain.
  const { parent } = wrapped(node);
  if (
    !guard ||
    check.flaw ||
    alwaysFails(assertion) ||
    node === traced.body ||
    (ts.isPropertyAccessExpression(parent) && ts.isOptionalChain(node))
  )
    return check;
  const checkpoint = checkpointAt(traced, hiddenLoop?.body ?? node);
  const { tests, support } = traced.reader.syntax.project;
  if (!tests.includes(checkpoint.file) && !support.includes(checkpoint.file)) return check;
  checkpoints.set(checkpoint.id, checkpoint);
  const skippable = mayBeSkipped(traced, guard) && !countsAssertions(traced);
  return {
    ...check,
    guard: { kind: guard.kind, text: describeGuard(guard), mayBeSkipped: skippable, checkpoint: checkpoint.id },
  };
}

/** A `throw` in a helper that fetches something only guards the set-up. */
function isVerdict({ node, via }: Found): boolean {
  const call = via.at(-1);
  if (!ts.isThrowStatement(node) || !call || !ts.isCallExpression(call)) return true;
  return (
    /^(assert|expect|check|verify|ensure|must|should)/.test(nameOf(call.expression)) ||
    (via.length === 1 && isDiscarded(call))
  );
}

/** Everything that can fail the test on purpose. Adds the probes it needs to `checkpoints`. */
export function readChecks(traced: TracedTest, checkpoints: Map<string, Checkpoint>): Check[] {
  const found = [...traced.assertions, ...implicitAssertions(traced)].filter(isVerdict);
  if (found.length > 0) return found.map((each) => checkOf(traced, each, checkpoints)).sort((a, b) => a.line - b.line);
  const claim = typeClaimIn(traced);
  if (claim) return [{ ...quote(claim), actual: '', strength: 'type', depth: 0 }];
  // A suite may keep its one assertion in `afterEach`.
  const ownHooks = traced.test.suites.flatMap((suite) => suite.hooks).filter((hook) => hook.kind === 'afterEach');
  const asserting = ownHooks.filter((hook) => traceTest(traced, traced.test, hook.body).assertions.length > 0);
  const runsProduction = asserting.length > 0 && originOf(traced, traced.body) === Origin.production;
  return runsProduction ? [{ ...quote(traced.test.call.expression), actual: '', strength: 'value', depth: 1 }] : [];
}
