import { ts } from 'ts-morph';
import type { Check, CheckFlaw, Checkpoint } from '../../../model/test-facts.js';
import { chainOf } from '../chains.js';
import { Origin, originOf } from '../flow.js';
import { contains, isDiscarded, nameOf, oneLine, quote, wrapped } from '../nodes.js';
import { openScene, type Scene } from '../scene.js';
import { siteOf, type Step } from '../steps.js';
import type { Assertion } from './assertion.js';
import { valueFlawOf } from './flaws.js';
import { describeGuard, guardsOf, isLeftBehind, isSwallowed, mayBeSkipped, type Guard } from './guards.js';
import { implicitAssertions, typeClaimIn } from './implicit.js';
import { isWeak } from './strength.js';
import { calleeOf, topicOf } from './topics.js';

type Found = Step & { assertion: Assertion };

/** `expect(true).toBe(false)`, a way to write "must not get here". */
function alwaysFails({ matcher, actual, expected, negated }: Assertion): boolean {
  const sides = [actual, ...expected].map((side) => side?.getText()).sort().join();
  return matcher === 'fail' || (!negated && (sides === 'false,true' || (matcher === 'toBeTruthy' && sides === 'false')));
}

function countsAssertions(scene: Scene): boolean {
  return scene.steps.some(({ node }) => ts.isCallExpression(node) && /^(assertions|hasAssertions)$/.test(nameOf(node.expression)));
}

/** Vitest waits for a forgotten `resolves` or `rejects` when the test ends; nothing waits for the others. */
function isAwaitedByRunner(scene: Scene, { node, promise }: Assertion): boolean {
  const { module } = chainOf(scene.reader.bindings, node);
  return promise !== 'other' && (module === 'vitest' || (module !== '@jest/globals' && !scene.reader.usesJest));
}

function floats({ node, promise }: Assertion): boolean {
  return promise !== undefined && isDiscarded(node) && !/^\(?await\b/.test(wrapped(node).getText());
}

function flawOf(scene: Scene, found: Found, guards: Guard[]): CheckFlaw | undefined {
  const { assertion } = found;
  if (isSwallowed(scene, found, assertion.matcher === 'passes')) return 'swallowed';
  if (isLeftBehind(scene, found) || (floats(assertion) && !isAwaitedByRunner(scene, assertion))) return 'unawaited';
  if (alwaysFails(assertion)) {
    const deciders = guards.length > 0 ? guards.map((guard) => guard.subject) : [scene.body];
    return originOf(scene, ...deciders) >= Origin.ambient ? undefined : 'no-production';
  }
  const flaw = valueFlawOf(scene, assertion);
  // With the assertions counted, merely getting to one is a result.
  const provesArrival = flaw !== 'matcher-not-called' && guards.some((guard) => guard.kind !== 'loop') && countsAssertions(scene);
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
  const guard = guards.find((each) => mayBeSkipped(scene, each)) ?? guards[0];
  // A check that works by not being reached needs no probe, and neither does a link in the middle of a chain.
  const { parent } = wrapped(node);
  if (!guard || check.flaw || alwaysFails(assertion) || node === scene.body || (ts.isPropertyAccessExpression(parent) && ts.isOptionalChain(node))) return check;
  const checkpoint = checkpointAt(scene, node);
  checkpoints.set(checkpoint.id, checkpoint);
  const skippable = mayBeSkipped(scene, guard) && !countsAssertions(scene);
  return { ...check, guard: { kind: guard.kind, text: describeGuard(guard), mayBeSkipped: skippable, checkpoint: checkpoint.id } };
}

/** A `throw` that only narrows a type, or that a `catch` beside it would catch, adds nothing to the assertions around it. */
function addsVerdict(scene: Scene, found: Found): boolean {
  if (!alwaysFails(found.assertion)) return true;
  const attempt = ts.findAncestor(found.node, (node) => node.parent && ts.isTryStatement(node.parent) && node.parent.tryBlock === node)?.parent;
  if (attempt && scene.assertions.some((each) => contains((attempt as ts.TryStatement).catchClause, each.node))) return true;
  return !ts.isThrowStatement(found.node) || found.via.length === 0 || /assert|expect|check|verify|ensure|must|should/i.test(found.via.at(-1)?.getText().split('(')[0] ?? '') || isDiscarded(siteOf(found));
}

/** Everything that can fail the test on purpose. Adds the probes it needs to `checkpoints`. */
export function readChecks(scene: Scene, checkpoints: Map<string, Checkpoint>): Check[] {
  const found = [...scene.assertions, ...implicitAssertions(scene)].filter((each) => addsVerdict(scene, each));
  if (found.length > 0) return found.map((each) => checkOf(scene, each, checkpoints)).sort((a, b) => a.line - b.line);
  const claim = typeClaimIn(scene);
  if (claim) return [{ ...quote(claim), actual: '', strength: 'type', depth: 0 }];
  // A suite may keep its one assertion in `afterEach`.
  const ownHooks = scene.test.suites.flatMap((suite) => suite.hooks).filter((hook) => hook.kind === 'afterEach');
  const asserting = ownHooks.filter((hook) => openScene(scene, scene.test, hook.body).assertions.length > 0);
  const runsProduction = asserting.length > 0 && originOf(scene, scene.body) === Origin.production;
  return runsProduction ? [{ ...quote(scene.test.call.expression), actual: '', strength: 'value', depth: 1 }] : [];
}
