import type { ts } from 'ts-morph';
import { chainOf, mockingLinks } from '../chains.js';
import { isConstant, variableOf } from '../declarations.js';
import { contains, nameOf } from '../nodes.js';
import { hookSteps, type Scene } from '../scene.js';

const COUNTS_CALLS = /CalledTimes|CalledOnce|NthCalled|\.not\.to(HaveBeen|Be)Called\(/;
const FORGETS_CALLS = /^(mock(Clear|Reset|Restore)|(clear|reset|restore)AllMocks)$/;
const FORGETTING_OPTIONS = ['clearMocks', 'mockReset', 'resetMocks', 'restoreMocks'];

/** The outer mocks whose calls the test counts, though other tests use them too and nothing forgets those calls. */
export function unclearedMocksIn(scene: Scene): { site: ts.Node; variable: ts.VariableDeclaration }[] {
  const { reader, outline, test } = scene;
  const counted = scene.assertions.flatMap(({ assertion: { node, actual }, via }) => {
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
  if (counted.length === 0 || FORGETTING_OPTIONS.some((option) => reader.autoResets.has(option))) return [];
  const steps = [...scene.steps, ...hookSteps(scene, scene.hooks, 'beforeEach', 'afterEach')];
  return steps.some(({ node }) => FORGETS_CALLS.test(nameOf(node))) ? [] : counted;
}
