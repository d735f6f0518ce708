import { ts } from 'ts-morph';
import { MOCK_OBJECTS, oneOf } from '../../../frameworks/conventions.js';
import type { Mention } from '../../../model/test-facts.js';
import { functionIn, isConstant } from '../declarations.js';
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
import { cleanupSteps, hookSteps, type Scene } from '../scene.js';
import { siteOf, type Step } from '../steps.js';
import { effectsOf } from './effects.js';
import { unclearedMocksIn } from './shared-mocks.js';

const NEW_MOCK = new RegExp(String.raw`^${oneOf(MOCK_OBJECTS)}\.fn`);

const RESETS = /^(clear|reset|restore|empty|truncate|flush|dispose|destroy|clean)/i;
const MAY_OVERWRITE =
  /^(delete|remove|drop|splice|set|load|init|seed|replace|rollback|begin|mock|forEach|run|exec|query)/;

function variableAt(scene: Scene, node: ts.Node): ts.VariableDeclaration | undefined {
  const holder = holderOf(node);
  const binding = ts.isIdentifier(holder) ? scene.reader.bindings.of(holder) : undefined;
  const declaration = binding && 'node' in binding ? binding.node : undefined;
  return declaration && ts.isVariableDeclaration(declaration) && !functionIn(declaration) ? declaration : undefined;
}

/** Follows `const mine = shared`, which copies nothing. */
function ownerAt(scene: Scene, target: ts.Node): ts.VariableDeclaration | undefined {
  const variable = variableAt(scene, target);
  const aliased =
    variable && contains(scene.test.call, variable) && isConstant(variable) ? variable.initializer : undefined;
  return aliased ? variableAt(scene, aliased) : variable;
}

/** Declared at the top of a file or in a suite with more than one test, so that it outlives this one. */
function isShared(scene: Scene, variable: ts.Node): boolean {
  const owner = ts.findAncestor(variable, isFunction);
  if (
    contains(scene.test.call, variable) ||
    (owner && !(scene.outline.callbacks.has(owner) && contains(owner, scene.test.call)))
  )
    return false;
  return (
    scene.test.tables.length > 0 ||
    scene.outline.tests.filter((test) => !owner || contains(owner, test.call)).length > 1
  );
}

function usesIn(scene: Scene, steps: Step[], variable: ts.Node): ts.Node[] {
  return steps.map((step) => step.node).filter((node) => isReference(node) && variableAt(scene, node) === variable);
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

function isResetByHook(scene: Scene, variable: ts.Node): boolean {
  const steps = hookSteps(scene, scene.hooks, 'beforeEach', 'afterEach');
  if (usesIn(scene, hookSteps(scene, scene.hooks, 'afterEach'), variable).length > 0) return true;
  if (usesIn(scene, steps, variable).some(mayReset)) return true;
  // A production singleton is reset by a function of its own module, or by loading that anew.
  return (
    scene.reader.bindings.isProduction(variable) &&
    steps.some(({ node }) => {
      const binding = ts.isCallExpression(node) ? scene.reader.bindings.ofPath(node.expression) : undefined;
      return (
        nameOf(node) === 'resetModules' ||
        (binding?.kind === 'production' && binding.node?.getSourceFile() === variable.getSourceFile())
      );
    })
  );
}

/** Whether some test sees what another left: it uses the variable without first giving it a value of its own. */
function carriesOver(scene: Scene, variable: ts.Node): boolean {
  return scene.outline.tests.some(({ body }) => {
    const [first] = body ? usesIn(scene, scene.traceOf(body).steps, variable) : [];
    return first !== undefined && !startsAfresh(first);
  });
}

/** A map that one helper fills and looks up, and that the test touches nowhere else, only saves that helper work. */
function isHelperMemo(scene: Scene, { node, via }: Step, variable: ts.Node): boolean {
  if (via.length === 0 || !ts.isCallExpression(node) || nameOf(node.expression) !== 'set') return false;
  const uses = usesIn(scene, scene.steps, variable);
  const helper = ts.findAncestor(node, isFunction);
  return (
    uses.some((use) => nameOf(use.parent) === 'get') &&
    uses.every((use) => contains(helper, use) && /^(has|get|set)$/.test(nameOf(use.parent)))
  );
}

export function sharedWritesIn(scene: Scene): Mention[] {
  const matters = (target: ts.Node): boolean => {
    const variable = ownerAt(scene, target);
    return variable !== undefined && isShared(scene, variable);
  };
  const writes = new Map<ts.Node, Mention>();
  for (const step of scene.steps) {
    for (const target of effectsOf(scene.reader, step.node, matters)) {
      const variable = ownerAt(scene, target);
      // A counter that a helper keeps for unique ids is meant to carry over.
      const isHelperCounter = step.via.length > 0 && ts.isIdentifier(unwrap(target)) && !ts.isCallExpression(step.node);
      const isRefused = scene.assertions.some(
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
        isHelperMemo(scene, step, variable) ||
        isRefused ||
        (isMock && scene.reader.bindings.isProduction(variable))
      )
        continue;
      if (
        isResetByHook(scene, variable) ||
        usesIn(scene, cleanupSteps(scene), variable).length > 0 ||
        !carriesOver(scene, variable)
      )
        continue;
      const site = contains(scene.test.call, siteOf(step)) ? statementOf(siteOf(step)) : scene.test.call.expression;
      writes.set(variable, { ...quote(site), name: nameOf(variable.name) });
    }
  }
  for (const { site, variable } of unclearedMocksIn(scene)) {
    if (!writes.has(variable)) writes.set(variable, { ...quote(site), name: nameOf(variable.name) });
  }
  return [...writes.values()];
}
