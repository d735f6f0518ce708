import { ts } from 'ts-morph';
import { MOCK_OBJECTS, oneOf } from '../../../frameworks/conventions.js';
import type { Mention } from '../../../model/test-facts.js';
import { chainOf, mockingLinks } from '../chains.js';
import { functionIn, isConstant, variableOf } from '../declarations.js';
import {
  contains,
  has,
  holderOf,
  isAccess,
  isAssignment,
  isFunction,
  isReference,
  nameOf,
  quote,
  statementOf,
  unwrap,
  wrapped,
  writtenBy,
} from '../nodes.js';
import { siteOf, type Step } from '../steps.js';
import { cleanupSteps, hookSteps, type TracedTest } from '../traced-test.js';
import { changedValuesOf } from './changed-values.js';

const NEW_MOCK = new RegExp(String.raw`^${oneOf(MOCK_OBJECTS)}\.fn`);

const RESETS = /^(clear|reset|restore|empty|truncate|flush|dispose|destroy|clean)/i;
const MAY_OVERWRITE =
  /^(delete|remove|drop|splice|set|load|init|seed|replace|rollback|begin|mock|forEach|run|exec|query)/;

function variableAt(traced: TracedTest, node: ts.Node): ts.VariableDeclaration | undefined {
  const holder = holderOf(node);
  const binding = ts.isIdentifier(holder) ? traced.reader.bindings.of(holder) : undefined;
  const declaration = binding && 'node' in binding ? binding.node : undefined;
  return declaration && ts.isVariableDeclaration(declaration) && !functionIn(declaration) ? declaration : undefined;
}

/** Follows `const mine = shared`, which copies nothing. */
function ownerAt(traced: TracedTest, target: ts.Node): ts.VariableDeclaration | undefined {
  const variable = variableAt(traced, target);
  const aliased =
    variable && contains(traced.test.call, variable) && isConstant(variable) ? variable.initializer : undefined;
  return aliased ? variableAt(traced, aliased) : variable;
}

/** Declared at the top of a file or in a suite with more than one test, so that it outlives this one. */
function isShared(traced: TracedTest, variable: ts.Node): boolean {
  const owner = ts.findAncestor(variable, isFunction);
  if (
    contains(traced.test.call, variable) ||
    (owner && !(traced.outline.callbacks.has(owner) && contains(owner, traced.test.call)))
  )
    return false;
  return (
    traced.test.tables.length > 0 ||
    traced.outline.tests.filter((test) => !owner || contains(owner, test.call)).length > 1
  );
}

function usesIn(traced: TracedTest, steps: Step[], variable: ts.Node): ts.Node[] {
  return steps.map((step) => step.node).filter((node) => isReference(node) && variableAt(traced, node) === variable);
}

/** `x = …` without reading `x`, `x.length = 0` or `x.clear()`. */
function startsAfresh(use: ts.Node): boolean {
  const { parent } = wrapped(use);
  if (isAssignment(parent)) {
    const readsItself = has(parent.right, (node) => isReference(node) && node.text === nameOf(use));
    return parent.left === use && parent.operatorToken.kind === ts.SyntaxKind.EqualsToken && !readsItself;
  }
  return (
    isAccess(parent) &&
    (RESETS.test(nameOf(parent)) || (nameOf(parent) === 'length' && writtenBy(parent.parent) === parent))
  );
}

/** Anything but copying the value, or adding to it, may put it back. */
function mayReset({ parent }: ts.Node): boolean {
  if (ts.isNewExpression(parent) || ts.isSpreadElement(parent) || ts.isSpreadAssignment(parent)) return false;
  const isMethodCall = isAccess(parent) && ts.isCallExpression(parent.parent) && parent.parent.expression === parent;
  return !isMethodCall || RESETS.test(nameOf(parent)) || MAY_OVERWRITE.test(nameOf(parent));
}

function isResetByHook(traced: TracedTest, variable: ts.Node): boolean {
  const steps = hookSteps(traced, traced.hooks, 'beforeEach', 'afterEach');
  if (usesIn(traced, hookSteps(traced, traced.hooks, 'afterEach'), variable).length > 0) return true;
  if (usesIn(traced, steps, variable).some(mayReset)) return true;
  // A production singleton is reset by a function of its own module, or by loading that anew.
  return (
    traced.reader.bindings.isProduction(variable) &&
    steps.some(({ node }) => {
      const binding = ts.isCallExpression(node) ? traced.reader.bindings.ofPath(node.expression) : undefined;
      return (
        nameOf(node) === 'resetModules' ||
        (binding?.kind === 'production' && binding.node?.getSourceFile() === variable.getSourceFile())
      );
    })
  );
}

/** Whether some test sees what another left: it uses the variable without first giving it a value of its own. */
function carriesOver(traced: TracedTest, variable: ts.Node): boolean {
  return traced.outline.tests.some(({ body }) => {
    const [first] = body ? usesIn(traced, traced.traceOf(body).steps, variable) : [];
    return first !== undefined && !startsAfresh(first);
  });
}

/** A map that one helper fills and looks up, and that the test touches nowhere else, only saves that helper work. */
function isHelperMemo(traced: TracedTest, { node, via }: Step, variable: ts.Node): boolean {
  if (via.length === 0 || !ts.isCallExpression(node) || nameOf(node.expression) !== 'set') return false;
  const uses = usesIn(traced, traced.steps, variable);
  const helper = ts.findAncestor(node, isFunction);
  return (
    uses.some((use) => nameOf(use.parent) === 'get') &&
    uses.every((use) => contains(helper, use) && /^(has|get|set)$/.test(nameOf(use.parent)))
  );
}

export function sharedWritesIn(traced: TracedTest): Mention[] {
  const matters = (target: ts.Node): boolean => {
    const variable = ownerAt(traced, target);
    return variable !== undefined && isShared(traced, variable);
  };
  const writes = new Map<ts.Node, Mention>();
  for (const step of traced.steps) {
    for (const target of changedValuesOf(traced.reader, step.node, matters)) {
      const variable = ownerAt(traced, target);
      // A counter that a helper keeps for unique ids is meant to carry over.
      const isHelperCounter = step.via.length > 0 && ts.isIdentifier(unwrap(target)) && !ts.isCallExpression(step.node);
      const isRefused = traced.assertions.some(
        ({ assertion }) =>
          contains(assertion.actual, step.node) &&
          !assertion.negated &&
          (assertion.matcher === 'toThrow' || assertion.promise === 'rejects'),
      );
      const isMock = isAssignment(step.node) && NEW_MOCK.test(step.node.right.getText());
      if (
        !variable ||
        writes.has(variable) ||
        isHelperCounter ||
        isHelperMemo(traced, step, variable) ||
        isRefused ||
        (isMock && traced.reader.bindings.isProduction(variable))
      )
        continue;
      if (
        isResetByHook(traced, variable) ||
        usesIn(traced, cleanupSteps(traced), variable).length > 0 ||
        !carriesOver(traced, variable)
      )
        continue;
      const site = contains(traced.test.call, siteOf(step)) ? statementOf(siteOf(step)) : traced.test.call.expression;
      writes.set(variable, { ...quote(site), name: nameOf(variable.name) });
    }
  }
  for (const { site, variable } of unclearedMocksIn(traced)) {
    if (!writes.has(variable)) writes.set(variable, { ...quote(site), name: nameOf(variable.name) });
  }
  return [...writes.values()];
}

const COUNTS_CALLS = /CalledTimes|CalledOnce|NthCalled|\.not\.to(HaveBeen|Be)Called\(/;
const FORGETS_CALLS = /^(mock(Clear|Reset|Restore)|(clear|reset|restore)AllMocks)$/;
const FORGETTING_OPTIONS = ['clearMocks', 'mockReset', 'resetMocks', 'restoreMocks'];

/** The outer mocks whose calls the test counts, though other tests use them too and nothing forgets those calls. */
function unclearedMocksIn(traced: TracedTest): { site: ts.Node; variable: ts.VariableDeclaration }[] {
  const { reader, outline, test } = traced;
  const counted = traced.assertions.flatMap(({ assertion: { node, actual }, via }) => {
    const variable = actual && via.length === 0 ? variableOf(reader, actual) : undefined;
    if (!variable?.initializer || !isConstant(variable) || !COUNTS_CALLS.test(node.getText())) return [];
    if (contains(test.call, variable) || mockingLinks(chainOf(reader.bindings, variable.initializer))[0]?.name !== 'fn')
      return [];
    const uses = reader.bindings.references(variable, nameOf(variable.name), outline.file);
    const isUsedByOthers = outline.tests.some(
      (other) => other !== test && uses.some((use) => contains(other.call, use)),
    );
    return isUsedByOthers ? [{ site: node, variable }] : [];
  });
  if (counted.length === 0 || FORGETTING_OPTIONS.some((option) => reader.resetsOf(outline.file).includes(option)))
    return [];
  const steps = [...traced.steps, ...hookSteps(traced, traced.hooks, 'beforeEach', 'afterEach')];
  return steps.some(({ node }) => FORGETS_CALLS.test(nameOf(node))) ? [] : counted;
}
