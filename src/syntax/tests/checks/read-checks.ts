import { ts } from 'ts-morph';
import { FRAMEWORKS } from '../../../frameworks/conventions.js';
import type { Check, CheckFlaw, Checkpoint } from '../../../model/test-facts.js';
import { chainOf } from '../chains.js';
import { Origin, originOf } from '../flow.js';
import { contains, isDiscarded, nameOf, oneLine, quote, wrapped } from '../nodes.js';
import { openScene, type Scene } from '../scene.js';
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

function countsAssertions(scene: Scene): boolean {
  return scene.steps.some(
    ({ node }) => ts.isCallExpression(node) && /^(assertions|hasAssertions)$/.test(nameOf(node.expression)),
  );
}

/** Some frameworks wait for a forgotten `resolves` or `rejects` when the test ends; nothing waits for the others. */
function isAwaitedByRunner(scene: Scene, { node, promise }: Assertion): boolean {
  const { module } = chainOf(scene.reader.bindings, node);
  const framework = FRAMEWORKS.find(({ modules }) => modules[0] === module) ?? scene.reader.framework;
  return promise !== 'other' && framework.awaitsForgottenAssertions;
}

function floats({ node, promise }: Assertion): boolean {
  return promise !== undefined && isDiscarded(node) && !/^\(?await\b/.test(wrapped(node).getText());
}

/** `try { act(); fail(); } catch (error) { expect(error).toBeDefined(); }` passes on the error that `fail` throws. */
function isTakenForTheError(scene: Scene, failure: ts.Node): boolean {
  const attempt = ts.findAncestor(failure, ts.isTryStatement);
  if (!attempt?.catchClause || !contains(attempt.tryBlock, failure)) return false;
  const inCatch = scene.assertions.filter((each) => contains(attempt.catchClause, siteOf(each)));
  return inCatch.length > 0 && inCatch.every((each) => isWeak(scene, each.assertion));
}

function flawOf(scene: Scene, found: Found, guards: Guard[]): CheckFlaw | undefined {
  const { assertion } = found;
  if (isSwallowed(scene, found, assertion.matcher === 'passes')) return 'swallowed';
  if (isLeftBehind(scene, found) || (floats(assertion) && !isAwaitedByRunner(scene, assertion))) return 'unawaited';
  if (isUnsentRequest(scene, assertion)) return 'unawaited';
  if (alwaysFails(assertion)) {
    if (isTakenForTheError(scene, found.node)) return 'swallowed';
    const deciders = guards.length > 0 ? guards.map((guard) => guard.subject) : [scene.body];
    return originOf(scene, ...deciders) >= Origin.ambient ? undefined : 'no-production';
  }
  const flaw = valueFlawOf(scene, assertion);
  // With the assertions counted, merely getting to one is a result.
  const provesArrival =
    flaw !== 'matcher-not-called' && guards.some((guard) => guard.kind !== 'loop') && countsAssertions(scene);
  return provesArrival ? undefined : flaw;
}

function checkpointAt(scene: Scene, node: ts.Node): Checkpoint {
  const file = scene.reader.syntax.pathOf(node.getSourceFile());
  const span = { start: node.getStart(), end: node.end };
  return { id: `${file}:${span.start}-${span.end}`, file, span };
}

function checkOf(scene: Scene, found: Found, checkpoints: Map<string, Checkpoint>): Check {
  const { assertion, node, via } = found;
  const site = siteOf(found);
  const where = quote(contains(scene.test.call, site) ? site : scene.test.call.expression);
  const base = { ...where, actual: assertion.actual ? oneLine(assertion.actual) : '', depth: via.length };
  if (assertion.matcher === 'type') return { ...base, strength: 'type' };
  const guards = guardsOf(scene, found);
  const check: Check = {
    ...base,
    strength: isWeak(scene, assertion) ? 'weak' : 'value',
    flaw: flawOf(scene, found, guards),
    topic: topicOf(scene, assertion),
    callee: assertion.actual && calleeOf(scene, assertion.actual),
    floats: floats(assertion) || undefined,
  };
  const hiddenLoop = hiddenLoopIn(scene, assertion);
  const guard = hiddenLoop ?? guards.find((each) => mayBeSkipped(scene, each)) ?? guards[0];
  // A check that works by not being reached needs no probe, and neither does a link in the middle of a chain.
  const { parent } = wrapped(node);
  if (
    !guard ||
    check.flaw ||
    alwaysFails(assertion) ||
    node === scene.body ||
    (ts.isPropertyAccessExpression(parent) && ts.isOptionalChain(node))
  )
    return check;
  const checkpoint = checkpointAt(scene, hiddenLoop?.body ?? node);
  const { tests, support } = scene.reader.syntax.project;
  if (!tests.includes(checkpoint.file) && !support.includes(checkpoint.file)) return check;
  checkpoints.set(checkpoint.id, checkpoint);
  const skippable = mayBeSkipped(scene, guard) && !countsAssertions(scene);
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
export function readChecks(scene: Scene, checkpoints: Map<string, Checkpoint>): Check[] {
  const found = [...scene.assertions, ...implicitAssertions(scene)].filter(isVerdict);
  if (found.length > 0) return found.map((each) => checkOf(scene, each, checkpoints)).sort((a, b) => a.line - b.line);
  const claim = typeClaimIn(scene);
  if (claim) return [{ ...quote(claim), actual: '', strength: 'type', depth: 0 }];
  // A suite may keep its one assertion in `afterEach`.
  const ownHooks = scene.test.suites.flatMap((suite) => suite.hooks).filter((hook) => hook.kind === 'afterEach');
  const asserting = ownHooks.filter((hook) => openScene(scene, scene.test, hook.body).assertions.length > 0);
  const runsProduction = asserting.length > 0 && originOf(scene, scene.body) === Origin.production;
  return runsProduction ? [{ ...quote(scene.test.call.expression), actual: '', strength: 'value', depth: 1 }] : [];
}
